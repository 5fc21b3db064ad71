"""A run in progress: its state, and everything that a node needs to work on it."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.run import RunState, Status
from playproof.contracts.source import Source
from playproof.contracts.trace import Event, EventKind, Message
from playproof.contracts.verdict import Invalid, Level, Proof, Verdict
from playproof.runtime.recipe import Recipe
from playproof.studio.feedback import rejection
from playproof.studio.home import Home
from playproof.studio.models.line import Line
from playproof.studio.models.model import Endpoint
from playproof.studio.roles.role import Answer, Output, Role, Task

_KEPT_OF_A_CUT_REPLY = 600


class Crew(Protocol):
    """Wherever the roles run."""

    async def ready(self) -> None: ...
    async def perform(self, role: Role[Output], task: Task, line: Line) -> Answer[Output]: ...
    async def build(self, request: BuildRequest) -> BuildResult: ...
    async def check(self, source: Source, build: BuildResult, estimate: bool) -> Proof: ...
    async def tune(self, source: Source, verdict: Verdict, level: Level | None) -> Source | None: ...
    async def see_through(self, run_id: str, endpoint: Endpoint) -> None: ...


@dataclass
class Run:
    state: RunState
    endpoint: Endpoint
    crew: Crew
    home: Home
    own_recipes: Sequence[Recipe] = ()
    _built: BuildResult | None = None
    _proof: Proof | None = None
    _untold: list[Event] = field(default_factory=list)
    _telling: asyncio.Task[None] | None = None

    @property
    def source(self) -> Source:
        assert self.state.draft.source
        return self.state.draft.source

    @property
    def machine(self) -> str | None:
        """Where its last game was played."""
        return self._proof.machine if self._proof else None

    async def built(self, source: Source) -> BuildResult:
        """A checkpoint holds no bundle and no screenshots, so a resumed run makes them again when it needs them."""
        if not self._built or self._built.summary.source_hash != source.hash:
            self._built = await self.crew.build(BuildRequest(source=source))
        return self._built

    async def proof(self, source: Source) -> Proof:
        if not self._proof or self._proof.verdict.source_hash != source.hash:
            request = self.state.request
            estimate = bool(request.difficulty or request.document) or request.advisor != "off"
            self._proof = await self.crew.check(source, await self.built(source), estimate)
        return self._proof

    async def answer(
        self, role: Role[Output], turns: list[Message], source: Source | None, step: int = 0
    ) -> Answer[Output]:
        """`step` tells apart the calls that one node makes to one role."""
        state, request = self.state, self.state.request
        place = f"{state.seq:02d}.{step:02d}" if step else f"{state.seq:02d}"
        model = request.model_for(state.tier, role.name, role.pool)
        line = Line(state.run_id, place, request, model, state.tier, self.endpoint, self.home, self.own_recipes)
        task = Task(
            request.brief,
            state.profile,
            state.draft.design,
            source,
            turns,
            list(request.assets),
            self.own_recipes,
            bool(request.document),
        )
        self.say("asked", name=role.name)
        began, answer = time.monotonic(), await self.crew.perform(role, task, line)
        self.say("answered", seconds=time.monotonic() - began, name=role.name)
        return answer

    def turns(self, role: Role[Output]) -> list[Message]:
        return self.state.draft.turns.get(role.pool, [])

    async def ask(self, role: Role[Output], turn: Message | None = None, source: Source | None = None) -> Output:
        """The conversation grows only once there is a reply, so a resumed run asks the same question."""
        turns = [*self.turns(role), *([turn] if turn else [])]
        answer = await self.answer(role, turns, source)
        reply = answer.reply
        if reply.text or answer.value is None:
            text = reply.text[: _KEPT_OF_A_CUT_REPLY if reply.truncated else None] or "(nothing)"
            self.state.draft.turns[role.pool] = [*turns, Message(role="assistant", content=text, extras=reply.extras)]
        if answer.value is None:
            raise Invalid(answer.findings) if turn else self.rejected(role, Invalid(answer.findings))
        return answer.value

    def rejected(self, role: Role[Output], invalid: Invalid) -> Invalid:
        """Tells the role why, the next time that it is asked."""
        self.state.draft.turns[role.pool] = [*self.turns(role), rejection(invalid.findings)]
        return invalid

    def stop(self, status: Status, code: str, reason: str) -> None:
        self.state.status, self.state.error_code, self.state.reason = status, code, reason

    def warn(self, message: str) -> None:
        self.state.warnings.append(message)
        self.say("warning", message)

    def say(
        self,
        kind: EventKind,
        message: str = "",
        seconds: float | None = None,
        name: str = "",
        step: str = "",
        parent: str = "",
    ) -> None:
        """The run does not wait for its events to be stored."""
        where = {"run_id": self.state.run_id, "node": self.state.node, "step": step, "parent": parent}
        self._untold.append(Event(kind=kind, name=name, message=message, seconds=seconds, **where))
        if not self.state.request.batch:  # nobody watches those step by step, so they are told at the end
            self._begin_telling()

    def _begin_telling(self) -> None:
        if self._untold and (not self._telling or self._telling.done()):
            self._telling = asyncio.create_task(self._tell())

    async def _tell(self) -> None:
        while self._untold:
            events, self._untold = self._untold, []
            await self.home.tell(events)

    async def told(self) -> None:
        self._begin_telling()
        if self._telling:
            await asyncio.wait([self._telling])
