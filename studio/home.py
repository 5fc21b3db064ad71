"""Everything that a run reads from or writes to PLAYPROOF_HOME. It runs on the home's own machine."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, Timeout

from playproof.contracts.batch import BatchStatus
from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput, Blocked, PlayproofError
from playproof.contracts.library import Version
from playproof.contracts.run import FINAL, RunState
from playproof.contracts.source import Source
from playproof.contracts.storage import StoredSource
from playproof.contracts.trace import Call, Event, Reply
from playproof.contracts.verdict import Finding, Proof
from playproof.runtime.images import thumbnail
from playproof.runtime.recipe import Recipe
from playproof.studio.accounts import outcome_of, result_of, rows_of
from playproof.studio.cookbook import Cookbook
from playproof.studio.dump import write_dump
from playproof.studio.journal import Journal
from playproof.studio.ledger import Ledger
from playproof.studio.models.line import Booking
from playproof.studio.models.replay import load_tape
from playproof.studio.pins import pinned_skills
from playproof.studio.settings import McpServer
from playproof.studio.skills import Skill, Skills
from playproof.studio.store import Store
from playproof.studio.tracing import Tracing


@contextmanager
def _mendable() -> Iterator[None]:
    """A damaged file of the user's stops a run without ending it."""
    try:
        yield
    except BadInput as error:
        raise Blocked(error.code, error.message) from None


class Home:
    def __init__(
        self,
        path: Path,
        skills_folder: Path,
        otlp_endpoint: str | None = None,
        servers: dict[str, McpServer] | None = None,
    ) -> None:
        self._servers = servers or {}
        self._path, self._store, self._ledger = path, Store(path), Ledger(path)
        self._skills_folder, self._cookbook = skills_folder, cache(Cookbook)
        self._journal, self._tracing = Journal(self._store), otlp_endpoint and Tracing(otlp_endpoint)
        self._leases: dict[str, BaseFileLock] = {}

    async def surroundings(self) -> tuple[Path, Path, dict[str, McpServer]]:
        """For the designer, which works on this machine's files: the home, the skills and the MCP servers."""
        return self._path, self._skills_folder, self._servers

    async def take_build(self, run_id: str) -> RunState | None:
        """For the turn that it belongs to, whose lease covers it."""
        if (state := self._store.state(run_id)).status in FINAL:
            return None
        self._store.requeue(state, str(state.request.part_of), room=2**31)
        return state

    async def take(self, run_id: str) -> RunState | None:
        """The state to go on from, unless the run has stopped, is part of something, or another process has it."""
        if not self._lease(run_id):
            return None
        if self._store.result(run_id) or (state := self._store.state(run_id)).request.whole:
            self._release(run_id)
            return None
        return state

    async def requeue(self, run_id: str, owner: str, room: int) -> None:
        if not self._lease(run_id):
            raise BadInput("run_in_progress", f'The run "{run_id}" is being worked on by another process.')
        try:
            if (state := self._store.state(run_id)).status not in FINAL:
                self._store.requeue(state, owner, room)
        finally:
            self._release(run_id)

    async def take_batch(self, batch_id: str) -> bool:
        """False if another process has it."""
        if is_ours := self._lease(batch_id):
            self._store.batches.tick(batch_id, is_first=True)
        return is_ours

    async def affordable(self, batch_id: str, run_budget: float) -> float:
        return self._store.batches.affordable(batch_id, run_budget)

    async def next_trial(self, batch_id: str, after: int) -> RunState | None:
        """The batch's lease covers its runs. It is lost if this actor has been restarted."""
        return self._store.next_trial(batch_id, after) if self._lease(batch_id) else None

    async def leave_batch(self, batch_id: str, status: BatchStatus, why: PlayproofError | None) -> None:
        """With no reason to stop and runs still to do, it stays as it is, for whoever takes it next."""
        if self._lease(batch_id) and not self._store.batches.finish_if_done(batch_id) and why:
            self._store.batches.stop(batch_id, status, why)
        self._release(batch_id)

    async def checkpoint(self, state: RunState) -> None:
        self._lease(state.request.whole or state.run_id)  # lost, if this actor has been restarted
        self._store.checkpoint(state)

    async def tell(self, events: list[Event]) -> None:
        self._store.tell(events)

    async def reserve(self, booking: Booking) -> Reply | int:
        return await self._journal.reserve(booking)

    async def record(self, call: Call, pause: float | None) -> None:
        self._journal.record(call, pause)

    async def replayed(self, recording: str, run_id: str, role: str) -> Reply:
        return load_tape(recording, self._store).reply(role, self._store.calls(run_id))

    def _folder(self, pinned: str | None) -> Path:
        return pinned_skills(self._path, pinned) if pinned else self._skills_folder

    async def own_recipes(self, pinned: str | None) -> list[Recipe]:
        with _mendable():
            return self._cookbook(self._folder(pinned)).recipes()

    async def skills_for(self, findings: list[tuple[str, Finding]], pinned: str | None) -> list[Skill]:
        with _mendable():
            return Skills(self._folder(pinned)).matching(findings)

    async def keep_source(self, game_id: str, source: Source, status: Literal["draft", "orphan"]) -> None:
        stored = StoredSource(game_id=game_id, source_hash=source.hash, status=status, source=source)
        self._store.library.keep_source(stored)

    async def finish(self, state: RunState, build: BuildResult | None, proof: Proof | None) -> None:
        if self._store.result(state.run_id):
            return  # this call is a retry
        for run_id in self._store.active(state.run_id) if state.request.talk else []:  # a build that was killed with it
            (left := self._store.state(run_id)).status, left.reason = "cancelled", "Its turn has ended."
            await self.finish(left, None, None)
        self._journal.close(state.run_id)
        calls, dump, made = self._store.calls(state.run_id), None, None
        if state.status == "failed" and not state.request.talk:
            try:
                write_dump(dump := self._path / "dumps" / state.run_id, state, calls, build)
            except OSError as error:
                dump, state.warnings = None, [*state.warnings, f"The dump could not be written: {error}"]
        elif build and proof and state.draft.source:
            made = Version(source=state.draft.source, build=build, proof=proof)
        result = result_of(state, calls, dump)
        try:  # before the result is out, so that whoever sees it can query its rows
            self._ledger.spool(rows_of(state, result, calls))
        except Exception as error:  # a run outlives its tracing
            result.warnings.append(f"The ledger could not be written: {error}")
        last = Event(run_id=state.run_id, kind="stopped", node=state.node, message=state.status, seconds=result.seconds)
        shot = proof.screenshots.get("desktop.jpg") if proof and state.request.batch else None
        self._store.finish(state, result, made, last, outcome_of(state, result, calls), shot and thumbnail(shot))
        self._release(state.run_id)
        if self._tracing:
            self._tracing.send(state, result)
        with suppress(Exception):  # the next query folds them in instead, and reports any trouble
            await asyncio.to_thread(self._ledger.tidy)

    async def close(self) -> None:
        if self._tracing:
            await asyncio.to_thread(self._tracing.flush)

    def _lease(self, run_id: str) -> bool:
        if run_id not in self._leases:
            lock = self._store.lease(run_id)
            try:
                lock.acquire(blocking=False)
            except (Timeout, RuntimeError):
                return False
            self._leases[run_id] = lock
        return True

    def _release(self, run_id: str) -> None:
        if lock := self._leases.pop(run_id, None):
            lock.release()
            if (result := self._store.result(run_id)) and result.status in FINAL:
                with suppress(OSError):
                    Path(lock.lock_file).unlink()
