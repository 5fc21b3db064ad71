"""Who may ask. A request spends money, so a foreign page must not be able to make one."""

import hashlib
import hmac
import re
import time
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playproof.contracts.errors import BadInput
from playproof.runtime.images import MAX_UPLOAD_BYTES
from playproof.serve.errors import refusal
from playproof.serve.service import Service
from playproof.studio.settings import Settings, is_loopback

COOKIE = "playproof"
_MAX_BODY_BYTES = 4_000_000
_LARGER_BODIES = {"/uploads": MAX_UPLOAD_BYTES, "/batches": 100_000_000}
_OPEN = re.compile(r"/(|app\.js|app\.css|healthz|session)")
_IN_PUBLIC = re.compile(r"/feed(/[\w-]+(/plays|/completions)?)?|/games/([\w-]+)/versions/(\d{1,9})/(play|thumbnail)")
_ALWAYS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}


def session_value(token: str) -> str:
    return hmac.new(token.encode(), b"session", hashlib.sha256).hexdigest()


def is_same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _parts(url: str) -> tuple[str, str]:
    """The host, and the host with its port."""
    with suppress(ValueError):
        return urlsplit(url).hostname or "", urlsplit(url).netloc.lower()
    return "", ""


def _require_own_site(request: Request, settings: Settings) -> None:
    allowed, (host, site) = (
        {each.lower() for each in settings.allowed_hosts},
        _parts(f"//{request.headers.get('host', '')}"),
    )
    reached = (request.scope.get("server") or [""])[0]
    if not (is_loopback(host) or (host and host in {*allowed, settings.host, reached})):
        raise BadInput("foreign_host", "This service does not answer to that host name: add it to allowed_hosts.")
    if (origin := request.headers.get("origin")) is not None:
        origin_host, origin_site = _parts(origin)
        if origin_site != site and origin_host not in allowed:
            raise BadInput("foreign_origin", "A page from another site may not use this service.")


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service

    def _is_public(self, path: str) -> bool:
        if not self._service.office.settings.public_feed or not (match := _IN_PUBLIC.fullmatch(path)):
            return False
        with suppress(BadInput):
            return not match[3] or self._service.office.library.in_feed(match[3]).version == int(match[4])
        return False

    def _require_token(self, request: Request, settings: Settings) -> None:
        if not settings.token:
            # Whoever deployed it may have chosen the address, so this is checked for each request as well.
            if not is_loopback(request.client and request.client.host):
                raise BadInput("needs_token", "This service has no token, so it answers only its own machine.")
            return
        token, (scheme, _, given) = (
            settings.token.get_secret_value(),
            request.headers.get("authorization", "").partition(" "),
        )
        has_token = (scheme.lower() == "bearer" and is_same(given, token)) or is_same(
            request.cookies.get(COOKIE, ""), session_value(token)
        )
        if not (has_token or _OPEN.fullmatch(request.scope["path"]) or self._is_public(request.scope["path"])):
            raise BadInput("no_token", "This service needs its token, as `Authorization: Bearer TOKEN`.")

    async def _body(self, request: Request) -> bytes:
        limit = _LARGER_BODIES.get(request.scope["path"], _MAX_BODY_BYTES)
        body, declared = bytearray(), request.headers.get("content-length", "")
        too_large = BadInput("body_too_large", f"This request's body may have {limit // 10**6} MB.")
        if declared.isdecimal() and int(declared[:18]) > limit:
            raise too_large
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
        return bytes(body)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, settings, began = Request(scope, receive), self._service.office.settings, time.monotonic()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ALWAYS)
                route = getattr(scope.get("route"), "path", "other")
                self._service.metrics.requests.labels(route, message["status"]).observe(time.monotonic() - began)
            await send(message)

        try:
            _require_own_site(request, settings)
            self._require_token(request, settings)
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]
        except BadInput as error:
            return await refusal(error)(scope, receive, sending)
        except ClientDisconnect:
            return None

        async def receiving() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receiving, sending)
