"""The batches of one home. `Studio` and the service are both fronts for this."""

from playproof.actors.office import Office
from playproof.bench.experiments import briefs, matrix
from playproof.bench.experiments.analysis import Capacity
from playproof.bench.experiments.files import Files
from playproof.contracts.batch import BatchInfo, BatchOrder
from playproof.contracts.errors import Blocked
from playproof.contracts.run import RunResult
from playproof.contracts.summary import Summary
from playproof.studio.batches import Batches, Terms
from playproof.studio.settings import Settings
from playproof.studio.store import SERVICE


class Lab:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._settings: dict[str, Settings] = {}
        """Those that each batch was ordered with here, for their keys."""

    @property
    def _batches(self) -> Batches:
        return self._office.store.batches

    def order(self, order: BatchOrder, settings: Settings) -> BatchInfo:
        """Stores the batch. It starts when someone calls `ensure`."""
        rows = briefs.from_file(briefs.SUITE) if order.briefs == "suite" else briefs.from_list(order.briefs)
        manifest, plan, budget = matrix.planned(order, rows, settings, self._office.store)
        terms = Terms(repeats=order.repeats, pilot=order.pilot, max_cost=budget)
        self._settings[manifest.batch_id] = settings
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
        return self._office.ensure_batch(batch_id, self._settings.get(batch_id, self._office.settings))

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
