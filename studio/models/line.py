"""A role's line to its model. It books each call, records it, and retries provider trouble."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

from playproof.contracts.errors import Blocked, OverBudget
from playproof.contracts.run import COMPOSER, RunRequest
from playproof.contracts.trace import Call, Message, Reply, Tier, Usage
from playproof.runtime.recipe import Recipe
from playproof.studio.composer import composed_reply
from playproof.studio.models.folder import FolderModel
from playproof.studio.models.model import (
    FOLDER,
    REPLAY,
    Endpoint,
    Model,
    OptionRefused,
    ProviderTrouble,
    Question,
    Quote,
)

RETRIES = 3
LONGEST_WAIT = 120


@dataclass(frozen=True)
class Booking:
    run_id: str
    key: str
    quote: Quote
    lane: str
    concurrency: int
    gives_way: bool = False


class Desk(Protocol):
    """Where calls are booked and recorded: the home."""

    async def reserve(self, booking: Booking) -> Reply | int:
        """The recorded reply if there is one. Otherwise it waits its turn, and gives the output cap."""

    async def record(self, call: Call, pause: float | None) -> None: ...

    async def replayed(self, recording: str, run_id: str, role: str) -> Reply: ...


@dataclass(frozen=True)
class _ReplayModel:
    recording: str
    line: "Line"

    def quote(self, question: Question) -> Quote:
        return Quote(input_cost=0)

    async def answer(self, question: Question, output_cap: int) -> Reply:
        return await self.line.desk.replayed(self.recording, self.line.run_id, question.role)


@dataclass(frozen=True)
class Line:
    run_id: str
    place: str
    """Where in the run it is. With the role, this makes the call's key."""
    request: RunRequest
    model: str
    tier: Tier
    endpoint: Endpoint
    desk: Desk
    own_recipes: Sequence[Recipe] = ()

    async def ask(
        self, role: str, prompt: Callable[[], list[Message]], wants_json: bool, tools: list[dict[str, Any]]
    ) -> Reply:
        request, escalated = self.request, self.tier == "stage2"
        if self.model == COMPOSER:
            return Reply(text=composed_reply(role, request.brief, request.seed, escalated, self.own_recipes))
        thinks = request.thinking == "always" or (request.thinking == "escalated" and escalated)
        question = Question(f"{self.place}-{role}", role, prompt(), wants_json, thinks, tools)
        endpoint = self.endpoint.of(self.model)
        return await self._put(self._open(endpoint), self.model, endpoint, question)

    async def paint(self, asset: str, prompt: str, is_sprite: bool) -> str:
        """A picture in base64, or nothing."""
        from playproof.studio.models.painter import Painter

        name, endpoint = self.request.image_model, self.endpoint.images or self.endpoint
        assert name
        question = Question(f"{self.place}-image-{asset}", "image", [Message(role="user", content=prompt)])
        return (await self._put(Painter(name, endpoint, is_sprite), name, endpoint, question)).text

    def _open(self, endpoint: Endpoint) -> Model:
        if self.model.startswith(FOLDER):
            return FolderModel(Path(self.model.removeprefix(FOLDER)))
        if self.model.startswith(REPLAY):
            return _ReplayModel(self.model.removeprefix(REPLAY), self)
        from playproof.studio.models.openai_compatible import OpenAICompatible  # a second's import

        return OpenAICompatible(self.model, endpoint)

    async def _put(self, model: Model, name: str, endpoint: Endpoint, question: Question) -> Reply:
        url, quote, troubles = endpoint.base_url, model.quote(question), 0
        lane = self.run_id if name.startswith((FOLDER, REPLAY)) else url
        booking = Booking(self.run_id, question.key, quote, lane, endpoint.concurrency, bool(self.request.batch))
        while True:
            cap = await self.desk.reserve(booking)
            if isinstance(cap, Reply):
                return cap
            try:
                reply = await self._recorded(model, name, question, cap, backoff=2**troubles)
            except OptionRefused:
                continue
            except ProviderTrouble as trouble:
                if (wait := trouble.retry_after or 0) > LONGEST_WAIT:
                    raise Blocked("provider_down", f"{url} asks for a wait of {wait:.0f} s ({trouble}).") from None
                if (troubles := troubles + 1) > RETRIES:
                    cause = f"{url} failed {troubles} times in a row ({trouble}): try again later."
                    raise Blocked("provider_down", cause) from None
                continue
            if reply.truncated and cap < quote.output_tokens:
                raise OverBudget("over_budget", f"The run's budget left {cap:,} tokens for a reply that needed more.")
            return reply

    async def _recorded(self, model: Model, name: str, question: Question, cap: int, backoff: float) -> Reply:
        call = Call(
            run_id=self.run_id,
            key=question.key,
            role=question.role,
            model=name,
            tier=self.tier,
            prompt_version=self.request.wording.name,
            messages=question.messages,
            started_at=datetime.now(UTC),
        )
        pause = None
        try:
            call.reply = await model.answer(question, cap)
            return call.reply
        except BaseException as error:
            call.error = str(error) or type(error).__name__
            if isinstance(error, ProviderTrouble):
                pause = min(backoff if error.retry_after is None else error.retry_after, LONGEST_WAIT)
                call.wasted = error.wasted
            elif isinstance(error, asyncio.CancelledError):
                call.wasted = Usage()
            raise
        finally:
            call.seconds = (datetime.now(UTC) - call.started_at).total_seconds()
            await self.desk.record(call, pause)
