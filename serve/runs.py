"""Routes that start runs, and follow them."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import StreamingResponse

from playproof.contracts.base import Contract
from playproof.contracts.errors import BadInput
from playproof.contracts.library import Checked
from playproof.contracts.orders import Create, DraftOrder, Extend, Generate, Modify, Order
from playproof.contracts.run import RunResult, Status
from playproof.contracts.source import Source
from playproof.contracts.verdict import Invalid, Proof
from playproof.serve.service import Here, Service

router = APIRouter(tags=["runs"])
Key = Annotated[str | None, Header(alias="Idempotency-Key", min_length=1, max_length=255)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
_IMAGE_BODY = {"required": True, "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}


class Upload(Contract):
    upload_id: str


async def accepted(order: Order, key: str | None, service: Service, response: Response) -> RunResult:
    office = service.office
    if (order.max_cost or 0) > office.settings.max_cost:
        raise BadInput("over_budget", f"This service lets a run spend ${office.settings.max_cost:g} at most.")
    run_id = await asyncio.to_thread(office.submit, order, office.settings, None, key)
    service.wake()
    response.headers["Location"] = f"/runs/{run_id}"
    return office.result(run_id)


@router.post("/studio/create", status_code=202)
async def create(order: Create, service: Here, response: Response, key: Key = None) -> RunResult:
    """Make a game from a brief."""
    return await accepted(order, key, service, response)


@router.post("/studio/draft", status_code=202)
async def draft(order: DraftOrder, service: Here, response: Response, key: Key = None) -> RunResult:
    """Write a design, and stop. It is the result's `design`."""
    return await accepted(order, key, service, response)


@router.post("/studio/generate", status_code=202)
async def generate(order: Generate, service: Here, response: Response, key: Key = None) -> RunResult:
    """Make the game of a draft, with any changes to its design."""
    return await accepted(order, key, service, response)


@router.post("/studio/modify", status_code=202)
async def modify(order: Modify, service: Here, response: Response, key: Key = None) -> RunResult:
    """Change a game. A success is a new preview version, and a failure changes nothing."""
    return await accepted(order, key, service, response)


@router.post("/studio/extend", status_code=202)
async def extend(order: Extend, service: Here, response: Response, key: Key = None) -> RunResult:
    """Add a mechanic or a level, and remove nothing."""
    return await accepted(order, key, service, response)


@router.post("/studio/check")
def check(source: Source, service: Here) -> Checked:
    """Build a source and run the nine gates. Nothing is stored."""
    try:
        build, proof = service.office.check(source)
    except Invalid as invalid:
        return Checked(build=None, proof=Proof.unbuilt(invalid))
    return Checked(build=build, proof=proof)


@router.post("/uploads", status_code=201, openapi_extra={"requestBody": _IMAGE_BODY})
async def upload(request: Request, service: Here) -> Upload:
    """The body is a PNG, JPEG, WebP or SVG file. Name its id in an order's `assets`."""
    return Upload(upload_id=await asyncio.to_thread(service.office.upload, await request.body(), "The upload"))


@router.get("/runs")
def runs(service: Here, status: Status | None = None, limit: Limit = 50, offset: Offset = 0) -> list[RunResult]:
    """The newest first."""
    return [service.office.result(each) for each in service.office.store.run_ids(status, limit, offset)]


@router.get("/runs/{run_id}")
async def run(run_id: str, service: Here) -> RunResult:
    return service.office.result(run_id)


@router.get(
    "/runs/{run_id}/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
async def events(
    run_id: str, service: Here, last_event_id: Annotated[int, Header(ge=0, lt=2**63)] = 0
) -> StreamingResponse:
    """Server-sent events, from the first or after `Last-Event-ID`. The stream ends when the run stops."""
    service.office.result(run_id)

    async def lines() -> AsyncIterator[str]:
        yield "retry: 1000\n\n"
        async for item in service.events(run_id, last_event_id):
            yield f"id: {item[0]}\ndata: {item[1].model_dump_json()}\n\n" if item else ": still working\n\n"

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(lines(), media_type="text/event-stream", headers=headers)


@router.post("/runs/{run_id}/cancel")
def cancel(run_id: str, service: Here) -> RunResult:
    """A run that has already stopped is left as it is."""
    return service.office.cancel(run_id)


@router.post("/runs/{run_id}/resume", status_code=202)
async def resume(run_id: str, service: Here, response: Response) -> RunResult:
    """Go on with a run that was blocked or cancelled. The `Last-Event-ID` header is where its new events start."""
    response.headers["Last-Event-ID"] = str(service.office.store.last_event())
    await asyncio.to_thread(service.office.requeue, run_id)
    service.wake()
    return service.office.result(run_id)
