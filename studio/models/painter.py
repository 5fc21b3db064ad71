"""Pictures from an OpenAI-compatible images endpoint."""

import asyncio
import base64
import json
from typing import Any

from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.trace import Reply
from playproof.runtime.images import BACKDROP, SPRITE, fitted
from playproof.studio.models.connection import Connection
from playproof.studio.models.model import Endpoint, Question, Quote

# No price is known for a picture, so it counts as this many tokens against the budget.
TOKENS_PER_PICTURE = 5000


class Painter:
    """Its reply is the picture, fitted and in base64, or nothing if the endpoint declined to make it."""

    def __init__(self, name: str, endpoint: Endpoint, is_sprite: bool) -> None:
        self._name, self._connection, self._is_sprite = name, Connection(name, endpoint), is_sprite

    def quote(self, question: Question) -> Quote:
        return Quote(TOKENS_PER_PICTURE)

    async def answer(self, question: Question, output_cap: int) -> Reply:
        # GPT Image models always answer in base64, and reject being asked to.
        options: dict[str, Any] = {"response_format": "b64_json"}
        if self._name.startswith("gpt-image"):
            options = {"background": "transparent"} if self._is_sprite else {}
        generate = self._connection.client.images.with_raw_response.generate
        try:
            text = await self._connection.send(
                generate(model=self._name, prompt=question.messages[0].content, size="1024x1024", **options)
            )
        except Blocked as blocked:
            if blocked.code != "request_rejected":  # which is how a content filter says no
                raise
            return Reply()
        try:
            data = base64.b64decode(json.loads(text)["data"][0]["b64_json"])
            image = await asyncio.to_thread(fitted, data, "The picture", SPRITE if self._is_sprite else BACKDROP)
        except (ValueError, LookupError, TypeError, BadInput):
            return Reply()
        return Reply(text=base64.b64encode(image.data).decode() if image.suffix == "webp" else "")
