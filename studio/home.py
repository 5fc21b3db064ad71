"""Everything that a run reads from or writes to PLAYPROOF_HOME. It runs on the home's own machine."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.library import Version
from playproof.contracts.run import FINAL, RunState
from playproof.contracts.source import Source
from playproof.contracts.storage import StoredSource
from playproof.contracts.trace import Call, Event, Reply
from playproof.contracts.verdict import Finding, Proof
from playproof.runtime.recipe import Recipe
from playproof.studio.accounts import result_of, rows_of
from playproof.studio.cookbook import Cookbook
from playproof.studio.dump import write_dump
from playproof.studio.journal import Journal
from playproof.studio.ledger import Ledger
from playproof.studio.models.line import Booking
from playproof.studio.models.replay import load_tape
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
    def __init__(self, path: Path, skills_folder: Path, otlp_endpoint: str | None = None) -> None:
        self._path, self._store, self._ledger = path, Store(path), Ledger(path)
        self._skills, self._cookbook = Skills(skills_folder), Cookbook(skills_folder)
        self._journal, self._tracing = Journal(self._store), otlp_endpoint and Tracing(otlp_endpoint)
        self._leases: dict[str, BaseFileLock] = {}

    async def take(self, run_id: str) -> RunState | None:
        """The state to go on from, unless the run has stopped or another process has it."""
        if not self._lease(run_id):
            return None
        if self._store.result(run_id):
            self._release(run_id)
            return None
        return self._store.state(run_id)

    async def requeue(self, run_id: str, owner: str, room: int) -> None:
        if not self._lease(run_id):
            raise BadInput("run_in_progress", f'The run "{run_id}" is being worked on by another process.')
        try:
            if (state := self._store.state(run_id)).status not in FINAL:
                self._store.requeue(state, owner, room)
        finally:
            self._release(run_id)

    async def checkpoint(self, state: RunState) -> None:
        self._lease(state.run_id)  # lost, if this actor has been restarted
        self._store.checkpoint(state)

    async def tell(self, events: list[Event]) -> None:
        self._store.tell(events)

    async def reserve(self, booking: Booking) -> Reply | int:
        return await self._journal.reserve(booking)

    async def record(self, call: Call, pause: float | None) -> None:
        self._journal.record(call, pause)

    async def replayed(self, recording: str, run_id: str, role: str) -> Reply:
        return load_tape(recording, self._store).reply(role, self._store.calls(run_id))

    async def own_recipes(self) -> list[Recipe]:
        with _mendable():
            return self._cookbook.recipes()

    async def skills_for(self, findings: list[tuple[str, Finding]]) -> list[Skill]:
        with _mendable():
            return self._skills.matching(findings)

    async def keep_source(self, game_id: str, source: Source, status: Literal["draft", "orphan"]) -> None:
        stored = StoredSource(game_id=game_id, source_hash=source.hash, status=status, source=source)
        self._store.library.keep_source(stored)

    async def finish(self, state: RunState, build: BuildResult | None, proof: Proof | None) -> None:
        if self._store.result(state.run_id):
            return  # this call is a retry
        self._journal.close(state.run_id)
        calls, dump, made = self._store.calls(state.run_id), None, None
        if state.status == "failed":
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
        self._store.finish(state, result, made, last)
        self._release(state.run_id)
        if self._tracing:
            self._tracing.send(state, result)
        with suppress(Exception):  # the next query folds them in instead, and reports any trouble
            await asyncio.to_thread(self._ledger.tidy)

    async def close(self) -> None:
        if self._tracing:
            await asyncio.to_thread(self._tracing.flush)

    def _lease(self, run_id: str) -> bool:
        """A file lock, which the system releases if this process dies."""
        if run_id not in self._leases:
            (self._path / "leases").mkdir(exist_ok=True)
            lock = FileLock(self._path / "leases" / run_id, thread_local=False)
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
