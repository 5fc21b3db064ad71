"""Routes for batches."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from playproof.bench.experiments.matrix import require_harmless
from playproof.bench.experiments.pages import POLICY
from playproof.contracts.base import Contract
from playproof.contracts.batch import BatchInfo, BatchOrder
from playproof.contracts.run import RunResult
from playproof.contracts.summary import Summary
from playproof.serve.games import sandboxed
from playproof.serve.runs import Limit, Offset
from playproof.serve.service import Here

router = APIRouter(tags=["batches"], prefix="/batches")
_TYPES = {"html": "text/html", "json": "application/json", "csv": "text/csv", "parquet": "application/octet-stream"}


class Resumption(Contract):
    max_cost: Annotated[float | None, Field(gt=0, allow_inf_nan=False)] = None
    """A new budget for the whole batch, in USD."""


_AS_IT_WAS = Resumption()


@router.post("", status_code=202)
def start(order: BatchOrder, service: Here, response: Response) -> BatchInfo:
    """Make many games. The same order gives the same batch, and sets it going again if it had stopped."""
    require_harmless(order, service.office.settings)
    info = service.lab.order(order, {})
    service.lab.ensure(info.batch_id)
    response.headers["Location"] = f"/batches/{info.batch_id}"
    return info


@router.get("")
def batches(service: Here, limit: Limit = 50, offset: Offset = 0) -> list[BatchInfo]:
    """The newest first."""
    return service.lab.all(limit, offset)


@router.get("/{batch_id}")
def batch(batch_id: str, service: Here) -> BatchInfo:
    """Its progress and its manifest."""
    return service.lab.info(batch_id)


@router.get("/{batch_id}/summary")
def summary(batch_id: str, service: Here) -> Summary:
    """Its statistics so far."""
    return service.lab.summary(batch_id)


@router.get("/{batch_id}/runs")
def runs(batch_id: str, service: Here, limit: Limit = 1000, offset: Offset = 0) -> list[RunResult]:
    """Those that have begun, in the input's order."""
    return service.lab.runs(batch_id, limit, offset)


@router.get("/{batch_id}/files")
def files(batch_id: str, service: Here) -> list[str]:
    return service.lab.files(batch_id).names()


@router.get(
    "/{batch_id}/files/{name:path}",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in _TYPES.values()}}},
)
def file(batch_id: str, name: str, service: Here) -> Response:
    """report.html, results.csv, results.parquet, summary.json, manifest.json, or a page that the report links to."""
    content = service.lab.files(batch_id).read(name)
    if name.startswith("games/"):
        return sandboxed(content.decode(), service)
    return Response(content, media_type=_TYPES[name.rpartition(".")[2]], headers={"Content-Security-Policy": POLICY})


@router.post("/{batch_id}/cancel")
def cancel(batch_id: str, service: Here) -> BatchInfo:
    return service.lab.cancel(batch_id)


@router.post("/{batch_id}/resume", status_code=202)
def resume(batch_id: str, service: Here, body: Resumption = _AS_IT_WAS) -> BatchInfo:
    info = service.lab.resume(batch_id, body.max_cost)
    service.lab.ensure(batch_id)
    return info


@router.delete("/{batch_id}", status_code=204)
def delete(batch_id: str, service: Here) -> None:
    """Its games go too, except those that were changed or reviewed."""
    service.lab.delete(batch_id)
