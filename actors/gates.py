"""The browsers. One is always warm; under load there are more, on every node, and single requests go first."""

import asyncio
import heapq
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import ray
from ray.actor import ActorHandle
from ray.exceptions import ActorUnschedulableError, RayActorError, RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from playproof.actors.pool import TRIES, answer, died, spawn
from playproof.actors.workers import GateWorker

_BYTES_EACH = 10**9
_BACKLOG = 5
_SURVEY_SECONDS = 5
_IDLE_SECONDS = 60


@dataclass(frozen=True)
class GateSettings:
    browser: str | None
    per_node: int | None


@dataclass(eq=False)
class _Gate:
    actor: ActorHandle[Any]
    node: str


def room(node: dict[str, Any], per_node: int | None) -> int:
    """A check keeps one core busy."""
    cores, memory = (int(node["Resources"].get(name, 0)) for name in ("CPU", "memory"))
    return 0 if not (cores and node["Alive"]) else per_node or max(1, min(cores, memory // _BYTES_EACH))


class Gates:
    def __init__(self, first: ActorHandle[Any], settings: GateSettings) -> None:
        self._first, self._settings = _Gate(first, ray.get_runtime_context().get_node_id()), settings
        self._all, self._free = [self._first], [self._first]
        self._waiting: list[tuple[bool, int, asyncio.Future[_Gate]]] = []
        self._tickets: Iterator[int] = count()
        self._chores: set[asyncio.Task[None]] = set()
        self._surveyed = self._used = -float("inf")
        self._unfit: dict[str, str] = {}
        self._tried: dict[str, float] = {}

    async def ready(self) -> None:
        for attempt in range(TRIES):
            try:
                await answer(self._first.actor, "warm")
                return
            except RayActorError as error:
                await died(error, "warm", attempt)

    async def call(self, gives_way: bool, method: str, *arguments: object) -> Any:
        for attempt in count():
            gate = await self._borrow(gives_way)
            try:
                return await answer(gate.actor, method, *arguments)
            except (RayActorError, ActorUnschedulableError) as error:
                # Its node may be gone, and the others there must not each use up one of the tries.
                self._dismiss([each for each in self._all if each.node == gate.node and gate is not self._first])
                await died(error, method, attempt)
            finally:
                self._give_back(gate)
        return None

    async def _borrow(self, gives_way: bool) -> _Gate:
        if self._free:
            return self._free.pop(0)
        heapq.heappush(self._waiting, (gives_way, next(self._tickets), turn := asyncio.Future[_Gate]()))
        if len(self._waiting) > _BACKLOG:
            self.widen()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._give_back(turn.result())
            raise

    def _give_back(self, gate: _Gate) -> None:
        self._used = time.monotonic()
        while gate in self._all and self._waiting:
            if not (turn := heapq.heappop(self._waiting)[2]).done():
                return turn.set_result(gate)
        self._free += [gate] * (gate in self._all)
        return None

    def widen(self) -> None:
        """Fills each node, also one that has joined or come back since the last time."""
        if time.monotonic() < self._surveyed + _SURVEY_SECONDS:
            return
        self._surveyed = time.monotonic()
        for node in ray.nodes():  # type: ignore[no-untyped-call]
            if (here := node["NodeID"]) in self._unfit and self._surveyed > self._tried[here] + _IDLE_SECONDS:
                del self._unfit[here]  # it may have been mended
            for _ in range(room(node, self._settings.per_node) - sum(each.node == here for each in self._all)):
                if here not in self._unfit:
                    place = NodeAffinitySchedulingStrategy(here, soft=False)
                    own = self._settings.browser, True  # these would fill the cores, so they give way to all else
                    self._all.append(_Gate(spawn(GateWorker, *own, scheduling_strategy=place, max_restarts=0), here))
                    self._chores.add(task := asyncio.create_task(self._employ(self._all[-1])))
                    task.add_done_callback(self._chores.discard)

    def unfit(self) -> dict[str, str]:
        """The nodes that are left out, each with the reason."""
        return self._unfit

    async def _employ(self, gate: _Gate) -> None:
        """It gets work once its browser is up, and goes when there has been none for a while."""
        try:
            if await answer(gate.actor, "code") != await answer(self._first.actor, "code"):
                raise RuntimeError("It has another version of Playproof.")
            await answer(gate.actor, "warm")
        except Exception as error:
            if gate in self._all and gate.node != self._first.node:
                self._unfit[gate.node] = " ".join(str(error).split())[-300:]
                self._tried[gate.node] = time.monotonic()
            return self._dismiss([gate])
        self._give_back(gate)
        while gate in self._all and (gate not in self._free or time.monotonic() < self._used + _IDLE_SECONDS):
            await asyncio.sleep(_SURVEY_SECONDS)
        await self._close(gate)
        return None

    def _dismiss(self, gates: list[_Gate]) -> None:
        self._all = [each for each in self._all if each not in gates or each is self._first]
        self._free = [each for each in self._free if each in self._all]

    async def _close(self, gate: _Gate) -> None:
        """A browser that is asked to close removes its own profile. Ray ends an actor that nobody holds."""
        self._dismiss([gate])
        with suppress(RayError):
            await answer(gate.actor, "close")

    async def close(self) -> None:
        await asyncio.gather(*map(self._close, self._all))
