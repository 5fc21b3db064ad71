"""Chat completions at any OpenAI-compatible endpoint."""

import json
from typing import Any

from genai_prices import Usage as PricedUsage
from genai_prices import calc_price

from playproof.contracts.trace import Reply, Usage
from playproof.studio.models.connection import Connection
from playproof.studio.models.model import Endpoint, ProviderTrouble, Question
from playproof.studio.models.providers import provider_at


class OpenAICompatible:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self._name, self._endpoint, self._provider = name, endpoint, provider_at(endpoint.base_url)
        self._connection = Connection(name, endpoint)

    def most_it_can_cost(self, question: Question) -> tuple[int, float | None]:
        sent = sum(len(message.content.encode()) for message in question.messages) // 2  # a token is over two bytes
        return sent + self._endpoint.max_output_tokens, self._price(sent, 0, self._endpoint.max_output_tokens)

    async def answer(self, question: Question) -> Reply:
        options: dict[str, Any] = {self._provider.output_cap: self._endpoint.max_output_tokens}
        if question.wants_json and self._provider.json_mode:
            options["response_format"] = {"type": "json_object"}
        messages: Any = [message.model_dump() for message in question.messages]
        create = self._connection.client.chat.completions.with_raw_response.create
        return self._reply(await self._connection.send(create(model=self._name, messages=messages, **options)))

    def _reply(self, text: str) -> Reply:
        try:
            body = json.loads(text)
            choice = body["choices"][0]
            content = str(choice["message"].get("content") or "").encode(errors="replace").decode()
            usage = self._usage(body.get("usage") or {})
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._connection.failure(200, text) from None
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
