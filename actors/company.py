"""All the actors of one Studio, and the blocking calls that its owner makes to them."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import ray
from ray.exceptions import RayActorError, RayError, RayTaskError

from playproof.actors.pool import Pool, spawn
from playproof.actors.workers import BuildWorker, GateWorker, RoleWorker
from playproof.contracts.build import BuildResult
from playproof.contracts.errors import Blocked, PlayproofError
from playproof.contracts.run import RunResult, RunState
from playproof.contracts.source import Source
from playproof.contracts.trace import Event
from playproof.contracts.verdict import Proof
from playproof.studio.models.model import Endpoint
from playproof.studio.settings import Settings

# Every run needs these. The coordinator starts the others on first use.
ROLE_POOLS = ("classify", "design", "logic", "config", "asset")
_GOODBYE_SECONDS = 3


class Company:
    def __init__(self, settings: Settings) -> None:
        self.pools: dict[str, Pool] = {}
        names: dict[str, list[str]] = {}
        prefix = f"playproof-{secrets.token_hex(4)}"

        def pool(name: str, size: int, kind: type, *arguments: object, **options: Any) -> None:
            names[name] = [f"{prefix}-{name}-{index}" for index in range(size)]
            self.pools[name] = Pool([spawn(kind, *arguments, name=each, **options) for each in names[name]])

        pool("gate", settings.gate_actors, GateWorker, settings.browser)
        for gate in self.pools["gate"].actors:
            gate.prepare.remote()
        for role in ROLE_POOLS:
            pool(role, settings.role_actors, RoleWorker, role)
        pool("build", 1, BuildWorker)

        # These are imported last, while the workers above are starting.
        from playproof.actors.coordinator import Coordinator
        from playproof.studio.home import Home

        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        pool("home", 1, Home, settings.home, settings.skills_folder, label_selector=here)
        self.coordinator = spawn(Coordinator, names, settings.max_running, settings.max_queued)

    def make(self, state: RunState, endpoint: Endpoint, tell: Callable[[Event], None]) -> RunResult:
        return self._see_through(state.run_id, lambda: self._call("start", state, endpoint), tell)

    def resume(self, run_id: str, endpoint: Endpoint, tell: Callable[[Event], None]) -> RunResult:
        return self._see_through(run_id, lambda: self._call("resume", run_id, endpoint), tell)

    def check(self, source: Source) -> tuple[BuildResult, Proof]:
        return cast(tuple[BuildResult, Proof], self._call("check", source))

    def close(self) -> None:
        with suppress(RayError):  # a browser that is asked to close removes its own profile
            ray.get([gate.close.remote() for gate in self.pools["gate"].actors], timeout=_GOODBYE_SECONDS)
        for actor in [self.coordinator, *(actor for pool in self.pools.values() for actor in pool.actors)]:
            ray.kill(actor)

    def _see_through(
        self, run_id: str, begin: Callable[[], RunResult | None], tell: Callable[[Event], None]
    ) -> RunResult:
        try:
            result, seen = begin(), 0
            while result is None:
                events, result = self._call("follow", run_id, seen)
                seen += len(events)
                for event in events:
                    tell(event)
        except PlayproofError:
            raise
        except BaseException:  # Ctrl-C, or the listener's own error
            with suppress(RayError):
                ray.get(self.coordinator.cancel.remote(run_id), timeout=_GOODBYE_SECONDS)
            raise
        return result

    def _call(self, method: str, *arguments: object) -> Any:
        try:
            return ray.get(getattr(self.coordinator, method).remote(*arguments))
        except RayTaskError as error:
            raise error.cause from None
        except RayActorError:
            raise Blocked(
                "actor_died", "The coordinator died: `playproof resume` goes on from the last step."
            ) from None
