"""Everything that a run reads from or writes to PLAYPROOF_HOME. It runs on the home's own machine."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.run import FINAL, RunResult, RunState
from playproof.contracts.source import Source
from playproof.contracts.storage import StoredSource
from playproof.contracts.trace import Call, Reply, Span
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
from playproof.studio.store import Store, Version


@contextmanager
def _mendable() -> Iterator[None]:
    """A damaged file of the user's stops a run without ending it."""
    try:
        yield
    except BadInput as error:
        raise Blocked(error.code, error.message) from None


class Home:
    def __init__(self, path: Path, skills_folder: Path) -> None:
        self._path, self._store, self._ledger = path, Store(path), Ledger(path)
        self._journal, self._skills, self._cookbook = (
            Journal(self._store),
            Skills(skills_folder),
            Cookbook(skills_folder),
        )
        self._leases: dict[str, BaseFileLock] = {}

    async def begin(self, state: RunState) -> None:
        self._lease(state.run_id)
        self._store.checkpoint(state)

    async def reopen(self, run_id: str) -> RunState | RunResult:
        """The state to go on from, or the result if the run is over."""
        self._store.state(run_id)
        self._lease(run_id)
        state = self._store.state(run_id)  # again, since its last holder may have just let go
        if state.status in FINAL and (result := self._store.result(run_id)):
            self._release(run_id)
            return result
        return state

    async def checkpoint(self, state: RunState) -> None:
        self._store.checkpoint(state)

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
        self._store.keep_source(StoredSource(game_id=game_id, source_hash=source.hash, status=status, source=source))

    async def finish(
        self, state: RunState, spans: list[Span], build: BuildResult | None, proof: Proof | None
    ) -> RunResult:
        if (earlier := self._store.result(state.run_id)) and earlier.status in FINAL:
            return earlier  # this call is a retry
        self._journal.close(state.run_id)
        calls, dump, made = self._store.calls(state.run_id), None, None
        if state.status == "failed":
            dump = self._path / "dumps" / state.run_id
            write_dump(dump, state, calls, build)
        elif state.status == "succeeded":
            assert state.draft.source and build and proof
            made = Version(state.draft.source, build, proof)
        result = result_of(state, calls, dump)
        self._store.finish(state, result, made)
        self._release(state.run_id)
        try:
            self._ledger.spool(rows_of(state, result, spans, calls))
            await asyncio.to_thread(self._ledger.tidy)
        except Exception as error:  # a run outlives its tracing
            result.warnings.append(f"The ledger could not be written: {error}")
        return result

    def _lease(self, run_id: str) -> None:
        """A file lock, which the system releases if this process dies."""
        (self._path / "leases").mkdir(exist_ok=True)
        lock = FileLock(self._path / "leases" / run_id, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except (Timeout, RuntimeError):
            raise BadInput("run_in_progress", f'The run "{run_id}" is being worked on by another process.') from None
        self._leases[run_id] = lock

    def _release(self, run_id: str) -> None:
        if lock := self._leases.pop(run_id, None):
            lock.release()
            if (result := self._store.result(run_id)) and result.status in FINAL:
                with suppress(OSError):
                    Path(lock.lock_file).unlink()
