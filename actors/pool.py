"""A pool of like actors. A call goes to the least busy one, and is sent again if that actor dies."""

import asyncio
from contextlib import suppress
from itertools import count
from typing import Any, cast

import ray
from ray.actor import ActorHandle
from ray.exceptions import RayActorError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from playproof.contracts.errors import Blocked

TRIES = 4


def spawn(kind: type, *arguments: object, **options: Any) -> ActorHandle[Any]:
    """On the caller's own node, which is the home's, unless the options name another."""
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    # Actors wait on models, browsers and files, so they reserve no CPU.
    usual = {"num_cpus": 0, "max_restarts": -1, "scheduling_strategy": here}
    actor: Any = ray.remote(kind)
    return cast(ActorHandle[Any], actor.options(**usual | options).remote(*arguments))


def actor_name(prefix: str, pool: str, index: int) -> str:
    return f"{prefix}-{pool}-{index}"


def named_pool(prefix: str, pool: str) -> "Pool | None":
    """Names, unlike handles, are still good when Ray restarts whoever held them."""
    actors = []
    with suppress(ValueError):
        for index in count():
            actors.append(ray.get_actor(actor_name(prefix, pool, index)))
    return Pool(actors) if actors else None


async def answer(actor: ActorHandle[Any], method: str, *arguments: object) -> Any:
    reference = getattr(actor, method).remote(*arguments)
    try:
        return await reference
    except RayTaskError as error:
        raise error.cause from None
    except asyncio.CancelledError:
        ray.cancel(reference)
        raise


async def died(error: Exception, method: str, attempt: int) -> None:
    """Waits while Ray restarts the actor, or after the last try, gives up."""
    if attempt + 1 >= TRIES:
        cause = str(error).strip().splitlines()[-1][:200]
        raise Blocked("actor_died", f"A worker died {TRIES} times in a row during {method}: {cause}") from None
    await asyncio.sleep(2**attempt)


class Pool:
    def __init__(self, actors: list[ActorHandle[Any]]) -> None:
        self.actors = actors
        self._busy = [0] * len(actors)

    async def call(self, method: str, *arguments: object) -> Any:
        for attempt in range(TRIES):
            index = self._busy.index(min(self._busy))
            self._busy[index] += 1
            try:
                return await answer(self.actors[index], method, *arguments)
            except RayActorError as error:
                await died(error, method, attempt)
            finally:
                self._busy[index] -= 1
        return None


class Remote:
    """Stands in for the object that a pool's actors hold: each of its methods becomes a call."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def __getattr__(self, method: str) -> Any:
        if method.startswith("_"):
            raise AttributeError(method)
        return lambda *arguments: self._pool.call(method, *arguments)
