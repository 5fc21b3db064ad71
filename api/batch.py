"""`Batch`: a user's hold on a batch, in this home or at a service."""

from __future__ import annotations

import io
import time
import warnings
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from playproof import notebook
from playproof.bench.experiments.files import MANIFEST, PARQUET, REPORT
from playproof.bench.experiments.pages import overview
from playproof.contracts.batch import BatchInfo
from playproof.contracts.errors import BadInput
from playproof.contracts.run import RunResult
from playproof.contracts.summary import Summary
from playproof.runtime.project import require_empty, write_file

if TYPE_CHECKING:
    import pyarrow

    from playproof.bench.experiments.lab import Lab
    from playproof.remote_lab import RemoteLab

Watcher = Callable[[BatchInfo], None]
_POLL_SECONDS = 0.25
_ENSURE_SECONDS = 2


def require_usable(out: Path) -> None:
    """Before a batch starts, so that it does not end with nowhere to go."""
    if not (out / MANIFEST).is_file() or b'"batchId": "batch-' not in (out / MANIFEST).read_bytes()[:40]:
        require_empty(out)


class Batch:
    """As a sequence, it is its runs' results in the input's order."""

    def __init__(self, lab: Lab | RemoteLab, batch_id: str) -> None:
        self._lab, self.id = lab, batch_id
        self._runs: tuple[BatchInfo, list[RunResult]] | None = None

    def info(self) -> BatchInfo:
        """Its progress and its manifest."""
        return self._lab.info(self.id)

    def wait(self, on_progress: Watcher | None = None) -> Self:
        """Until it stops. An interrupt cancels a batch that this process runs, and leaves a service's running."""
        tell, ensured, told = on_progress or notebook.progress_bar(), -float("inf"), None
        try:
            while True:
                began, info = time.monotonic(), self.info()
                if info != told:
                    tell(told := info)
                if info.status != "running":
                    return self
                pause = max(_POLL_SECONDS, 20 * (time.monotonic() - began))  # a large batch is slower to count
                if began > ensured + _ENSURE_SECONDS:  # in case the coordinator, or whoever was running it, has died
                    for node, why in self._lab.ensure(self.id).items():
                        warnings.warn(f"The Ray node {node[:8]} runs no gates. {why}", stacklevel=2)
                    ensured = time.monotonic()
                time.sleep(min(pause, _ENSURE_SECONDS))
        except BaseException:
            self._lab.leave(self.id)
            raise

    def summary(self) -> Summary:
        """Its statistics so far."""
        return self._lab.summary(self.id)

    def runs(self) -> list[RunResult]:
        info = self.info()
        if not self._runs or self._runs[0] != info or info.status == "running":
            self._runs = info, self._lab.runs(self.id)
        return list(self._runs[1])

    def table(self) -> pyarrow.Table:
        """A row for each run."""
        import pyarrow.parquet

        return pyarrow.parquet.read_table(io.BytesIO(self._lab.files(self.id).read(PARQUET)))

    def save(self, out: str | PathLike[str]) -> Path:
        """Writes the report and the tables, and returns the report's path.

        `out` is new, empty, or one that this batch wrote. If another wrote it, this one gets a folder inside it.
        """
        folder, files = Path(out).expanduser().absolute(), self._lab.files(self.id)
        manifest = files.read(MANIFEST)

        def is_anothers(place: Path) -> bool:
            require_usable(place)
            return (place / MANIFEST).is_file() and (place / MANIFEST).read_bytes() != manifest

        if is_anothers(folder) and is_anothers(folder := folder / self.id):
            raise BadInput("out_not_empty", f"{folder} holds an earlier run of this experiment: choose another.")
        for name in files.names():
            if not (folder / name).resolve().is_relative_to(folder.resolve()):
                raise BadInput("out_unusable", f"{name} would be written outside {folder}.")
            write_file(folder, name, files.read(name))
        return folder / REPORT

    def cancel(self) -> BatchInfo:
        return self._lab.cancel(self.id)

    def resume(self, max_cost: float | None = None, *, wait: bool = True, on_progress: Watcher | None = None) -> Self:
        """Goes on with one that was blocked, cancelled or killed, with a new budget if you give one."""
        if max_cost is not None and not 0 < max_cost < float("inf"):
            raise BadInput("bad_request", "max_cost is a number of USD above 0.")
        self._lab.resume(self.id, max_cost)
        self._lab.ensure(self.id)
        return self.wait(on_progress) if wait else self

    def delete(self) -> None:
        """Its games go too, except those that were changed or reviewed. The ledger keeps their figures."""
        self._lab.delete(self.id)

    def __iter__(self) -> Iterator[RunResult]:
        return iter(self.runs())

    def __len__(self) -> int:
        return sum(self.info().counts.values())

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: int) -> RunResult:
        return self.runs()[index]

    def __repr__(self) -> str:
        return f"<Batch {self.id}: {(info := self.info()).status}, {info.done:,} of {info.total:,} runs>"

    def _repr_html_(self) -> str:
        return overview(self.summary())
