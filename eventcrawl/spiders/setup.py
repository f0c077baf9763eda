"""From the recipe spider's arguments to its plan, its run and its settings."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from eventcrawl.download.guard import install_guard
from eventcrawl.engine.checks import load_checked
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.model.run import RunStart
from eventcrawl.parsing.settings import duration_setting
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.loading import Loaded
from eventcrawl.recipe.plan import POLICY_ARGUMENTS, Plan, make_plan, recipe_for_url
from eventcrawl.spiders.run import Run
from eventcrawl.spiders.trial import Trial

if TYPE_CHECKING:
    from eventcrawl.engine.recognition import Recogniser
    from eventcrawl.lookups.config import ModelConfig
    from eventcrawl.recipe.fixture import FixtureFolder
    from eventcrawl.storage.store import Store


def plan_from(
    arguments: Mapping[str, Any],
    settings: BaseSettings,
    recording: FixtureFolder | None,
    trial: Trial | None,
) -> Plan:
    given = dict(arguments)
    if trial and trial.max_pages:
        given.setdefault("max_pages", trial.max_pages)
    replaying = recording is not None and recording.replaying
    if recording and replaying:
        recorded = {} if "url" in given else {"name": recording.fixture.recipe}
        given = recorded | recording.fixture.arguments | given
    loaded = _load(given, settings)
    if not loaded.recipe.enabled and not recording and not trial:
        raise CrawlError(
            Cause.DISABLED, f"{loaded.recipe.slug} is disabled; remove `enabled: false` to run it"
        )
    now = recording.fixture.now if recording else current_time(settings["EVENTCRAWL_NOW"])
    own = {key: value for key, value in given.items() if not key.startswith("_")}
    return _plan(loaded, own, now, replaying, Catalog(settings["EVENTCRAWL_RECIPES"]))


def _plan(
    loaded: Loaded, arguments: dict[str, Any], now: datetime, replaying: bool, catalog: Catalog
) -> Plan:
    stand_ins = {name: f"replayed-{name}" for name in loaded.recipe.secrets}
    plan = make_plan(loaded, arguments, now, stand_ins if replaying else os.environ)
    return replace(plan, catalog=catalog)


def recogniser_for(
    plan: Plan, arguments: Mapping[str, Any], recording: FixtureFolder | None, run: Run
) -> Recogniser | None:
    """Only a bare address is recognised. A fixture replays as it was recorded."""
    replaying = recording is not None and recording.replaying
    given = {**(recording.fixture.arguments if recording else {}), **arguments}
    if not plan.loaded.is_address or plan.recipe.endpoints["events"].follow:
        return None
    if recording and replaying and not recording.fixture.platform:
        return None
    from eventcrawl.engine.recognition import Recogniser

    passed_on = {key: given[key] for key in (*POLICY_ARGUMENTS, "page") if key in given}
    if plan.recipe.max_pages:
        passed_on["max_pages"] = plan.recipe.max_pages

    def plan_for(loaded: Loaded) -> Plan:
        chosen = _plan(loaded, passed_on, plan.context.now, replaying, plan.catalog)
        if recording:
            recording.fixture.platform = loaded.recipe.extends
        if chosen.uses_window and "days_ahead" in passed_on:  # the run was begun without a window
            run.reporter.leave_gap("days_ahead limits what is asked of the platform")
        return chosen

    return Recogniser(plan, run.reporter, plan_for)


def _load(given: dict[str, Any], settings: BaseSettings) -> Loaded:
    """Take the arguments that say which recipe out of `given`."""
    name = given.pop("name", None)
    if name:
        catalog = Catalog(settings["EVENTCRAWL_RECIPES"])
        return load_checked(catalog.find(name), catalog)
    if url := given.pop("url", None):
        return recipe_for_url(url, given.pop("follow", None))
    raise CrawlError(Cause.BAD_INPUT, "say what to crawl: -a name=RECIPE or -a url=ADDRESS")


def begin_run(
    crawler: Crawler,
    plan: Plan,
    recording: FixtureFolder | None,
    trial: Trial | None,
    *,
    job: str | None,
) -> Run:
    recipe, now = plan.recipe, plan.context.now
    start = RunStart(
        source=recipe.slug,
        name=recipe.name,
        priority=recipe.priority,
        started_at=now,
        params=plan.params,
        window=plan.window.span if plan.uses_window else None,
        deadline_at=now + recipe.deadline,
        job_id=job,
    )
    keep = trial is None or trial.recording is not None
    store = (
        open_store(crawler.settings, scratch=recording is not None)
        if keep and plan.gives_listings
        else None
    )
    if store:
        store.curator.begin_crawl(plan.loaded, now)
    run = Run(crawler, start, store, expect=recipe.expect, offline=recording is not None)
    run.reporter.report.complete = plan.page is None
    return run


def open_store(settings: BaseSettings, *, scratch: bool = False) -> Store:
    """A scratch database gives way only to one named with `-s` on the same command line."""
    from eventcrawl.storage.store import Store

    name = "EVENTCRAWL_DATABASE_URL"
    url = settings[name]
    if scratch and settings.getpriority(name) != SETTINGS_PRIORITIES["cmdline"]:
        folder = tempfile.mkdtemp(prefix="eventcrawl-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        url = f"sqlite:///{Path(folder) / 'scratch.db'}"
    return Store.from_settings(settings, url)


def policy(plan: Plan, key: str, setting: str, settings: BaseSettings) -> timedelta:
    """A recipe's own duration, or the setting that stands in where it has none."""
    own: timedelta | None = getattr(plan.recipe, key)
    return duration_setting(setting, settings[setting]) if own is None else own


def freshness_of(plan: Plan, arguments: Mapping[str, Any], settings: BaseSettings) -> timedelta:
    """The argument, then the setting for this slug, then the recipe, then the general setting."""
    name = "EVENTCRAWL_FRESHNESS_" + plan.recipe.slug.upper().replace("-", "_")
    if settings[name] is not None and "freshness" not in arguments:
        return duration_setting(name, settings[name])
    return policy(plan, "freshness", "EVENTCRAWL_FRESHNESS", settings)


def tune(settings: BaseSettings, plan: Plan, rate_limit: timedelta) -> None:
    endpoints = [plan.recipe.endpoints[name] for name in plan.endpoints]
    timeout = policy(plan, "timeout", "SCRAPE_TIMEOUT", settings)
    tuned: dict[str, Any] = {"DOWNLOAD_TIMEOUT": timeout.total_seconds()}
    if rate_limit:
        renders = plan.loaded.methods or any(each.render or each.actions for each in endpoints)
        tuned["CONCURRENT_REQUESTS"] = 1 if renders else 4
    if any(endpoint.follow for endpoint in endpoints):
        # Thousands of pages with an event or two on each: Scrapy starts this many tasks per page.
        tuned |= {"CONCURRENT_ITEMS": 2, "METAREFRESH_ENABLED": False}
        tuned["COOKIES_ENABLED"] = any(endpoint.session for endpoint in endpoints)
    if plan.recipe.subscription:
        tuned["METAREFRESH_ENABLED"] = False
    settings.setdict(tuned, priority="spider")
    if plan.recipe.guarded:
        install_guard(settings)


def model_of(settings: BaseSettings) -> ModelConfig | None:
    """Return None if no language model is set; raise CrawlError if it is set up wrongly."""
    if not (settings.get("EVENTCRAWL_LLM_URL") or settings.get("EVENTCRAWL_LLM_MODEL")):
        return None
    from eventcrawl.lookups.config import model_config

    return model_config(settings)
