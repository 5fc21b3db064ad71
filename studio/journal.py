"""Every model call is booked here first, so that a run keeps to its budget and a provider is not flooded."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from playproof.contracts.errors import Blocked, OverBudget
from playproof.contracts.trace import Call, Reply
from playproof.studio.models.line import Booking
from playproof.studio.models.model import Quote
from playproof.studio.models.traffic import Lane
from playproof.studio.store import Budget, Store

# A call is sent with a lower output cap if the budget demands it, but not with one too low to be of use.
LEAST_OUTPUT_TOKENS = 1000
BATCH_BUDGET = "batch_budget"


@dataclass
class _Flight:
    lane: Lane
    landed: asyncio.Event = field(default_factory=asyncio.Event)


def _affordable(quote: Quote, budget: Budget) -> int:
    """The output tokens that the budget can still pay for; negative if it cannot pay for the input."""
    if quote.input_cost is None:
        # A provider may bill in its reply what no table could quote.
        return budget.tokens_left - quote.input_tokens if budget.usd_left > 0 else -1
    left = budget.usd_left - quote.input_cost
    return -1 if left < 0 else int(left / quote.output_rate) if quote.output_rate else quote.output_tokens


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lanes: defaultdict[str, Lane] = defaultdict(Lane)
        self._flights: dict[str, dict[str, _Flight]] = {}
        self._first_seen: dict[str, float] = {}

    def close(self, run_id: str) -> None:
        for key in list(self._flights.get(run_id, {})):
            self._land(run_id, key)
        self._flights.pop(run_id, None)
        self._first_seen.pop(run_id, None)
        self._lanes.pop(run_id, None)  # a model with no provider has a lane for each run

    async def reserve(self, booking: Booking) -> Reply | int:
        run_id, key, quote = booking.run_id, booking.key, booking.quote
        if recorded := self._store.reply(run_id, key):
            return recorded
        self._land(run_id, key)  # its actor died. What it reserved stays spent, since the provider may bill it
        flights = self._flights.setdefault(run_id, {})
        # Calls in flight hold far more than they will use, so there may be room once one lands.
        while True:
            cap = _affordable(quote, budget := self._store.budget(run_id))
            if not (awaited := (cap < quote.output_tokens and flights) or self._short_of_money(run_id, quote, cap)):
                break
            await next(iter(awaited.values())).landed.wait()
        if cap < min(quote.output_tokens, LEAST_OUTPUT_TOKENS):
            in_tokens = quote.input_cost is None and budget.usd_left > 0
            limit = f"{budget.tokens:,} tokens" if in_tokens else f"${budget.usd:g}"
            raise OverBudget("over_budget", f"The next model call could take the run past its budget of {limit}.")
        cap = min(cap, quote.output_tokens)
        row = self._store.hold(run_id, key, quote.input_tokens + cap, quote.cost(cap))
        # Single requests go first. Of a batch's runs the oldest does, so that they finish one by one, not all at once.
        rank = self._first_seen.setdefault(run_id, time.monotonic()) if booking.gives_way else 0
        flight = flights[key] = _Flight(self._lanes[booking.lane])
        try:
            await flight.lane.enter((run_id, key), booking.concurrency, rank)
        except asyncio.CancelledError:
            self._store.release(row)
            self._land(run_id, key)
            raise
        if flight.landed.is_set():  # the run ended while this waited
            flight.lane.leave((run_id, key))
        return cap

    def _short_of_money(self, run_id: str, quote: Quote, cap: int) -> dict[str, _Flight]:
        """If the run's batch cannot pay for the call yet, calls to wait for. Its budget never cuts a reply short."""
        batch = self._store.batches.money_left(run_id)
        if not batch or (quote.cost(min(cap, quote.output_tokens)) or 0) <= batch[2]:
            return {}
        for other, flights in self._flights.items():
            if flights and (theirs := self._store.batches.money_left(other)) and theirs[0] == batch[0]:
                return flights
        cure = "to go on, run it again with a higher --max-cost"
        raise Blocked(BATCH_BUDGET, f"The next model call could take the batch past its ${batch[1]:g}: {cure}.")

    def record(self, call: Call, pause: float | None) -> None:
        self._store.record(call)
        self._land(call.run_id, call.key, pause)

    def _land(self, run_id: str, key: str, pause: float | None = None) -> None:
        if flight := self._flights.get(run_id, {}).pop(key, None):
            flight.lane.leave((run_id, key), pause)
            flight.landed.set()
