"""How many requests may be on their way to one provider. The limit falls with trouble, and creeps back up."""

import asyncio
import heapq
import math
import time
from collections.abc import Hashable
from itertools import count


class Lane:
    def __init__(self) -> None:
        self._limit = math.inf
        self._not_before = 0.0
        self._inside: set[Hashable] = set()
        self._waiting: list[tuple[float, int, Hashable, int, asyncio.Future[None]]] = []
        self._arrivals = count()

    async def enter(self, ticket: Hashable, most: int, rank: float = 0) -> None:
        """The lowest rank goes first, and then whoever came first."""
        heapq.heappush(self._waiting, (rank, next(self._arrivals), ticket, most, turn := asyncio.Future[None]()))
        self._admit()
        await turn

    def _admit(self) -> None:
        while self._waiting and time.monotonic() >= self._not_before:
            _, _, ticket, most, turn = self._waiting[0]
            if not turn.done():
                if len(self._inside) + 1 > min(self._limit, most):
                    return
                self._inside.add(ticket)
                turn.set_result(None)
            heapq.heappop(self._waiting)
        if self._waiting:
            self._waiting[0][-1].get_loop().call_later(self._not_before - time.monotonic(), self._admit)

    def leave(self, ticket: Hashable, pause: float | None = None) -> None:
        """`pause` is given after trouble: the seconds for which nobody may ask."""
        if ticket not in self._inside:
            return
        if pause is None:
            self._limit += 1 / self._limit
        else:
            # Refusals come back first, so those still inside are about as many as the provider will take.
            self._limit = max(1, min(self._limit, len(self._inside) * 0.7))
            self._not_before = max(self._not_before, time.monotonic() + pause)
        self._inside.remove(ticket)
        self._admit()
