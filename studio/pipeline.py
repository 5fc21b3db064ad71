"""One run through the graph. Each node is a method; the run is checkpointed after every one."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Literal, Protocol, TypeVar

from playproof.contracts.archetypes import ARCHETYPES, GENERIC
from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.errors import BadInput, Blocked, PlayproofError
from playproof.contracts.profile import Profile
from playproof.contracts.run import COMPOSER, Attempt, Draft, Escalation, RunResult, RunState, Status
from playproof.contracts.source import Source
from playproof.contracts.trace import Event, Message, Span
from playproof.contracts.verdict import Invalid, Level, Proof, Verdict
from playproof.runtime.validation import validate
from playproof.studio import graph, ladder
from playproof.studio.assembly import assemble, level_edits
from playproof.studio.edits import edited, require_unweakened, revised
from playproof.studio.feedback import findings_turn, rejection
from playproof.studio.home import Home
from playproof.studio.models.line import Line
from playproof.studio.models.model import Endpoint
from playproof.studio.roles.asset import Asset
from playproof.studio.roles.classify import Classify
from playproof.studio.roles.config import Config
from playproof.studio.roles.design import Designer, Redesign
from playproof.studio.roles.logic import Logic, Repair
from playproof.studio.roles.role import Answer, Role, Task

Output = TypeVar("Output")


class Crew(Protocol):
    """Wherever the roles run."""

    async def ready(self) -> None: ...
    async def perform(self, role: Role[Output], task: Task, line: Line) -> Answer[Output]: ...
    async def build(self, request: BuildRequest) -> BuildResult: ...
    async def check(self, source: Source, build: BuildResult, estimate: bool) -> Proof: ...
    async def tune(self, source: Source, verdict: Verdict, level: Level | None) -> Source | None: ...


class Pipeline:
    def __init__(
        self, state: RunState, endpoint: Endpoint, crew: Crew, home: Home, tell: Callable[[Event], None]
    ) -> None:
        self.state, self._endpoint, self._crew, self._home, self._tell = state, endpoint, crew, home, tell
        self._built: BuildResult | None = None
        self._proof: Proof | None = None
        self._spans: list[Span] = []

    async def run(self, slots: asyncio.Semaphore) -> RunResult:
        """Waits its turn for one of the slots. However the run ends, its result is recorded."""
        state, began = self.state, time.monotonic()
        state.status, state.reason, state.error_code = "running", None, None
        if state.node in ("play", "emit"):  # a checkpoint holds no bundle and no screenshots
            state.node = "build"
        try:
            async with slots:
                if state.model != COMPOSER or state.request.image_model:
                    await self._crew.ready()  # no money is spent on a game that could not be checked
                while state.node != graph.END:
                    await self._step()
        except asyncio.CancelledError:
            self._stop("cancelled", "cancelled", "The run was cancelled.")
        except PlayproofError as error:
            status: Status = (
                "blocked" if isinstance(error, Blocked) else "refused" if isinstance(error, BadInput) else "failed"
            )
            self._stop(status, error.code, error.message)
        except Exception as error:  # a fault of ours is no verdict on the game, so the run stays resumable
            self._stop(
                "blocked", "internal_error", f"Playproof failed in {state.node}: {type(error).__name__}: {error}"
            )
        state.seconds += time.monotonic() - began
        if self.state.status == "failed":
            await self._build_best()
        return await self._home.finish(state, self._spans, self._built, self._proof)

    async def _step(self) -> None:
        state, started = self.state, datetime.now(UTC)
        if state.seq >= graph.step_limit(state):
            raise PlayproofError("step_limit", f"The run did not finish within {state.seq} steps.")
        self._say("started")
        try:
            await getattr(self, f"_{state.node}")()
            state.findings = []
        except Invalid as invalid:
            state.findings, state.failed_node = invalid.findings, state.node
        seconds = (datetime.now(UTC) - started).total_seconds()
        self._say(
            "failure" if state.findings else "finished", str(state.findings[0]) if state.findings else "", seconds
        )
        where = {"run_id": state.run_id, "seq": state.seq, "node": state.node, "tier": state.tier}
        self._spans.append(
            Span.model_validate({**where, "ok": not state.findings, "started_at": started, "seconds": seconds})
        )
        state.node, state.seq = graph.next_node(state), state.seq + 1
        if state.node != graph.END:
            await self._home.checkpoint(state)

    async def _classify(self) -> None:
        if self.state.model == COMPOSER:
            self._say("note", "No model is set, so the composer is varying a recipe. For any game, pass --model.")
        try:
            self.state.profile = self._in_table(await self._ask(Classify()))
        except Invalid as invalid:
            self._warn(f"The request could not be classified, so it is treated as generic. {invalid}")
            self.state.profile = ARCHETYPES[GENERIC]

    async def _design(self) -> None:
        try:
            design = await self._ask(Designer())
        except Invalid as invalid:
            if self.state.model == COMPOSER:  # its designs are sound, so it is the user's --asset that does not fit
                raise BadInput("unknown_asset", invalid.findings[0].message) from None
            raise
        design.profile = self._in_table(design.profile)
        self.state.draft.design, self.state.unmet = design, list(design.unmet)

    async def _fill(self) -> None:
        draft = self.state.draft
        roles: dict[str, Role[Any]] = {"files": Logic(), "levels": Config(), "assets": Asset()}
        empty = [slot for slot in roles if getattr(draft, slot) is None]
        turns = dict(draft.turns)
        try:
            answers = await asyncio.gather(*(self._ask(roles[slot]) for slot in empty), return_exceptions=True)
            for error in answers:
                if isinstance(error, BaseException) and not isinstance(error, Invalid):
                    raise error
        except BaseException:
            draft.turns = turns  # a resumed run asks all of them the same again
            raise
        for slot, answer in zip(empty, answers, strict=True):
            setattr(draft, slot, None if isinstance(answer, Invalid) else answer)
        if findings := [finding for each in answers if isinstance(each, Invalid) for finding in each.findings]:
            raise Invalid(findings)
        assert draft.design and draft.levels and draft.assets and draft.files is not None
        try:
            draft.source = assemble(draft.design, draft.files, draft.levels, draft.assets, self.state.request.seed)
        except Invalid as invalid:  # the other parts were checked as they came, so it is a file's name or size
            draft.files, draft.turns["logic"] = None, [*draft.turns["logic"], rejection(invalid.findings)]
            raise

    async def _validate(self) -> None:
        self.state.verdict = None
        if findings := await asyncio.to_thread(validate, self._source):
            await self._home.keep_source(self.state.game_id, self._source, "draft")
            raise Invalid(findings)

    async def _build(self) -> None:
        self.state.verdict = None
        try:
            self._built = await self._crew.build(BuildRequest(source=self._source))
        except Invalid:
            await self._home.keep_source(self.state.game_id, self._source, "orphan")
            raise

    async def _play(self) -> None:
        assert self._built
        self._proof = await self._crew.check(self._source, self._built, bool(self.state.request.difficulty))
        self.state.verdict, self.state.unproven_seeds = self._proof.verdict, self._proof.unproven_seeds
        if not self._proof.verdict.passed:
            raise Invalid([finding for _, finding in self._proof.verdict.errors()])

    async def _tune(self) -> None:
        state, before = self.state, self._source
        assert state.verdict
        tuned = await self._crew.tune(before, state.verdict, state.request.difficulty)
        state.draft.tuned += [before.hash, (tuned or before).hash]
        if not tuned:
            raise Invalid(state.findings)
        state.draft.source = tuned
        changes = [
            f"{key} to {each.value:g}" for key, each in tuned.game.config.items() if each != before.game.config[key]
        ]
        if changes:
            self._say("note", f"The tuner moved {', '.join(changes)}.")

    async def _drop_seeds(self) -> None:
        seeds = [seed for seed in self._source.game.game_definition.seeds if seed not in self.state.unproven_seeds]
        self.state.draft.source = edited(self._source, {"/gameDefinition/seeds": seeds})

    async def _ladder(self) -> None:
        state = self.state
        attempt = Attempt(tier=state.tier, node=state.failed_node, findings=state.findings)
        if attempt.node in ("validate", "build", "play", "tune"):
            attempt.source, attempt.verdict = state.draft.source, state.verdict
        state.attempts.append(attempt)

    async def _escalate(self) -> None:
        state, before = self.state, self.state.model
        state.tier = "stage2"
        state.escalations.append(Escalation(fail_count=len(state.attempts), from_model=before, to_model=state.model))
        if state.model == before:
            state.draft = Draft(first_attempt=len(state.attempts))
        how = "starting a fresh draft" if state.model == before else f"moving to {state.model}"
        self._say("note", f"Attempt {len(state.attempts)} failed; {how}.")

    async def _redesign(self) -> None:
        state, best, pointers = self.state, ladder.best_of_draft(self.state), ladder.disputed(self.state)
        assert best.source
        try:
            edits = await self._ask(Redesign(), findings_turn("design", best, best, pointers), best.source)
            state.draft.source, changes, dropped = revised(best.source, {p: edits[p] for p in pointers if p in edits})
        except Invalid:
            state.redesigned = True
            raise
        state.redesigned, state.draft.first_attempt = True, len(state.attempts)
        state.unmet += dropped
        for change in changes:
            self._warn(change)

    async def _repair(self) -> None:
        state, best, role = self.state, ladder.best_of_draft(self.state), ladder.owner(self.state)
        source, turn = best.source, findings_turn(role, best, state.attempts[-1])
        assert source
        try:
            if role == "config":
                fixed = edited(source, level_edits(await self._ask(Config(), turn, source)))
            elif role == "asset":
                fixed = edited(source, {"/assets": (await self._ask(Asset(), turn, source)).brief_json()["assets"]})
            else:
                fixed = await self._ask(Repair(), turn, source)
            state.draft.source, state.draft.last_owner = require_unweakened(source, fixed), role
        except Invalid:
            state.draft.last_owner = role
            raise

    async def _emit(self) -> None:
        assert self._built and self.state.draft.assets
        for warning in [*self.state.draft.assets.warnings, *self._built.summary.log]:
            self._warn(warning)
        asked, found = self.state.request.difficulty, self.state.verdict and self.state.verdict.difficulty
        if asked and (not found or found.level != asked):
            why = f"the nearest within its ranges is {found.level}" if found else "its difficulty cannot be estimated"
            self.state.unmet.append(f"{asked} difficulty ({why})")
        self.state.status = "succeeded"

    async def _give_up(self) -> None:
        attempts = self.state.attempts
        finding = (ladder.best(attempts) or attempts[-1]).findings[0]
        self._stop(
            "failed", "gave_up", f"No game passed in {len(attempts)} attempt{'s' * (len(attempts) > 1)}. {finding}"
        )

    async def _ask(self, role: Role[Output], turn: Message | None = None, source: Source | None = None) -> Output:
        """The conversation grows only once there is a reply, so a resumed run asks the same question."""
        state, draft = self.state, self.state.draft
        turns = [*draft.turns.get(role.pool, []), *([turn] if turn else [])]
        line = Line(state.run_id, state.seq, state.request, state.model, state.tier, self._endpoint, self._home)
        task = Task(state.request.brief, state.profile, draft.design, source, turns, list(state.request.assets))
        answer = await self._crew.perform(role, task, line)
        draft.turns[role.pool] = [*turns, Message(role="assistant", content=answer.text or "(nothing)")]
        if answer.value is None:
            draft.turns[role.pool] += [] if turn else [rejection(answer.findings)]
            raise Invalid(answer.findings)
        return answer.value

    async def _build_best(self) -> None:
        """For the dump, in which the best attempt is playable if it builds."""
        best = ladder.best(self.state.attempts)
        self._built = self._proof = None
        if best and best.source and best.verdict:
            self.state.verdict = best.verdict
            self._built = await self._crew.build(BuildRequest(source=best.source))

    @property
    def _source(self) -> Source:
        assert self.state.draft.source
        return self.state.draft.source

    def _in_table(self, profile: Profile) -> Profile:
        if profile.archetype in ARCHETYPES:
            return profile
        self._warn(f'"{profile.archetype[:60]}" is not an archetype, so the game is treated as generic.')
        return profile.model_copy(update={"archetype": GENERIC})

    def _stop(self, status: Status, code: str, reason: str) -> None:
        self.state.status, self.state.error_code, self.state.reason = status, code, reason

    def _warn(self, message: str) -> None:
        self.state.warnings.append(message)
        self._say("warning", message)

    def _say(
        self,
        kind: Literal["started", "finished", "note", "warning", "failure"],
        message: str = "",
        seconds: float | None = None,
    ) -> None:
        self._tell(Event(run_id=self.state.run_id, kind=kind, node=self.state.node, message=message, seconds=seconds))
