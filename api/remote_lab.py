"""A service's batches, behind the methods of a local lab."""

import time
from dataclasses import dataclass
from typing import Any

from playproof.contracts.batch import BatchInfo, BatchOrder
from playproof.contracts.errors import Blocked
from playproof.contracts.run import RunResult
from playproof.contracts.summary import Summary
from playproof.remote import RESTART_SECONDS, Remote


@dataclass(frozen=True)
class RemoteFiles:
    service: Remote
    batch_id: str

    def names(self) -> list[str]:
        return list(self.service.ask("GET", "batches", self.batch_id, "files").json())

    def read(self, name: str) -> bytes:
        return self.service.ask("GET", "batches", self.batch_id, "files", *name.split("/")).content


class RemoteLab:
    def __init__(self, service: Remote) -> None:
        self._service = service
        self._running: set[str] = set()

    def _info(self, method: str, *path: str, **more: object) -> BatchInfo:
        info = BatchInfo.model_validate_json(self._service.ask(method, "batches", *path, **more).content)
        (self._running.add if info.status == "running" else self._running.discard)(info.batch_id)
        return info

    def order(self, order: BatchOrder, changes: dict[str, Any]) -> BatchInfo:
        return self._info("POST", json=order.brief_json())

    def resume(self, batch_id: str, max_cost: float | None) -> BatchInfo:
        return self._info("POST", batch_id, "resume", json={"maxCost": max_cost})

    def cancel(self, batch_id: str) -> BatchInfo:
        return self._info("POST", batch_id, "cancel")

    def ensure(self, batch_id: str) -> dict[str, str]:
        """The service sees to that itself."""
        return {}

    def leave(self, batch_id: str) -> None:
        """It goes on."""

    def info(self, batch_id: str) -> BatchInfo:
        """For a batch that was running, it waits through a restart of the service."""
        deadline = time.monotonic() + RESTART_SECONDS
        while True:
            try:
                return self._info("GET", batch_id)
            except Blocked:
                if batch_id not in self._running or time.monotonic() > deadline:
                    raise
            time.sleep(1)

    def all(self) -> list[BatchInfo]:
        return [BatchInfo.model_validate(each) for each in self._service.pages("batches")]

    def runs(self, batch_id: str) -> list[RunResult]:
        return [RunResult.model_validate(each) for each in self._service.pages("batches", batch_id, "runs")]

    def summary(self, batch_id: str) -> Summary:
        return Summary.model_validate_json(self._service.ask("GET", "batches", batch_id, "summary").content)

    def files(self, batch_id: str) -> RemoteFiles:
        return RemoteFiles(self._service, batch_id)

    def delete(self, batch_id: str) -> None:
        self._service.ask("DELETE", "batches", batch_id)
