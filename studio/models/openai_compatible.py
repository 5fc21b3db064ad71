"""Chat completions at any OpenAI-compatible endpoint."""

import asyncio
import json
import re
from functools import lru_cache
from typing import Any

import openai
from genai_prices import Usage as PricedUsage
from genai_prices import calc_price

from playproof.contracts.errors import Blocked
from playproof.contracts.trace import Reply, Usage
from playproof.studio.models.model import Endpoint, ProviderTrouble, Question
from playproof.studio.models.providers import provider_at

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


class OpenAICompatible:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self._name, self._endpoint, self._provider = name, endpoint, provider_at(endpoint.base_url)

    def most_it_can_cost(self, question: Question) -> tuple[int, float | None]:
        sent = sum(len(message.content.encode()) for message in question.messages) // 2  # a token is over two bytes
        return sent + self._endpoint.max_output_tokens, self._price(sent, 0, self._endpoint.max_output_tokens)

    async def answer(self, question: Question) -> Reply:
        url, options = self._endpoint.base_url, dict[str, Any]()
        options[self._provider.output_cap] = self._endpoint.max_output_tokens
        if question.wants_json and self._provider.json_mode:
            options["response_format"] = {"type": "json_object"}
        messages: Any = [message.model_dump() for message in question.messages]
        try:
            # A wall-clock deadline, since keep-alive lines stop a read time-out from ever firing.
            async with asyncio.timeout(self._endpoint.timeout):
                create = _client(self._endpoint).chat.completions.with_raw_response.create
                response = (await create(model=self._name, messages=messages, **options)).http_response
        except TimeoutError:
            raise ProviderTrouble(f"no reply within {self._endpoint.timeout:g} s") from None
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after", "")
            raise self._failure(
                error.status_code, error.response.text, float(wait) if wait.isdigit() else None
            ) from None
        except openai.APIConnectionError as error:
            if type(error.__cause__).__name__ != "ConnectError":
                raise ProviderTrouble("the connection was dropped") from None
            raise Blocked("no_server", f"Nothing answers at {url}: start the server, or correct --base-url.") from None
        return self._reply(response.text)

    def _reply(self, text: str) -> Reply:
        if text.lstrip().startswith("<"):
            cure = "check --base-url, which usually ends in /v1"
            raise Blocked("not_an_api", f"{self._endpoint.base_url} answers with a web page: {cure}.")
        try:
            body = json.loads(text)
            choice = body["choices"][0]
            content = str(choice["message"].get("content") or "").encode(errors="replace").decode()
            usage = self._usage(body.get("usage") or {})
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failure(200, text) from None
        cut = choice.get("finish_reason") == "length" or (usage.output_tokens or 0) >= self._endpoint.max_output_tokens
        if not content.strip() and not cut:
            raise ProviderTrouble("the reply was empty")
        return Reply(text=content, truncated=cut, usage=usage)

    def _usage(self, usage: dict[str, Any]) -> Usage:
        hits = [usage.get("prompt_cache_hit_tokens"), (usage.get("prompt_tokens_details") or {}).get("cached_tokens")]
        cached = max((count for count in hits if count is not None), default=None)
        sent, received = usage.get("prompt_tokens") or None, usage.get("completion_tokens") or None
        cost = usage.get("cost")
        if not isinstance(cost, int | float):
            cost = self._price(sent, cached or 0, received) if sent and received else None
        return Usage(input_tokens=sent, output_tokens=received, cached_tokens=cached, cost=cost)

    def _price(self, sent: int, cached: int, received: int) -> float | None:
        if not self._provider.prices:
            return None
        usage = PricedUsage(input_tokens=sent, cache_read_tokens=cached, output_tokens=received)
        try:
            return float(calc_price(usage, self._name, provider_id=self._provider.prices).total_price)
        except LookupError:
            return None

    def _failure(self, status: int, body: str, retry_after: float | None = None) -> Exception:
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
