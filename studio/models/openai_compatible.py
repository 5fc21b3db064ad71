"""Chat completions at any OpenAI-compatible endpoint."""

import base64
import json
import math
import re
from collections import defaultdict
from typing import Any

from playproof.contracts.errors import Blocked
from playproof.contracts.trace import Message, Reply, Usage
from playproof.studio.models.connection import Connection, NoRoomForReply
from playproof.studio.models.model import Endpoint, OptionRefused, ProviderTrouble, Question, Quote
from playproof.studio.models.prices import Tariff
from playproof.studio.models.providers import PROVIDERS
from playproof.studio.models.stream import joined

_TOKENS_AROUND_A_MESSAGE = 50
_MOST_TOKENS_AN_IMAGE = 40_000  # small vision models count a screenshot at over 30,000
_SMALLEST_CONTEXT = 2048
_LONG_REPLIES, _MODEST_CAP = "long replies", 7000
_NEWER_CAP = "max_completion_tokens"
# By URL and model. A gateway or an alias hides which provider it is, so this is learnt from its answers.
_refused: defaultdict[tuple[str, str], set[str]] = defaultdict(set)


def _sent(message: Message, in_tool_loop: bool) -> dict[str, Any]:
    if message.images:
        urls = [f"data:image/jpeg;base64,{base64.b64encode(image).decode()}" for image in message.images]
        parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        return {"role": message.role, "content": [{"type": "text", "text": message.content}, *parts]}
    return {"role": message.role, "content": message.content} | (message.extras if in_tool_loop else {})


def _count(value: object) -> int | None:
    return int(value) if isinstance(value, int | float) and 0 <= value < math.inf else None


class OpenAICompatible:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self._name, self._endpoint, self._provider = name, endpoint, PROVIDERS[endpoint.provider]
        self._connection, self._tariff = Connection(name, endpoint), Tariff(name, endpoint)
        self._refused = _refused[endpoint.base_url, name]

    def quote(self, question: Question) -> Quote:
        # A token is at least a byte.
        sent = len(json.dumps(question.tools)) + sum(
            len(f"{each.content}{each.extras}".encode())
            + _TOKENS_AROUND_A_MESSAGE
            + len(each.images) * _MOST_TOKENS_AN_IMAGE
            for each in question.messages
        )
        cap = self._endpoint.max_output_tokens
        least, most = self._tariff.cost(sent, 0, 0), self._tariff.cost(sent, 0, cap)
        return Quote(sent, cap, least, ((most or 0) - (least or 0)) / cap)

    async def answer(self, question: Question, output_cap: int) -> Reply:
        optional = {name: value for name, value in self._options(question).items() if name not in self._refused}
        cap_name = _NEWER_CAP if "max_tokens" in self._refused else self._provider.output_cap
        output_cap = min(output_cap, _MODEST_CAP) if _LONG_REPLIES in self._refused else output_cap
        body = {cap_name: output_cap, **optional} | ({"tools": question.tools} if question.tools else {})
        messages: Any = [_sent(message, bool(question.tools)) for message in question.messages]
        create = self._connection.client.chat.completions.with_raw_response.create
        try:
            text = await self._connection.send(
                create(model=self._name, messages=messages, stream=self._endpoint.stream, extra_body=body)
            )
        except Blocked as blocked:
            if isinstance(blocked, NoRoomForReply) and output_cap > _MODEST_CAP:
                self._refused.add(_LONG_REPLIES)
                raise OptionRefused(blocked.message) from None
            said = blocked.message.lower() if blocked.code == "request_rejected" else ""
            named = {name for name in optional if name in said}
            if named := named or ({cap_name} - {_NEWER_CAP} if _NEWER_CAP in said else set()):
                self._refused |= named
                raise OptionRefused(blocked.message) from None
            raise
        return self._reply(text, question, output_cap)

    def _options(self, question: Question) -> dict[str, Any]:
        provider = self._provider
        thinks = question.thinks and (provider.thinks_with_tools or not question.tools)
        return {
            **({} if thinks else provider.no_thinking),
            **({"response_format": {"type": "json_object"}} if question.wants_json and provider.json_mode else {}),
            **({"stream_options": {"include_usage": True}} if self._endpoint.stream else {}),
        }

    def _reply(self, text: str, question: Question, output_cap: int) -> Reply:
        try:
            body = json.loads(text) if text.lstrip().startswith("{") or "data:" not in text else joined(text)
            # Half of a surrogate pair cannot be stored.
            text = self._connection.without_key(json.dumps(body, ensure_ascii=False).encode(errors="replace").decode())
            body = json.loads(text)
            if body.get("error") or (body.get("base_resp") or {}).get("status_code"):
                raise self._connection.failure(200, text)
            choice, usage = body["choices"][0], self._usage(body)
            message = choice["message"]
            content = message.get("content") or ""
            if isinstance(content, list):
                content = "".join(part["text"] for part in content if part.get("type") == "text")
            extras = {key: value for key, value in message.items() if key not in ("role", "content") or not value}
            cut = choice.get("finish_reason") == "length" or (usage.output_tokens or 0) >= output_cap
            reply = Reply(text=content, truncated=cut, extras=extras, usage=usage)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._connection.failure(200, text) from None
        if choice.get("finish_reason") == "error":
            raise ProviderTrouble("the provider failed in mid-reply", wasted=usage)
        if not (content.strip() or cut or message.get("tool_calls")):
            raise ProviderTrouble("the reply was empty", wasted=usage)
        self._require_whole_prompt(question, usage, body.get("system_fingerprint") == "fp_ollama")
        return reply

    def _usage(self, body: dict[str, Any]) -> Usage:
        usage = body.get("usage") or {}
        hits = (
            usage.get("prompt_cache_hit_tokens"),
            (usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
            (body.get("timings") or {}).get("cache_n"),
        )
        cached = max((count for count in map(_count, hits) if count is not None), default=None)
        # No call uses no tokens, so a zero means that the server did not count.
        sent, received = (_count(usage.get(name)) or None for name in ("prompt_tokens", "completion_tokens"))
        if not sent or not received:
            return Usage(input_tokens=sent, output_tokens=received, cached_tokens=cached if sent else None)
        if cached and cached > sent:  # a gateway whose upstream counts the two apart
            sent += cached
        billed = usage.get("cost")
        cost = billed if isinstance(billed, int | float) and 0 < billed < math.inf else None
        cost = cost or self._tariff.cost(sent, cached or 0, received)
        return Usage(input_tokens=sent, output_tokens=received, cached_tokens=cached, cost=cost)

    def _require_whole_prompt(self, question: Question, usage: Usage, says_ollama: bool) -> None:
        """Ollama drops what does not fit its context, and answers all the same."""
        read = usage.input_tokens or 0
        fills_a_context = read >= _SMALLEST_CONTEXT * 0.98 and abs(read / 2 ** round(math.log2(read)) - 1) < 0.02
        if not (says_ollama or self._endpoint.provider == "ollama" or fills_a_context):
            return
        # Words and runs of punctuation come to a little under the number of tokens.
        if 0 < read < 0.75 * sum(len(re.findall(r"\w+|[^\w\s]+", each.content)) for each in question.messages):
            raise Blocked(
                "context_too_small",
                f'"{self._name}" read only {read:,} tokens of a longer prompt. Give it a context of 32,000 or more: '
                "for Ollama, start the server with OLLAMA_CONTEXT_LENGTH=32768.",
            )
