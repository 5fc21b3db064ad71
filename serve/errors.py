"""Every refusal has one shape, and a status that follows from its code."""

import json

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from playproof.contracts.base import Contract
from playproof.contracts.errors import BadInput, Blocked, PlayproofError

_STATUSES = {
    401: "no_token",
    403: "foreign_host foreign_origin needs_token",
    404: "unknown_run unknown_game unknown_version unknown_batch unknown_file unknown_project unknown_object",
    409: "key_reused run_in_progress part_of_another stale_revision game_in_use review_needed settings_pinned",
    413: "body_too_large brief_too_long batch_too_large",
    429: "queue_full",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "10"}}


class Problem(Contract):
    status: str
    error_code: str
    reason: str


def refusal(error: PlayproofError, status: int | None = None) -> Response:
    is_blocked = isinstance(error, Blocked)
    listed = (status for status, codes in _STATUSES.items() if error.code in codes.split())
    status = status or next(listed, 424 if is_blocked else 422)
    body = {"status": "blocked" if is_blocked else "refused", "errorCode": error.code, "reason": error.message}
    return Response(json.dumps(body), status, _HEADERS.get(status), "application/json")


def answer_errors(app: FastAPI) -> None:
    @app.exception_handler(PlayproofError)
    async def ours(request: Request, error: PlayproofError) -> Response:
        return refusal(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return refusal(BadInput.of(error.errors()))  # which never echoes a value, since that may be a key

    @app.exception_handler(HTTPException)
    async def other(request: Request, error: HTTPException) -> Response:
        response = refusal(BadInput("bad_request", f"{error.detail}."), error.status_code)
        response.headers.update(error.headers or {})
        return response
