"""A redirect to another site takes no secret along, and no header that is stored holds one."""

from __future__ import annotations

from scrapy import Request
from scrapy.http import Response

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.links import origin
from eventcrawl.recipe.secrets import has_secrets, holds_secret, mask_bytes


class SecretsMiddleware:
    def process_request(self, request: Request) -> None:
        earlier = request.meta.get("redirect_urls")
        if not earlier or origin(request.url) in _same_site(earlier[0]):
            return
        for name, values in list(request.headers.items()):
            if holds_secret(b" ".join(values).decode(errors="replace")):
                del request.headers[name]
        if holds_secret(request.body.decode(errors="replace")):
            raise CrawlError(
                Cause.FORBIDDEN_ADDRESS,
                f"{earlier[0]} redirects a request that holds a secret to {origin(request.url)}",
            )

    def process_response(self, request: Request, response: Response) -> Response:
        for name in ("Content-Type", "ETag", "Last-Modified") if has_secrets() else ():
            if value := response.headers.get(name):
                response.headers[name] = mask_bytes(value)
        return response


def _same_site(url: str) -> tuple[str, str]:
    return origin(url), origin(url).replace("http://", "https://", 1)
