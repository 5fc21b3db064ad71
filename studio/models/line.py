"""A role's line to its model. It keeps the budget, records every call, and retries provider trouble."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from playproof.contracts.errors import Blocked
from playproof.contracts.run import COMPOSER, RunRequest
from playproof.contracts.trace import Call, Message, Reply, Tier
from playproof.studio.composer import composed_reply
from playproof.studio.models.folder import FolderModel
from playproof.studio.models.model import FOLDER, Endpoint, Model, ProviderTrouble, Question
from playproof.studio.prompts import VERSION

RETRIES = 3
_LONGEST_WAIT = 60
# By base URL: when its next request may go, so that trouble slows every run that uses the provider.
_not_before: defaultdict[str, float] = defaultdict(float)


class Journal(Protocol):
    async def reserve(self, run_id: str, key: str, tokens: int, cost: float | None) -> Reply | None:
        """Returns the recorded reply if there is one. Otherwise holds the budget, or raises OverBudget."""

    async def record(self, call: Call) -> None: ...


@dataclass(frozen=True)
class Line:
    run_id: str
    seq: int
    request: RunRequest
    model: str
    tier: Tier
    endpoint: Endpoint
    journal: Journal

    async def ask(self, role: str, prompt: Callable[[], list[Message]], wants_json: bool) -> Reply:
        if self.model == COMPOSER:
            return Reply(
                text=composed_reply(role, self.request.brief, self.request.seed, cautious=self.tier == "stage2")
            )
        return await self._put(self._open(), role, Question(f"{self.seq:02d}-{role}", prompt(), wants_json))

    async def paint(self, asset: str, prompt: str, is_sprite: bool) -> str:
        """A picture in base64, or nothing."""
        from playproof.studio.models.painter import Painter

        assert self.request.image_model
        line = replace(self, model=self.request.image_model, endpoint=self.endpoint.images or self.endpoint)
        question = Question(f"{self.seq:02d}-image-{asset}", [Message(role="user", content=prompt)], wants_json=False)
        return (await line._put(Painter(line.model, line.endpoint, is_sprite), "image", question)).text

    async def _put(self, model: Model, role: str, question: Question) -> Reply:
        url = self.endpoint.base_url
        for retry in range(RETRIES + 1):
            if recorded := await self.journal.reserve(self.run_id, question.key, *model.most_it_can_cost(question)):
                return recorded
            await asyncio.sleep(_not_before[url] - time.monotonic())
            try:
                return await self._recorded(model, role, question)
            except ProviderTrouble as trouble:
                cause, wait = str(trouble), 2**retry if trouble.retry_after is None else trouble.retry_after
                _not_before[url] = max(_not_before[url], time.monotonic() + min(wait, _LONGEST_WAIT))
        raise Blocked("provider_down", f"{url} failed {RETRIES + 1} times in a row ({cause}): try again later.")

    def _open(self) -> Model:
        if self.model.startswith(FOLDER):
            return FolderModel(Path(self.model.removeprefix(FOLDER)))
        from playproof.studio.models.openai_compatible import OpenAICompatible  # a second's import

        return OpenAICompatible(self.model, self.endpoint)

    async def _recorded(self, model: Model, role: str, question: Question) -> Reply:
        call = Call(
            run_id=self.run_id,
            key=question.key,
            role=role,
            model=self.model,
            tier=self.tier,
            prompt_version=VERSION,
            messages=question.messages,
            started_at=datetime.now(UTC),
        )
        try:
            call.reply = await model.answer(question)
            return call.reply
        except BaseException as error:
            call.error = str(error) or type(error).__name__
            raise
        finally:
            call.seconds = (datetime.now(UTC) - call.started_at).total_seconds()
            await self.journal.record(call)
