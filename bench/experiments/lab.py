"""The batches of one home. `Studio` and the service are both fronts for this."""

from collections.abc import Callable
from typing import Any

from playproof.actors.office import Office
from playproof.bench.experiments import briefs, matrix
from playproof.bench.experiments.analysis import Capacity
from playproof.bench.experiments.files import Files
from playproof.contracts.batch import BatchInfo, BatchOrder
from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.run import RunResult
from playproof.contracts.summary import Summary
from playproof.studio.batches import Batches, Terms
from playproof.studio.settings import Settings
from playproof.studio.store import SERVICE


class Lab:
    def __init__(self, office: Office, settings: Callable[[dict[str, Any]], Settings]) -> None:
        """`settings` gives them as they are now, with some changes, so that a key which has been mended is used."""
        self._office, self._settings = office, settings
        self._changes: dict[str, dict[str, Any]] = {}

    @property
    def _batches(self) -> Batches:
        return self._office.store.batches

    def order(self, order: BatchOrder, changes: dict[str, Any]) -> BatchInfo:
        """Stores the batch. It starts when someone calls `ensure`."""
        rows = briefs.from_file(briefs.SUITE) if order.briefs == "suite" else briefs.from_list(order.briefs)
        manifest, plan, budget = matrix.planned(order, rows, self._settings(changes), self._office.store)
        terms = Terms(repeats=order.repeats, pilot=order.pilot, max_cost=budget)
        if self._office.store.is_at_work(manifest.batch_id):
            before = self.info(manifest.batch_id)
            if terms.wanted(manifest) < before.total:
                cure = "wait for it or cancel it, since a smaller order would cut it short"
                raise BadInput("run_in_progress", f"{before.batch_id} is running with {before.total:,} runs: {cure}.")
        self._changes[manifest.batch_id] = changes
        return self.info(self._batches.accept(manifest, plan, rows, terms, self._office.owner == SERVICE))

    def resume(self, batch_id: str, max_cost: float | None) -> BatchInfo:
        before = self.info(batch_id)
        terms = Terms(repeats=before.repeats, pilot=before.pilot, max_cost=max_cost or before.max_cost)
        self._batches.set_going(batch_id, terms, self._office.owner == SERVICE)
        return self.info(batch_id)

    def ensure(self, batch_id: str) -> dict[str, str]:
        """Has it run here, unless it has stopped or is running elsewhere. Gives the nodes that were left out."""
        if not self._batches.is_running(batch_id):
            return {}
        return self._office.ensure_batch(batch_id, self._settings(self._changes.get(batch_id, {})))

    def leave(self, batch_id: str) -> None:
        self._office.leave_batch(batch_id)

    def cancel(self, batch_id: str) -> BatchInfo:
        """If another process is running it, that begins no more runs, and lets those in progress end."""
        self.leave(batch_id)
        self._batches.stop(batch_id, "cancelled", Blocked("cancelled", "It was cancelled."))
        return self.info(batch_id)

    def info(self, batch_id: str) -> BatchInfo:
        return self._batches.info(batch_id)

    def all(self, limit: int = -1, offset: int = 0) -> list[BatchInfo]:
        return self._batches.all(limit, offset)

    def runs(self, batch_id: str, limit: int = -1, offset: int = 0) -> list[RunResult]:
        return [result or self._office.result(run) for run, result in self._batches.results(batch_id, limit, offset)]

    def files(self, batch_id: str) -> Files:
        settings = self._office.settings
        capacity = Capacity(settings.max_running, settings.concurrency, self._office.browsers())
        return Files(self._office.store, self.info(batch_id), capacity)

    def summary(self, batch_id: str) -> Summary:
        return self.files(batch_id).summary

    def delete(self, batch_id: str) -> None:
        self._office.store.delete_batch(batch_id)
