"""One small call, to see that a model answers."""

import time

from playproof.contracts.errors import Blocked
from playproof.contracts.trace import Message
from playproof.studio.models.model import Endpoint, OptionRefused, ProviderTrouble, Question
from playproof.studio.models.openai_compatible import OpenAICompatible

_OUTPUT_TOKENS = 32


async def tried(name: str, endpoint: Endpoint) -> str:
    """A sentence on how it went. Raises Blocked if it did not."""
    model, began = OpenAICompatible(name, endpoint), time.monotonic()
    question = Question("doctor", "doctor", [Message(role="user", content='Answer with this JSON: {"ok": true}')], True)
    while True:
        try:
            await model.answer(question, _OUTPUT_TOKENS)  # a reply that thinking cut short still shows that it works
        except OptionRefused:
            continue
        except ProviderTrouble as trouble:
            raise Blocked("provider_down", f'"{name}" at {endpoint.base_url} failed: {trouble}.') from None
        priced = "a known price" if model.quote(question).input_cost is not None else "no known price"
        where = f"{endpoint.base_url} ({endpoint.provider} profile, {priced})"
        return f"{name} answered in {time.monotonic() - began:.1f} s at {where}"
