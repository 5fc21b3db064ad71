"""Routes about the service itself: its health, its usage, its model and signing in."""

import asyncio
from typing import Any

import pyarrow as pa
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import Field

from playproof.contracts.base import Contract
from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.run import COMPOSER
from playproof.serve.guard import COOKIE, is_same, session_value
from playproof.serve.service import Here, Service
from playproof.studio.models.model import FOLDER, REPLAY
from playproof.studio.saved_settings import save
from playproof.studio.settings import Settings

router = APIRouter(tags=["service"])
ARROW = "application/vnd.apache.arrow.stream"
_SESSION_SECONDS = 30 * 24 * 3600
_USED = """count(*) AS calls, sum(cost) AS usd, count(*) FILTER (cost IS NULL AND error IS NULL) AS unpriced,
    coalesce(sum(input_tokens), 0)::BIGINT AS input, coalesce(sum(cached_tokens), 0)::BIGINT AS cached,
    coalesce(sum(output_tokens), 0)::BIGINT AS output FROM llm_calls"""
_RECENT = "now() AT TIME ZONE 'UTC' - INTERVAL 30 DAY"
_USAGE = {
    "days": f"SELECT started_at::DATE::VARCHAR AS name, {_USED} WHERE started_at > {_RECENT} GROUP BY 1 ORDER BY 1",
    "roles": f"SELECT role AS name, {_USED} WHERE started_at > {_RECENT} GROUP BY 1 ORDER BY input DESC",
    "models": f"""SELECT model AS name, count(*) AS finished, count(*) FILTER (status = 'succeeded') AS succeeded,
        avg(cost) AS usd, median(seconds) AS seconds FROM runs
        WHERE status IN ('succeeded', 'failed') AND coalesce(kind, 'make') = 'make' AND finished_at > {_RECENT}
        GROUP BY 1 ORDER BY finished DESC""",
}


class ModelChoice(Contract):
    model: str = Field(min_length=1, max_length=200)
    strong_model: str | None = Field(None, max_length=200)
    base_url: str = Field(min_length=1, max_length=500)
    provider: str | None = Field(None, max_length=40)


class NewChoice(ModelChoice):
    api_key: str | None = Field(None, max_length=2000)
    """Leave it out to keep the key that is saved for this URL. It is never sent back."""


class ShownChoice(ModelChoice):
    has_key: bool
    pinned: list[str]
    """The flags and variables that set these. While there are any, they cannot be changed here."""


class Trial(Contract):
    ok: bool
    detail: str


class SignIn(Contract):
    token: str = Field(max_length=2000)


class Sql(Contract):
    query: str = Field(min_length=1, max_length=100_000)


def _chosen(choice: NewChoice, service: Service) -> Settings:
    if any(name.startswith((FOLDER, REPLAY)) for name in (choice.model, choice.strong_model or "")):
        raise BadInput("bad_setting", "A model that reads or writes files can be set only where the service starts.")
    return service.office.settings.with_model(**choice.model_dump(by_alias=False))


@router.get("/healthz")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(service: Here) -> Response:
    return Response(service.metrics.text(), media_type=CONTENT_TYPE_LATEST)


@router.get("/usage")
def usage(service: Here) -> dict[str, list[dict[str, Any]]]:
    """The last 30 days: model calls by day and by role, and games by model."""
    return {name: service.office.sql(query, confined=True).to_pylist() for name, query in _USAGE.items()}


@router.post("/sql", response_class=Response, responses={200: {"content": {ARROW: {}}}})
def sql(body: Sql, service: Here) -> Response:
    """A read-only query on the ledger, as an Arrow stream."""
    table, sink = service.office.sql(body.query, confined=True), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return Response(sink.getvalue().to_pybytes(), media_type=ARROW)


@router.get("/settings")
def settings(service: Here) -> ShownChoice:
    now = service.office.settings
    shown = now.model_dump(include=set(ModelChoice.model_fields))
    return ShownChoice.model_construct(**shown, has_key=bool(now.api_key), pinned=service.pinned)


@router.put("/settings")
def change_settings(choice: NewChoice, service: Here) -> ShownChoice:
    """New runs use this model, also after a restart."""
    if service.pinned:
        raise BadInput("settings_pinned", f"The model is set by {', '.join(service.pinned)}, so change it there.")
    chosen = _chosen(choice, service)
    save(
        chosen.home, chosen.model_dump(include=set(ModelChoice.model_fields)), choice.api_key and choice.api_key.strip()
    )
    service.office.settings = chosen
    return settings(service)


@router.post("/settings/test")
def try_settings(choice: NewChoice, service: Here) -> Trial:
    """One small call to each model. Nothing is saved."""
    from playproof.studio.models.trial_call import tried

    chosen = _chosen(choice, service)
    if chosen.model == COMPOSER:
        return Trial(ok=True, detail="The composer needs no model.")
    names = dict.fromkeys(filter(None, (chosen.model, chosen.strong_model)))
    try:
        return Trial(ok=True, detail="; ".join(asyncio.run(tried(name, chosen.endpoint().of(name))) for name in names))
    except Blocked as blocked:
        return Trial(ok=False, detail=blocked.message)


@router.post("/session", status_code=204)
def sign_in(body: SignIn, request: Request, response: Response, service: Here) -> None:
    """Trade the token for a cookie, since a browser cannot add a header to a frame or an event stream."""
    if token := service.office.settings.token:
        if not is_same(body.token, token.get_secret_value()):
            raise BadInput("no_token", "That is not this service's token.")
        is_secure = request.headers.get("origin", "").startswith("https:")
        value = session_value(token.get_secret_value())
        response.set_cookie(COOKIE, value, _SESSION_SECONDS, httponly=True, samesite="strict", secure=is_secure)
