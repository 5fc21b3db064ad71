"""Routes for games, their versions and the feed."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic import Field

from playproof.contracts.base import Contract
from playproof.contracts.library import FeedItem, GameHistory, GameInfo, Version
from playproof.contracts.patch import VersionNumber
from playproof.contracts.source import Game
from playproof.contracts.verdict import Verdict
from playproof.runtime.export import npm_project, portal_files, zipped
from playproof.runtime.project import replay_page, source_texts
from playproof.serve.runs import Limit, Offset
from playproof.serve.service import Here, Service
from playproof.studio.diffs import diff

router = APIRouter(tags=["games"])
Number = Annotated[int, Path(ge=1, lt=2**31)]
_VERSION = "/games/{game_id}/versions/{version}"
_IMMUTABLE = {"Cache-Control": "private, max-age=31536000, immutable"}


class Acceptance(Contract):
    version: VersionNumber | None = None
    """The latest, unless given."""


class Publication(Contract):
    version: VersionNumber | None = None
    """The current one, unless given."""
    reviewed_by: str | None = Field(None, max_length=100)
    """The name of a person who has reviewed its content. It goes on the record."""


_LATEST, _CURRENT = Acceptance(), Publication()


class Details(Contract):
    game: Game
    files: dict[str, str]
    """The text of game.json and of each module."""
    verdict: Verdict


def sandboxed(html: str, service: Service) -> HTMLResponse:
    """Also when it is opened by itself, it has no origin and no network. The page's own policy pins its one script."""
    frames = " ".join(["'self'", *service.office.settings.embed_origins])
    policy = (
        "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
        f"img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors {frames}"
    )
    return HTMLResponse(html, headers={"Content-Security-Policy": policy, **_IMMUTABLE})


@router.get("/games")
def games(service: Here, limit: Limit = 100, offset: Offset = 0) -> list[GameInfo]:
    """The most recently changed first."""
    return service.office.library.games(limit, offset)


@router.get("/games/{game_id}")
def game(game_id: str, service: Here) -> GameHistory:
    return service.office.library.game(game_id)


@router.delete("/games/{game_id}", status_code=204)
def delete(game_id: str, service: Here) -> None:
    """Every version goes, with the runs that made them."""
    service.office.library.delete(game_id)


@router.post("/games/{game_id}/accept")
def accept(game_id: str, service: Here, body: Acceptance = _LATEST) -> GameHistory:
    """Make a version current: a preview, or an earlier one to go back."""
    return service.office.library.accept(game_id, body.version)


@router.get(_VERSION)
def details(game_id: str, version: Number, service: Here) -> Details:
    library = service.office.library
    source = library.source(game_id, version)
    return Details(game=source.game, files=source_texts(source), verdict=library.proof(game_id, version).verdict)


@router.get(f"{_VERSION}/whole")
def whole(game_id: str, version: Number, service: Here) -> Version:
    """The source, the build and the proof."""
    return service.office.library.version(game_id, version)


@router.get(f"{_VERSION}/diff", response_class=PlainTextResponse)
def changes(
    game_id: str, version: Number, service: Here, base: Annotated[int | None, Query(ge=1, lt=2**31)] = None
) -> str:
    """A unified diff from `base`, or from the version that this one was made from."""
    library = service.office.library
    after = library.source(game_id, version)
    return diff(library.source(game_id, base or library.game(game_id).base_of(version)), after)


@router.get(f"{_VERSION}/play", response_class=HTMLResponse)
def play(game_id: str, version: Number, service: Here) -> HTMLResponse:
    return sandboxed(service.office.library.build(game_id, version).html, service)


@router.get(f"{_VERSION}/proof", response_class=HTMLResponse)
def proof(game_id: str, version: Number, service: Here) -> HTMLResponse:
    """The game, playing its recorded win."""
    made = service.office.library.version(game_id, version)
    assert made.proof.recording
    return sandboxed(replay_page(made.source, made.build, made.proof.recording), service)


@router.get(f"{_VERSION}/thumbnail", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def thumbnail(game_id: str, version: Number, service: Here) -> Response:
    image = service.office.library.proof(game_id, version).screenshots["desktop.jpg"]
    return Response(image, media_type="image/jpeg", headers=_IMMUTABLE)


@router.get(f"{_VERSION}/export", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def export(game_id: str, version: Number, service: Here, kind: Literal["portal", "npm"] = "portal") -> Response:
    """A zip: the one page that a game portal takes, or a project that builds with npm alone."""
    made = service.office.library.version(game_id, version)
    files = portal_files(made.build) if kind == "portal" else npm_project(made.source)
    headers = {"Content-Disposition": f'attachment; filename="{game_id}-v{version}-{kind}.zip"'}
    return Response(zipped(files), media_type="application/zip", headers=headers)


@router.post("/games/{game_id}/publish")
def publish(game_id: str, service: Here, body: Publication = _CURRENT) -> FeedItem:
    """Review a version for safety, and if it passes, put it in the feed."""
    return service.office.publish(game_id, body.version, body.reviewed_by)


@router.delete("/games/{game_id}/publish", status_code=204)
def unpublish(game_id: str, service: Here) -> None:
    service.office.library.unpublish(game_id)


@router.get("/feed")
def feed(service: Here, limit: Limit = 100, offset: Offset = 0) -> list[FeedItem]:
    """Published games, the newest first."""
    return service.office.library.feed(limit, offset)


@router.get("/feed/{game_id}")
def feed_item(game_id: str, service: Here) -> FeedItem:
    return service.office.library.in_feed(game_id)


@router.post("/feed/{game_id}/{what}")
def count(game_id: str, what: Literal["plays", "completions"], service: Here) -> FeedItem:
    """Count one play, or one completion."""
    return service.office.library.count(game_id, what)
