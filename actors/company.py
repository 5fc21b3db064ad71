"""All the actors of one Studio or service, and the blocking calls that its owner makes to them."""

import secrets
import threading
import time
from contextlib import suppress
from typing import Any

import ray
from ray.exceptions import GetTimeoutError, RayActorError, RayError, RayTaskError

from playproof.actors.gates import GateSettings, room
from playproof.actors.pool import TRIES, Pool, actor_name, spawn
from playproof.actors.workers import BuildWorker, GateWorker, RoleWorker
from playproof.contracts.errors import Blocked
from playproof.contracts.run import COMPOSER
from playproof.studio.settings import Settings

# Every new game needs these, or the composer's one. The coordinator starts the others on first use.
ROLE_POOLS = ("classify", "design", "logic", "config", "asset")
GOODBYE_SECONDS = 3


class Company:
    def __init__(self, settings: Settings, is_service: bool, model: str | None) -> None:
        self.pools: dict[str, Pool] = {}
        self._hiring = threading.Lock()
        self._prefix, self._role_actors = f"playproof-{secrets.token_hex(4)}", settings.role_actors
        self._pool("gate", 1, GateWorker, settings.browser, is_service)
        self.pools["gate"].actors[0].prepare.remote()
        self.hire_for(model)
        self._pool("build", settings.role_actors, BuildWorker)

        # These are imported last, while the workers above are starting.
        from playproof.actors.coordinator import Coordinator
        from playproof.studio.home import Home

        self._pool("home", 1, Home, settings.home, settings.skills_folder, settings.otlp_endpoint, settings.mcp_servers)
        gates = GateSettings(settings.browser, settings.gate_actors)
        self.coordinator: Any = spawn(Coordinator, self._prefix, settings.max_running, settings.role_actors, gates)

    def hire_for(self, model: str | None) -> None:
        """Starts, all at once, the pools that a game by this model needs."""
        for name in [] if model is None else [COMPOSER] if model == COMPOSER else ROLE_POOLS:
            self.hire(name)

    def hire(self, name: str) -> None:
        with self._hiring:
            if name not in self.pools:
                self._pool(name, self._role_actors, RoleWorker, name)

    def _pool(self, name: str, size: int, kind: type, *arguments: object) -> None:
        names = (actor_name(self._prefix, name, index) for index in range(size))
        self.pools[name] = Pool([spawn(kind, *arguments, name=each) for each in names])

    def call(self, method: str, *arguments: object, timeout: float | None = None) -> Any:
        """A method of the coordinator, which Ray restarts if it dies. After `timeout` it goes on unwatched."""
        for attempt in range(TRIES):
            try:
                return ray.get(getattr(self.coordinator, method).remote(*arguments), timeout=timeout)
            except GetTimeoutError:
                return None
            except RayTaskError as error:
                raise error.cause from None
            except RayActorError:
                time.sleep(2**attempt)
        raise Blocked("actor_died", "The coordinator keeps dying: `playproof resume` goes on from the last step.")

    def browsers(self, per_node: int | None) -> float:
        """How many checks the cluster can do at full speed at once."""
        nodes = ray.nodes()  # type: ignore[no-untyped-call]
        return max(1.0, sum(min(room(node, per_node), node["Resources"].get("CPU", 0)) for node in nodes))

    def close(self) -> None:
        with suppress(RayError):  # a browser that is asked to close removes its own profile
            actors = [self.coordinator, *self.pools["home"].actors]
            ray.get([actor.close.remote() for actor in actors], timeout=GOODBYE_SECONDS)
        for actor in [self.coordinator, *(actor for pool in self.pools.values() for actor in pool.actors)]:
            ray.kill(actor)
