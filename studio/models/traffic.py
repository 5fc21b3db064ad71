"""How many requests may be on their way to one provider. The limit falls with trouble, and creeps back up."""

import asyncio
import math
import time
from collections.abc import Hashable
from contextlib import nullcontext, suppress


class Lane:
    def __init__(self) -> None:
        self._limit = math.inf
        self._not_before = 0.0
        self._inside: set[Hashable] = set()
        self._queue = asyncio.Lock()  # first come, first served
        self._batches = asyncio.Lock()  # so that a single request never has more than one of theirs ahead of it
        self._moved = asyncio.Event()

    async def enter(self, ticket: Hashable, most: int, gives_way: bool = False) -> None:
        async with self._batches if gives_way else nullcontext(), self._queue:
            while (pause := self._not_before - time.monotonic()) > 0 or len(self._inside) + 1 > min(self._limit, most):
                self._moved.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._moved.wait(), pause if pause > 0 else None)
            self._inside.add(ticket)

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
        self._moved.set()
