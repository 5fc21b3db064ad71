"""Feeds a batch's runs to the coordinator, no faster than they finish, so that its size costs no memory."""

import asyncio
from collections import Counter
from collections.abc import Callable

from playproof.contracts.errors import Blocked
from playproof.contracts.run import FINAL, RunState
from playproof.studio.home import Home
from playproof.studio.journal import BATCH_BUDGET

# No other run would fare better after one of these.
_PAUSES = {BATCH_BUDGET, "bad_key", "no_money", "unknown_model", "no_server", "not_an_api", "no_browser", "no_sandbox"}
_PAUSES |= {"bad_skill", "bad_recipe"}
BLOCKED_IN_A_ROW = 5
_PASSES = 2


class Feeder:
    def __init__(
        self, batch_id: str, home: Home, slots: asyncio.Semaphore, begin: Callable[[RunState], asyncio.Task[None]]
    ) -> None:
        self._id, self._home, self._slots, self._begin = batch_id, home, slots, begin
        self._running: set[asyncio.Task[None]] = set()
        self._streaks: Counter[str] = Counter()
        self._pause: Blocked | None = None
        self._left_over: Blocked | None = None
        self._run_budget = 0.0

    async def feed(self) -> None:
        """A run that is blocked by passing trouble gets one more try at the end."""
        try:
            for _ in range(_PASSES):
                self._left_over = None
                await self._pass()
                if self._pause or not self._left_over:
                    break
        except asyncio.CancelledError:
            await self._abandon()
            await self._home.leave_batch(self._id, "cancelled", Blocked("cancelled", "It was cancelled."))
            return
        except Exception as error:
            await self._abandon()
            self._pause = Blocked("internal_error", f"Playproof failed: {type(error).__name__}: {error}")
        await self._home.leave_batch(self._id, "blocked", self._pause or self._left_over)

    async def _pass(self) -> None:
        after = -1
        while not self._pause:
            if self._running and len(self._running) + 1 > await self._home.affordable(self._id, self._run_budget):
                await self._any_ends()
                continue
            await self._slots.acquire()
            state = None
            try:
                state = None if self._pause else await self._home.next_trial(self._id, after)
            finally:
                if not state:
                    self._slots.release()
            if not state or not state.request.batch:
                break
            after, self._run_budget = state.request.batch.number, max(self._run_budget, state.request.max_cost)
            self._follow(state)
            await asyncio.sleep(0)  # once it has begun, it records even a cancellation
        while self._running:
            await self._any_ends()

    async def _any_ends(self) -> None:
        if self._running:
            await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)

    def _follow(self, state: RunState) -> None:
        is_retry = state.seconds > 0  # the same few, blocked again, must not hold up the rest

        def ended(task: asyncio.Task[None]) -> None:
            self._running.discard(task)
            self._slots.release()
            assert state.request.batch
            if error := None if task.cancelled() else task.exception():
                self._pause = Blocked("internal_error", f"A run could not be recorded: {error}")
            elif state.status in FINAL:
                self._streaks[state.request.batch.variant] = 0
            else:
                self._left_over = why = Blocked(state.error_code or "blocked", state.reason or "")
                self._streaks[state.request.batch.variant] += state.status == "blocked" and not is_retry
                if why.code in _PAUSES or max(self._streaks.values()) >= BLOCKED_IN_A_ROW:
                    self._pause = self._pause or why

        self._running.add(task := self._begin(state))
        task.add_done_callback(ended)

    async def _abandon(self) -> None:
        for task in self._running:
            task.cancel()
        while self._running:
            await self._any_ends()
