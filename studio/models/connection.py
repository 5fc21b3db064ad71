"""One OpenAI-compatible endpoint, and what its failures mean."""

import asyncio
import re
from collections.abc import Awaitable
from functools import lru_cache
from typing import Any

import openai

from playproof.contracts.errors import Blocked
from playproof.studio.models.model import Endpoint, ProviderTrouble

_NO_MONEY = re.compile(r"insufficient.(user.)?(quota|balance|credit)|\"status_code\": 1008|余额不足|额度不足", re.I)
_NO_CONTEXT = re.compile(r"context.(length|size|window)|maximum context|exceed_context", re.I)
_NO_MODEL = re.compile(
    r"model.not.(found|exist)|model.{0,80}(does not exist|not found)|(unknown|not a valid) model", re.I
)


@lru_cache(maxsize=16)
def _client(endpoint: Endpoint) -> openai.AsyncOpenAI:
    # An explicit key stops the library from sending OPENAI_API_KEY here. It must not retry, so the ledger sees all.
    return openai.AsyncOpenAI(
        base_url=endpoint.base_url, api_key=endpoint.api_key or "none", max_retries=0, timeout=None
    )


class Connection:
    """Sends a request, and turns each way that it can fail into provider trouble or a block."""

    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self._name, self._endpoint, self.client = name, endpoint, _client(endpoint)

    async def send(self, request: Awaitable[Any]) -> str:
        url = self._endpoint.base_url
        try:
            # A wall-clock deadline, since keep-alive lines stop a read time-out from ever firing.
            async with asyncio.timeout(self._endpoint.timeout):
                text: str = (await request).http_response.text
        except TimeoutError:
            raise ProviderTrouble(f"no reply within {self._endpoint.timeout:g} s") from None
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after", "")
            raise self.failure(
                error.status_code, error.response.text, float(wait) if wait.isdigit() else None
            ) from None
        except openai.APIConnectionError as error:
            if type(error.__cause__).__name__ != "ConnectError":
                raise ProviderTrouble("the connection was dropped") from None
            raise Blocked("no_server", f"Nothing answers at {url}: start the server, or correct --base-url.") from None
        if text.lstrip().startswith("<"):
            cure = "check --base-url, which usually ends in /v1"
            raise Blocked("not_an_api", f"{self._endpoint.base_url} answers with a web page: {cure}.")
        return text

    def failure(self, status: int, body: str, retry_after: float | None = None) -> Exception:
        """The body's own code is read before the status, which providers use loosely."""
        url, key = self._endpoint.base_url, self._endpoint.api_key
        said = " ".join((body.replace(key, "[key]") if key else body).split())
        if _NO_MONEY.search(re.sub(r'":\s*', '": ', said)) or status == 402:
            return Blocked("no_money", f"The account at {url} is out of credit: top it up.")
        if status in (401, 403):
            problem = "rejected the API key" if key else "wants an API key, and none is set for it"
            return Blocked("bad_key", f"{url} {problem}: set PLAYPROOF_API_KEY to a valid one.")
        if _NO_CONTEXT.search(said):
            return Blocked(
                "context_too_small", f'The context of "{self._name}" is too small: give it 32,000 tokens or more.'
            )
        if _NO_MODEL.search(said) or status == 404:
            return Blocked("unknown_model", f'{url} has no model "{self._name}": check --model and --base-url.')
        if status in (200, 408, 409, 429) or status >= 500:
            return ProviderTrouble(f"HTTP {status}: {said[:160] or 'a blank body'}", retry_after)
        return Blocked("request_rejected", f"{url} rejected the request with HTTP {status}: {said[:240]}")
