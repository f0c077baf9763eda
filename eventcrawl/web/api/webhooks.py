"""Webhooks that tell a caller that its job has ended."""

from __future__ import annotations

import asyncio
import hmac
import time
from typing import Any

import httpx

from eventcrawl.download.guard.resolving import connect, permitted_addresses
from eventcrawl.model.api import API_VERSION, Webhook
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.networks import AddressPolicy
from eventcrawl.recipe.secrets import silence_httpx
from eventcrawl.storage.crawls.jobs import StoredJob, StoredJobs
from eventcrawl.web.errors import encode, invalid

SIGNATURE_HEADER = "X-Eventcrawl-Signature"
ATTEMPTS = 10
TIMEOUT_SECONDS = 10

_ENDINGS = ("done", "failed", "canceled")


async def check_address(policy: AddressPolicy, url: str) -> None:
    """Raise Refusal for an address that is not permitted. Each delivery checks it again."""
    try:
        await permitted_addresses(policy, httpx.URL(url).raw_host.decode())
    except (CrawlError, httpx.InvalidURL) as error:
        raise invalid("url", str(error)) from None


def register(jobs: StoredJobs, job_id: str, url: str, secret: str) -> None:
    """Store a job's webhook with a signature for each possible ending, but not the secret."""
    signatures = {
        status: hmac.new(secret.encode(), _message(job_id, status), "sha256").hexdigest()
        for status in _ENDINGS
    }
    state: Webhook = {"url": url, "state": "pending", "attempts": 0, "last_error": None}
    jobs.set_webhook(job_id, {**state, "signatures": signatures}, time.time())


def describe(stored: dict[str, Any]) -> Any:
    return {name: stored[name] for name in Webhook.__annotations__}


class WebhookSender:
    """Delivers webhooks. `backoff` is the first pause in seconds; each is three times the last."""

    def __init__(
        self, jobs: StoredJobs, policy: AddressPolicy, user_agent: str, backoff: float
    ) -> None:
        self._jobs, self._policy, self._backoff = jobs, policy, backoff
        self._user_agent = user_agent

    async def deliver(self, job: StoredJob) -> None:
        """Make one attempt, unless another server is making it."""
        assert job.webhook
        hook = job.webhook | {"attempts": job.webhook["attempts"] + 1}
        held = time.time() + 3 * TIMEOUT_SECONDS  # tried again then, should this server die
        if not await asyncio.to_thread(
            self._jobs.move_webhook, job.id, job.webhook_due, held, hook
        ):
            return
        error = hook["last_error"] = await self._attempt(job, hook)
        due = None
        if error and hook["attempts"] < ATTEMPTS:
            due = time.time() + self._backoff * 3 ** (hook["attempts"] - 1)
        else:
            hook["state"] = "failed" if error else "delivered"
        await asyncio.to_thread(self._jobs.move_webhook, job.id, held, due, hook)

    async def _attempt(self, job: StoredJob, hook: dict[str, Any]) -> str | None:
        """Return what went wrong. A redirect is not followed, and the answer is not read."""
        silence_httpx()
        url = httpx.URL(hook["url"])
        host = url.raw_host.decode()
        headers = {
            "Host": url.netloc.decode(),
            "User-Agent": self._user_agent,
            "Content-Type": "application/json",
            SIGNATURE_HEADER: f"sha256={hook['signatures'][job.status]}",
        }

        async def post(address: str) -> int:
            async with client.stream(
                "POST",
                url.copy_with(host=address),
                content=_message(job.id, job.status),
                extensions={"sni_hostname": host},
            ) as response:
                return response.status_code

        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                httpx.AsyncClient(headers=headers, trust_env=False, timeout=None) as client,
            ):
                status = await connect(self._policy, host, post)
        except CrawlError as error:
            return f"{error.cause}: {error}"
        except (httpx.HTTPError, OSError) as error:
            return f"{Cause.CONNECTION}: {type(error).__name__}"
        return None if 200 <= status < 300 else f"{Cause.HTTP_ERROR}: HTTP {status}"


def _message(job_id: str, status: str) -> bytes:
    paths = {f"{part}_path": f"/jobs/{job_id}/{part}" for part in ("stats", "results")}
    return encode({"api_version": API_VERSION, "job_id": job_id, "status": status} | paths)
