"""What runs inside the pools' actors. Each imports what it needs as it starts, so that all start at once."""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

import ray

from playproof.contracts.errors import Blocked

if TYPE_CHECKING:
    from playproof.contracts.build import BuildRequest, BuildResult
    from playproof.contracts.source import Source
    from playproof.contracts.verdict import Level, Proof, Verdict
    from playproof.studio.models.line import Line
    from playproof.studio.roles.role import Answer, Role, Task


_NICENESS = 5
_PROOFS_KEPT = 16


class RoleWorker:
    def __init__(self, pool: str) -> None:
        import_module(f"playproof.studio.roles.{'design' if pool == 'composer' else pool}")
        self._at_work: dict[tuple[str, str, str], asyncio.Task[Answer[Any]]] = {}

    async def perform(self, role: Role[Any], task: Task, line: Line) -> Answer[Any]:
        """A restarted coordinator asks again for what is still on its way, which must not be paid for twice."""
        key = line.run_id, line.place, role.name
        if key not in self._at_work:
            self._at_work[key] = asyncio.create_task(role.run(task, line))
            self._at_work[key].add_done_callback(lambda _: self._at_work.pop(key))
        return await self._at_work[key]


class BuildWorker:
    def __init__(self) -> None:
        from playproof.studio.roles.build import Builder

        self._builder = Builder()

    async def build(self, request: BuildRequest) -> BuildResult:
        return self._builder.run(request)


class GateWorker:
    def __init__(self, browser: str | None, gives_way: bool) -> None:
        if gives_way and hasattr(os, "nice"):  # its browser would otherwise starve whatever answers requests
            os.nice(_NICENESS)
        from playproof.runtime.inspector import Inspector

        self._inspector = Inspector(browser)
        self._recent: dict[tuple[str, bool], Proof] = {}

    async def prepare(self) -> None:
        with suppress(Blocked):  # the first run to need the browser reports it
            await self._inspector.warm()

    async def warm(self) -> str:
        return await self._inspector.warm()

    async def code(self) -> str:
        from playproof.studio.pins import code

        return code()["runtime"]

    async def check(self, source: Source, build: BuildResult, estimate: bool, anew: bool) -> Proof:
        """The gates are deterministic, so a resumed or replayed run need not play a recent build again."""
        key = build.summary.build_input_hash, estimate
        if anew or key not in self._recent:
            self._recent[key] = await self._inspector.check(source, build, estimate)
            self._recent[key].machine = ray.get_runtime_context().get_node_id()[:8]
        self._recent[key] = self._recent.pop(key)
        if len(self._recent) > _PROOFS_KEPT:
            del self._recent[next(iter(self._recent))]
        return self._recent[key]

    async def tune(self, source: Source, verdict: Verdict, level: Level | None) -> Source | None:
        from playproof.runtime.tuner import tune

        return await tune(source, verdict, level, self._inspector)

    async def close(self) -> None:
        await self._inspector.close()
