"""A service, behind the methods that `Studio` uses of a local office and its library."""

from __future__ import annotations

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import httpx2

from playproof.actors.office import Listener
from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput, Blocked, PlayproofError
from playproof.contracts.library import Checked, FeedItem, GameHistory, GameInfo, Version
from playproof.contracts.orders import Create, DraftOrder, Extend, Generate, Modify, Order, Say
from playproof.contracts.run import RunResult
from playproof.contracts.source import Source
from playproof.contracts.trace import Event
from playproof.contracts.verdict import Invalid, Proof
from playproof.studio.settings import Settings

if TYPE_CHECKING:
    import pyarrow

_IN_STUDIO = {Create: "create", DraftOrder: "draft", Generate: "generate", Modify: "modify", Extend: "extend"}
_DOORS = {kind: ("studio", door) for kind, door in _IN_STUDIO.items()} | {Say: ("designer", "messages")}
_PAGE = 1000
RESTART_SECONDS = 120


def _path(*parts: object) -> str:
    return "".join(f"/{quote(str(part), safe='').replace('.', '%2E')}" for part in parts)


def _refusal(response: httpx2.Response) -> PlayproofError:
    try:
        problem = response.json()
        return (Blocked if problem["status"] == "blocked" else BadInput)(problem["errorCode"], problem["reason"])
    except (ValueError, LookupError, TypeError):
        return Blocked(
            "no_service", f"{response.url.netloc.decode()} answered HTTP {response.status_code}, not as Playproof does."
        )


class Remote:
    def __init__(self, url: str, token: str | None) -> None:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.url = url.rstrip("/")
        # A stream says something every 15 s. Only a review or a check is quiet for longer.
        self._http = httpx2.Client(base_url=self.url, headers=headers, timeout=httpx2.Timeout(10, read=900))
        self.library = self

    def close(self) -> None:
        """The service goes on."""

    def ask(self, method: str, *path: object, **more: Any) -> httpx2.Response:
        try:
            response = self._http.request(method, _path(*path), **more)
        except httpx2.HTTPError as error:
            raise Blocked(
                "no_service", f"No service answers at {self.url} ({error}): start `playproof serve`."
            ) from None
        if not response.is_success:
            raise _refusal(response)
        return response

    def pages(self, *path: str) -> list[Any]:
        found: list[Any] = []
        while True:
            found += (page := self.ask("GET", *path, params={"limit": _PAGE, "offset": len(found)}).json())
            if len(page) < _PAGE:
                return found

    def upload(self, data: bytes, name: str) -> str:
        try:
            return str(self.ask("POST", "uploads", content=data).json()["uploadId"])
        except BadInput as error:
            raise BadInput(error.code, error.message.replace("The upload", name)) from None

    def run(self, order: Order, settings: Settings, out: Path | None, tell: Listener) -> RunResult:
        body, key = order.model_dump(mode="json", exclude_unset=True), {"Idempotency-Key": secrets.token_hex(16)}
        return self._follow(self.ask("POST", *_DOORS[type(order)], json=body, headers=key).json()["runId"], tell, "0")

    def resume(self, run_id: str, settings: Settings, tell: Listener) -> RunResult:
        return self._follow(run_id, tell, self.ask("POST", "runs", run_id, "resume").headers["Last-Event-ID"])

    def _follow(self, run_id: str, tell: Listener, seen: str) -> RunResult:
        """It waits through a restart of the service."""
        heard = time.monotonic()
        try:
            while time.monotonic() < heard + RESTART_SECONDS:
                with suppress(httpx2.HTTPError, Blocked):
                    with self._http.stream(
                        "GET", _path("runs", run_id, "events"), headers={"Last-Event-ID": seen}
                    ) as stream:
                        for line in _lines(stream.raise_for_status()):
                            heard, (field, _, value) = time.monotonic(), line.partition(": ")
                            seen = value if field == "id" else seen
                            if field == "data":
                                tell(Event.model_validate_json(value))
                    if (result := self.result(run_id)).status not in ("queued", "running"):
                        return result
                time.sleep(1)
        except BaseException:  # Ctrl-C, or the listener's own error
            with suppress(PlayproofError):
                self.cancel(run_id)
            raise
        raise Blocked("no_service", f"{self.url} has stopped answering. When it is back, it goes on with {run_id}.")

    def result(self, run_id: str) -> RunResult:
        return RunResult.model_validate_json(self.ask("GET", "runs", run_id).content)

    def cancel(self, run_id: str) -> RunResult:
        return RunResult.model_validate_json(self.ask("POST", "runs", run_id, "cancel").content)

    def check(self, source: Source) -> tuple[BuildResult, Proof]:
        checked = Checked.model_validate_json(
            self.ask("POST", "studio", "check", json=source.model_dump(mode="json")).content
        )
        if not checked.build:
            raise Invalid([finding for _, finding in checked.proof.verdict.errors()])
        return checked.build, checked.proof

    def sql(self, query: str) -> pyarrow.Table:
        import pyarrow

        return pyarrow.ipc.open_stream(self.ask("POST", "sql", json={"query": query}).content).read_all()

    def publish(self, game_id: str, version: int | None, reviewed_by: str | None) -> FeedItem:
        body = {"version": version, "reviewedBy": reviewed_by}
        return FeedItem.model_validate_json(self.ask("POST", "games", game_id, "publish", json=body).content)

    def unpublish(self, game_id: str) -> None:
        self.ask("DELETE", "games", game_id, "publish")

    def feed(self) -> list[FeedItem]:
        return [FeedItem.model_validate(each) for each in self.pages("feed")]

    def games(self) -> list[GameInfo]:
        return [GameInfo.model_validate(each) for each in self.pages("games")]

    def game(self, game_id: str) -> GameHistory:
        return GameHistory.model_validate_json(self.ask("GET", "games", game_id).content)

    def version(self, game_id: str, version: int | None = None) -> Version:
        number = self.game(game_id).version if version is None else version
        return Version.model_validate_json(self.ask("GET", "games", game_id, "versions", number, "whole").content)

    def accept(self, game_id: str, version: int | None) -> GameHistory:
        return GameHistory.model_validate_json(
            self.ask("POST", "games", game_id, "accept", json={"version": version}).content
        )

    def delete(self, game_id: str) -> None:
        self.ask("DELETE", "games", game_id)


def _lines(stream: httpx2.Response) -> Iterator[str]:
    """Only a line feed ends one. The library's own splitting also takes characters that JSON leaves in strings."""
    rest = ""
    for text in stream.iter_text():
        *lines, rest = (rest + text).split("\n")
        yield from lines
