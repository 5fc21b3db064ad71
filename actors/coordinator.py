"""The coordinator runs many pipelines at once, and hands each node to its role's pool."""

import asyncio
from contextlib import nullcontext
from dataclasses import dataclass
from typing import cast

from playproof.actors.feeder import Feeder
from playproof.actors.gates import Gates, GateSettings
from playproof.actors.pool import Pool, Remote, named_pool, spawn
from playproof.actors.workers import RoleWorker
from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.errors import BadInput
from playproof.contracts.run import COMPOSER, RunState
from playproof.contracts.source import Source
from playproof.contracts.verdict import Level, Proof, Verdict
from playproof.studio.home import Home
from playproof.studio.models.line import Line
from playproof.studio.models.model import Endpoint
from playproof.studio.pipeline import see_through
from playproof.studio.roles.role import Answer, Output, Role, Task
from playproof.studio.run import Run

_WORTH_MORE_BROWSERS = 8


class Pools:
    def __init__(self, prefix: str, role_actors: int, gates: GateSettings) -> None:
        self._prefix, self._role_actors = prefix, role_actors
        self._pools: dict[str, Pool] = {}
        self.gates = Gates(self.named("gate").actors[0], gates)

    def named(self, name: str) -> Pool:
        if name not in self._pools:
            hired = named_pool(self._prefix, name)
            self._pools[name] = hired or Pool([spawn(RoleWorker, name) for _ in range(self._role_actors)])
        return self._pools[name]


@dataclass(frozen=True)
class PoolCrew:
    pools: Pools
    gives_way: bool = False

    async def ready(self) -> None:
        await self.pools.gates.ready()

    async def perform(self, role: Role[Output], task: Task, line: Line) -> Answer[Output]:
        pool = self.pools.named(COMPOSER if line.model == COMPOSER else role.pool)
        return cast(Answer[Output], await pool.call("perform", role, task, line))

    async def build(self, request: BuildRequest) -> BuildResult:
        return cast(BuildResult, await self.pools.named("build").call("build", request))

    async def check(self, source: Source, build: BuildResult, estimate: bool, anew: bool = False) -> Proof:
        return cast(Proof, await self.pools.gates.call(self.gives_way, "check", source, build, estimate, anew))

    async def tune(self, source: Source, verdict: Verdict, level: Level | None) -> Source | None:
        return cast(Source | None, await self.pools.gates.call(self.gives_way, "tune", source, verdict, level))

    async def see_through(self, run_id: str, endpoint: Endpoint) -> None:
        home, task = cast(Home, Remote(self.pools.named("home"))), asyncio.current_task()
        if state := await home.take_build(run_id):
            await see_through(Run(state, endpoint, self, home), nullcontext())  # in its turn's slot
        if task and task.cancelling():
            raise asyncio.CancelledError


class Coordinator:
    """The queue is in the store, so this keeps nothing that a restart would lose."""

    def __init__(self, prefix: str, max_running: int, role_actors: int, gates: GateSettings) -> None:
        self._pools = Pools(prefix, role_actors, gates)
        self._crew, self._home = PoolCrew(self._pools), cast(Home, Remote(self._pools.named("home")))
        # Batches share slots of their own, so a single request never waits for one of theirs.
        self._slots, self._batch_slots = asyncio.Semaphore(max_running), asyncio.Semaphore(max_running)
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._batches: dict[str, asyncio.Task[None]] = {}
        self._taking = asyncio.Lock()

    async def ensure(self, run_ids: list[str], endpoint: Endpoint) -> None:
        """Starts each run that has not stopped and that nobody is working on."""
        for run_id in run_ids:
            async with self._taking:
                if (task := self._runs.get(run_id)) and task.done():
                    del self._runs[run_id]
                    task.result()  # it could not even record how it ended
                if run_id not in self._runs and (state := await self._home.take(run_id)):
                    self._runs[run_id] = asyncio.create_task(self._see(Run(state, endpoint, self._crew, self._home)))
                    await asyncio.sleep(0)  # once it has begun, it records even a cancellation

    async def _see(self, run: Run) -> None:
        await see_through(run, self._slots)
        del self._runs[run.state.run_id]

    async def requeue(self, run_id: str, owner: str, room: int) -> None:
        async with self._taking:
            if task := self._runs.get(run_id):
                await asyncio.wait([task], timeout=0.2)  # its result is out a moment before it ends
                if not task.done():
                    raise BadInput("run_in_progress", f'The run "{run_id}" is being worked on.')
            await self._home.requeue(run_id, owner, room)

    async def cancel(self, run_id: str, endpoint: Endpoint) -> None:
        await self.ensure([run_id], endpoint)
        if task := self._runs.get(run_id):
            task.cancel()
            await asyncio.wait([task])

    async def check(self, source: Source) -> tuple[BuildResult, Proof]:
        build = await self._crew.build(BuildRequest(source=source))
        return build, await self._crew.check(source, build, estimate=True, anew=True)

    async def ensure_batch(self, batch_id: str, endpoints: dict[str, Endpoint]) -> dict[str, str]:
        """Starts it, unless somebody is working on it. Gives the nodes that cannot run gates, with the reasons."""

        def begin(state: RunState) -> asyncio.Task[None]:
            assert state.request.batch
            run = Run(state, endpoints[state.request.batch.variant], PoolCrew(self._pools, True), self._home)
            self._runs[state.run_id] = task = asyncio.create_task(see_through(run, nullcontext()))
            if len(self._runs) > _WORTH_MORE_BROWSERS:  # they start while the first runs wait on their models
                self._pools.gates.widen()
            task.add_done_callback(lambda _: self._runs.pop(state.run_id, None))
            return task

        async with self._taking:
            if batch_id not in self._batches and await self._home.take_batch(batch_id):
                feeding = asyncio.create_task(Feeder(batch_id, self._home, self._batch_slots, begin).feed())
                feeding.add_done_callback(lambda _: self._batches.pop(batch_id))
                self._batches[batch_id] = feeding
                await asyncio.sleep(0)
        return self._pools.gates.unfit()

    async def cancel_batches(self, batch_id: str | None) -> None:
        """One, or all that are being worked on here."""
        if tasks := [task for name, task in self._batches.items() if batch_id in (name, None)]:
            for task in tasks:
                if not task.cancelling():
                    task.cancel()
            await asyncio.wait(tasks)

    async def close(self) -> None:
        await self._pools.gates.close()
