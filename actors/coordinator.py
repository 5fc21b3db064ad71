"""The coordinator runs many pipelines at once, and hands each node to its role's pool."""

import asyncio
from dataclasses import dataclass, field
from typing import cast

import ray

from playproof.actors.pool import Pool, Remote, spawn
from playproof.actors.workers import RoleWorker
from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.errors import BadInput
from playproof.contracts.run import RunResult, RunState
from playproof.contracts.source import Source
from playproof.contracts.trace import Event
from playproof.contracts.verdict import Level, Proof, Verdict
from playproof.studio.home import Home
from playproof.studio.models.line import Line
from playproof.studio.models.model import Endpoint
from playproof.studio.pipeline import see_through
from playproof.studio.roles.role import Answer, Output, Role, Task
from playproof.studio.run import Run


class PoolCrew:
    def __init__(self, pools: dict[str, Pool]) -> None:
        self._pools = pools

    async def ready(self) -> None:
        await self._pools["gate"].call("warm")

    async def perform(self, role: Role[Output], task: Task, line: Line) -> Answer[Output]:
        if role.pool not in self._pools:
            self._pools[role.pool] = Pool([spawn(RoleWorker, role.pool) for _ in self._pools["logic"].actors])
        return cast(Answer[Output], await self._pools[role.pool].call("perform", role, task, line))

    async def build(self, request: BuildRequest) -> BuildResult:
        return cast(BuildResult, await self._pools["build"].call("build", request))

    async def check(self, source: Source, build: BuildResult, estimate: bool) -> Proof:
        return cast(Proof, await self._pools["gate"].call("check", source, build, estimate))

    async def tune(self, source: Source, verdict: Verdict, level: Level | None) -> Source | None:
        return cast(Source | None, await self._pools["gate"].call("tune", source, verdict, level))


@dataclass
class _Run:
    task: asyncio.Task[RunResult] = field(init=False)
    events: list[Event] = field(default_factory=list)
    news: asyncio.Event = field(default_factory=asyncio.Event)

    def tell(self, event: Event) -> None:
        self.events.append(event)
        self.news.set()


class Coordinator:
    def __init__(self, actor_names: dict[str, list[str]], max_running: int, max_queued: int) -> None:
        # Names, unlike handles, are still good when Ray restarts this actor.
        pools = {pool: Pool([ray.get_actor(name) for name in names]) for pool, names in actor_names.items()}
        self._crew = PoolCrew(pools)
        self._home = cast(Home, Remote(pools["home"]))
        self._slots = asyncio.Semaphore(max_running)
        self._room = max_running + max_queued
        self._runs: dict[str, _Run] = {}

    async def start(self, state: RunState, endpoint: Endpoint) -> None:
        self._require_room()
        await self._home.begin(state)
        self._launch(state, endpoint)

    async def resume(self, run_id: str, endpoint: Endpoint) -> RunResult | None:
        """Returns the result at once if the run is already over."""
        self._require_room()
        found = await self._home.reopen(run_id)
        if isinstance(found, RunResult):
            return found
        self._launch(found, endpoint)
        return None

    async def follow(self, run_id: str, seen: int) -> tuple[list[Event], RunResult | None]:
        """Waits for events after the first `seen`. The last answer carries the result."""
        run = self._runs[run_id]
        if len(run.events) == seen and not run.task.done():
            run.news.clear()
            await run.news.wait()
        if not run.task.done():
            return run.events[seen:], None
        self._runs.pop(run_id, None)
        return run.events[seen:], run.task.result()

    async def cancel(self, run_id: str) -> None:
        if run := self._runs.pop(run_id, None):
            run.task.cancel()
            await asyncio.wait([run.task])

    async def check(self, source: Source) -> tuple[BuildResult, Proof]:
        build = await self._crew.build(BuildRequest(source=source))
        return build, await self._crew.check(source, build, estimate=True)

    def _require_room(self) -> None:
        if len(self._runs) >= self._room:
            raise BadInput("queue_full", f"The queue is full, with {self._room} runs: try again when some finish.")

    def _launch(self, state: RunState, endpoint: Endpoint) -> None:
        run = self._runs[state.run_id] = _Run()
        run.task = asyncio.create_task(see_through(Run(state, endpoint, self._crew, self._home, run.tell), self._slots))
        run.task.add_done_callback(lambda _: run.news.set())
