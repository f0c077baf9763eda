"""The one Chromium of this process: finding it, starting it, and getting rid of it."""

from __future__ import annotations

import asyncio
import shutil
from contextlib import suppress
from typing import Any

import psutil
from playwright.async_api import Browser, Error, Playwright, async_playwright

from eventcrawl.model.failures import Cause, FinalError
from eventcrawl.parsing.text import shorten

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Chromium heeds only the last --disable-features, so this repeats what matters of Playwright's.
_UNWANTED_FEATURES = """
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
""".split()
# These build a new frame for each page, keep old pages alive, or draw a toolbar for nobody.
_COSTLY_FEATURES = """
    RenderDocument BackForwardCache SpareRendererForSitePerProcess
    WebUIOmniboxPopup WebUIOmniboxAimPopup GlobalMediaControls Translate
""".split()
ARGUMENTS = (
    "--blink-settings=imagesEnabled=false",
    "--disable-gpu",
    "--disable-quic",
    f"--disable-features={','.join(_UNWANTED_FEATURES + _COSTLY_FEATURES)}",
)
PATIENCE = 3
"""Seconds that a healthy browser needs at most to close something."""


def find_chromium(setting: str | None, playwrights: str | None = None) -> str:
    """Return the path that the setting names, else Playwright's own, else the one on PATH."""
    candidates = [setting] if setting else [playwrights, *PROGRAMS]
    if found := next(filter(None, map(shutil.which, filter(None, candidates))), None):
        return found
    problem = (
        f"EVENTCRAWL_CHROMIUM is {setting}, which is no program" if setting else "no Chromium found"
    )
    raise FinalError(
        Cause.BROWSER,
        f"{problem}; run `playwright install chromium` or `apt-get install chromium`, "
        "or set EVENTCRAWL_CHROMIUM to its path",
    )


class Chromium:
    def __init__(self) -> None:
        self.users = 0
        self._driver: Playwright | None = None
        self._processes: list[psutil.Process] = []
        self._browser: Browser | None = None
        self._lock = asyncio.Lock()

    async def get(self, setting: str | None, options: dict[str, Any]) -> Browser:
        """Return the running browser, starting one if there is none."""
        async with self._lock:
            if self._browser is None or not self._browser.is_connected():
                await self._stop()
                self._browser = await self._launch(setting, options)
            return self._browser

    async def discard(self, browser: Browser | None = None) -> None:
        """Stop the browser and its driver, unless `browser` has been replaced already."""
        async with self._lock:
            if browser is None or browser is self._browser:
                await self._stop()

    async def _launch(self, setting: str | None, options: dict[str, Any]) -> Browser:
        before = psutil.Process().children()
        self._driver = await async_playwright().start()
        self._processes = [child for child in psutil.Process().children() if child not in before]
        try:
            own = self._driver.chromium.executable_path
            path = find_chromium(setting or options.get("executable_path"), own)
            arguments = [*ARGUMENTS, *options.get("args", ())]
            # Ctrl-C is the crawl's to handle; it closes the browser last.
            given: dict[str, Any] = (
                {"handle_sigint": False} | options | {"executable_path": path, "args": arguments}
            )
            browser = await self._driver.chromium.launch(**given)
        except Error as error:
            raise FinalError(
                Cause.BROWSER, f"Chromium did not start: {shorten(error.message, 300)}"
            ) from None
        # Noted now, because a driver that is killed leaves its children to nobody.
        self._processes += _descendants(self._processes)
        return browser

    async def _stop(self) -> None:
        browser, driver, processes = self._browser, self._driver, self._processes
        self._browser, self._driver, self._processes = None, None, []
        processes += _descendants(processes)
        try:
            with suppress(Exception):
                async with asyncio.timeout(PATIENCE):
                    if browser:
                        await browser.close()
                    if driver:
                        await driver.stop()
        finally:
            for process in processes:
                with suppress(psutil.Error):
                    process.kill()


def _descendants(processes: list[psutil.Process]) -> list[psutil.Process]:
    found = []
    for process in processes:
        with suppress(psutil.Error):
            found += process.children(recursive=True)
    return found


CHROMIUM = Chromium()
