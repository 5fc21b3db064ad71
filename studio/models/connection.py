"""One OpenAI-compatible endpoint, and what its failures mean."""

import asyncio
import re
import time
from collections.abc import Awaitable
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from typing import Any

import httpx2
import openai

from playproof.contracts.errors import Blocked
from playproof.contracts.trace import Usage
from playproof.studio.models.model import Endpoint, ProviderTrouble

_NO_MONEY = re.compile(r"insufficient.(user.)?(quota|balance|credit)|\"status_code\": 1008|余额不足|额度不足", re.I)
_NO_CONTEXT = re.compile(r"context.(length|size|window)|maximum context|exceed_context", re.I)
_BAD_KEY = re.compile(r"invalid.api.key|incorrect api key|\"status_code\": ?(1004|2049)\b", re.I)
_AFTER_THE_WORK = (200, 504, 524)  # the model may have answered, and the answer been lost
_SHORTEST_SECRET = 8
_NO_MODEL = re.compile(
    r"model.not.(found|exist)|model.{0,80}(does not exist|not found)|(unknown|not a valid) model", re.I
)


@lru_cache(maxsize=16)
def _client(base_url: str, api_key: str | None, loop: asyncio.AbstractEventLoop) -> openai.AsyncOpenAI:
    # An explicit key stops the library from sending OPENAI_API_KEY here. It must not retry, so the ledger sees all.
    return openai.AsyncOpenAI(base_url=base_url, api_key=api_key or "none", max_retries=0, timeout=None)


def _retry_after(header: str) -> float | None:
    """It is a number of seconds, or a date."""
    if re.fullmatch(r"\d{1,9}(\.\d+)?", header):
        return float(header)
    date = parsedate_tz(header)
    return max(0, mktime_tz(date) - time.time()) if date else None


class NoRoomForReply(Blocked):
    """The server counts the whole output cap against its context, so a lower cap may do."""


class Connection:
    """Sends a request, and turns each way that it can fail into provider trouble or a block."""

    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self._name, self._endpoint = name, endpoint
        self.client = _client(endpoint.base_url, endpoint.api_key, asyncio.get_running_loop())

    async def send(self, request: Awaitable[Any]) -> str:
        url = self._endpoint.base_url
        try:
            # A wall-clock deadline, since keep-alive lines stop a read time-out from ever firing.
            async with asyncio.timeout(self._endpoint.timeout):
                response = (await request).http_response
                try:
                    await response.aread()
                finally:
                    await response.aclose()
        except TimeoutError:
            raise ProviderTrouble(f"no reply within {self._endpoint.timeout:g} s", wasted=Usage()) from None
        except openai.APIStatusError as error:
            wait = _retry_after(error.response.headers.get("retry-after", ""))
            raise self.failure(error.status_code, error.response.text, wait) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            if not isinstance(error.__cause__, httpx2.ConnectError):
                raise ProviderTrouble("the connection was dropped", wasted=Usage()) from None
            raise Blocked("no_server", f"Nothing answers at {url}: start the server, or correct --base-url.") from None
        text: str = response.text
        if text.lstrip().startswith("<"):
            cure = "check --base-url, which usually ends in /v1"
            raise Blocked("not_an_api", f"{self._endpoint.base_url} answers with a web page: {cure}.")
        return text

    def without_key(self, text: str) -> str:
        """A placeholder such as "ollama" is no secret, and may well be a word in a game."""
        key = self._endpoint.api_key or ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text

    def failure(self, status: int, body: str, retry_after: float | None = None) -> Exception:
        """The body's own code is read before the status, which providers use loosely."""
        url, key = self._endpoint.base_url, self._endpoint.api_key
        said = " ".join((body.replace("\\/", "/").replace(key, "[key]") if key else body).split())
        if _NO_MONEY.search(re.sub(r'":\s*', '": ', said)) or status == 402:
            return Blocked("no_money", f"The account at {url} is out of credit: top it up.")
        if status in (401, 403) or (status == 200 and _BAD_KEY.search(said)):
            problem = "rejected the API key" if key else "wants an API key, and none is set for it"
            return Blocked("bad_key", f"{url} {problem}: set PLAYPROOF_API_KEY to a valid one.")
        if _NO_CONTEXT.search(said) and status != 429:
            kind = NoRoomForReply if re.search("max_tokens|in the completion|max_completion", said) else Blocked
            return kind(
                "context_too_small", f'The context of "{self._name}" is too small: give it 32,000 tokens or more.'
            )
        if _NO_MODEL.search(said) or status == 404:
            return Blocked("unknown_model", f'{url} has no model "{self._name}": check --model and --base-url.')
        if status in (200, 408, 409, 429) or status >= 500:
            wasted = Usage() if status in _AFTER_THE_WORK else None
            return ProviderTrouble(f"HTTP {status}: {said[:160] or 'a blank body'}", retry_after, wasted)
        return Blocked("request_rejected", f"{url} rejected the request with HTTP {status}: {said[:400]}")
