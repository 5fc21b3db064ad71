"""The store's games: their sources, versions, reviews and places in the feed."""

import json
import shutil
from typing import Literal

from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput
from playproof.contracts.library import FeedItem, GameHistory, GameInfo, Review, Version, VersionInfo
from playproof.contracts.run import RunState
from playproof.contracts.source import Source
from playproof.contracts.storage import StoredSource
from playproof.contracts.verdict import Proof
from playproof.studio.database import Database
from playproof.studio.designer.designs import Designs

_LONGEST_NOTE = 500
_GAMES = """
SELECT games.game_id, current_version AS version, shown.title, latest.version AS latest_version,
    publications.version AS published_version, latest.created_at AS updated_at
FROM games
JOIN version_notes shown ON shown.game_id = games.game_id AND shown.version = current_version
JOIN version_notes latest ON latest.game_id = games.game_id
    AND latest.version = (SELECT max(version) FROM version_notes WHERE game_id = games.game_id)
LEFT JOIN publications ON publications.game_id = games.game_id"""
_FEED = "SELECT * FROM publications JOIN version_notes USING (game_id, version)"
_OF_A_GAME = ("publications", "reviews", "version_notes", "versions", "sources", "games")


class Library:
    def __init__(self, db: Database) -> None:
        self._db = db

    def keep_source(self, stored: StoredSource) -> None:
        self._db.execute(
            "INSERT INTO sources VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET status = excluded.status WHERE status IN ('draft', 'orphan')",
            *(stored.game_id, stored.source_hash, stored.status, stored.source.model_dump_json(exclude_defaults=True)),
        )

    def add_version(self, state: RunState, made: Version) -> int:
        """Called within the transaction that ends the run. Only a game's first version is current at once."""
        db, game, hashes, definition = self._db, state.game_id, made.build.summary, made.source.game.game_definition
        number: int = (db.value("SELECT max(version) FROM versions WHERE game_id = ?", game) or 0) + 1
        self.keep_source(StoredSource(game_id=game, source_hash=hashes.source_hash, status="built", source=made.source))
        db.execute("INSERT OR IGNORE INTO games VALUES (?, ?)", game, number)
        db.execute(
            "INSERT OR IGNORE INTO packages VALUES (?, ?)", hashes.build_input_hash, made.build.model_dump_json()
        )
        db.execute(
            "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)",
            *(game, number, state.run_id, hashes.source_hash, hashes.build_input_hash, made.proof.model_dump_json()),
        )
        base = state.request.change and state.request.change.base_version
        db.execute(
            "INSERT INTO version_notes (game_id, version, run_id, base_version, title, goal, note)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(game, number, state.run_id, base, definition.title, definition.rules.goal),
            state.request.brief[:_LONGEST_NOTE],
        )
        return number

    def games(self, limit: int = -1, offset: int = 0) -> list[GameInfo]:
        """A batch's games would bury all others, so one is listed only once it is changed or published."""
        own = "NOT EXISTS (SELECT 1 FROM trials WHERE run_id = latest.run_id) OR publications.game_id NOT NULL"
        rows = self._db.execute(f"{_GAMES} WHERE {own} ORDER BY updated_at DESC LIMIT ? OFFSET ?", limit, offset)
        return [GameInfo(**row) for row in rows]

    def info(self, game_id: str) -> GameInfo:
        if not (row := self._db.execute(f"{_GAMES} WHERE games.game_id = ?", game_id).fetchone()):
            raise BadInput("unknown_game", f'There is no game or folder "{game_id}".')
        return GameInfo(**row)

    def game(self, game_id: str) -> GameHistory:
        versions = self._db.execute("SELECT * FROM version_notes WHERE game_id = ? ORDER BY version", game_id)
        reviews = self._db.execute(
            "SELECT version, passed, reviewer, objections, created_at FROM reviews WHERE game_id = ?", game_id
        )
        return GameHistory(
            **dict(self.info(game_id)),
            **Designs(self._db).origin(game_id),
            versions=[VersionInfo(**row) for row in versions],
            reviews=[Review(**{**row, "objections": json.loads(row["objections"])}) for row in reviews],
        )

    def number(self, game_id: str, version: int | None) -> int:
        """The current version, unless one is named."""
        info = self.info(game_id)
        if version is not None and not 1 <= version <= info.latest_version:
            raise BadInput("unknown_version", f"{game_id} has versions 1 to {info.latest_version}, and no {version}.")
        return version or info.version

    def _part(self, column: str, game_id: str, version: int | None) -> str:
        text: str = self._db.value(
            f"SELECT {column} FROM versions JOIN sources USING (game_id, source_hash)"
            " JOIN packages USING (build_input_hash) WHERE game_id = ? AND version = ?",
            *(game_id, self.number(game_id, version)),
        )
        return text

    def source(self, game_id: str, version: int | None = None) -> Source:
        return Source.model_validate_json(self._part("source", game_id, version))

    def build(self, game_id: str, version: int | None = None) -> BuildResult:
        return BuildResult.model_validate_json(self._part("build", game_id, version))

    def proof(self, game_id: str, version: int | None = None) -> Proof:
        return Proof.model_validate_json(self._part("proof", game_id, version))

    def version(self, game_id: str, version: int | None = None) -> Version:
        at = game_id, self.number(game_id, version)
        return Version(source=self.source(*at), build=self.build(*at), proof=self.proof(*at))

    def find(self, source: Source) -> tuple[str, int] | None:
        """The game and version that a folder was written from, if it has not been edited since."""
        query = "SELECT game_id, version FROM sources JOIN versions USING (game_id, source_hash) WHERE source_hash = ?"
        row = self._db.execute(f"{query} ORDER BY versions.rowid DESC", source.hash).fetchone()
        return row and (row[0], row[1])

    def accept(self, game_id: str, version: int | None) -> GameHistory:
        number = self.number(game_id, self.info(game_id).latest_version if version is None else version)
        self._db.execute("UPDATE games SET current_version = ? WHERE game_id = ?", number, game_id)
        return self.game(game_id)

    def delete(self, game_id: str) -> None:
        """Its runs go too, since they hold its code. The ledger keeps their figures."""
        self.info(game_id)
        self.purge(game_id, may_be_busy=False)

    def purge(self, game_id: str, may_be_busy: bool) -> None:
        """All that is stored under a game's id, whether or not a game came of it."""
        db = self._db
        with db.writing():
            busy = "SELECT run_id FROM runs WHERE game_id = ? AND status IN ('queued', 'running')"
            if not may_be_busy and (run := db.value(busy, game_id)):
                cure = f"wait for it, or if it was killed, finish it with `playproof resume {run}`"
                raise BadInput("game_in_use", f"A run is changing {game_id}: {cure}.")
            runs = [run for (run,) in db.execute("SELECT run_id FROM runs WHERE game_id = ?", game_id)]
            builds = db.execute("SELECT build_input_hash FROM versions WHERE game_id = ?", game_id).fetchall()
            for table in _OF_A_GAME:
                db.execute(f"DELETE FROM {table} WHERE game_id = ?", game_id)
            for (build,) in builds:
                unused = "NOT EXISTS (SELECT 1 FROM versions WHERE build_input_hash = ?1)"
                db.execute(f"DELETE FROM packages WHERE build_input_hash = ?1 AND {unused}", build)
            rows = "WHERE run_id IN (SELECT value FROM json_each(?))"
            db.execute(f"UPDATE trials SET thumbnail = NULL {rows}", json.dumps(runs))
            for table in ("events", "calls", "checkpoints", "runs"):
                db.execute(f"DELETE FROM {table} {rows}", json.dumps(runs))
        for run in runs:
            shutil.rmtree(db.home / "dumps" / run, ignore_errors=True)
        for page in db.home.glob(f"play/{game_id}*"):
            page.unlink()

    def add_review(self, game_id: str, version: int, reviewer: str, objections: list[str]) -> None:
        self._db.execute(
            "INSERT INTO reviews (game_id, version, passed, reviewer, objections) VALUES (?, ?, ?, ?, ?)",
            *(game_id, version, not objections, reviewer, json.dumps(objections)),
        )

    def unpublish(self, game_id: str) -> None:
        self.show(game_id, None)

    def show(self, game_id: str, version: int | None) -> None:
        """Sets the version that is in the feed. It is for publishing.py, which reviews it first."""
        db = self._db
        with db.writing():
            self.info(game_id)
            db.execute(
                "INSERT INTO publications (game_id, version) VALUES (?, ?)"
                " ON CONFLICT DO UPDATE SET version = excluded.version, published_at = excluded.published_at",
                *(game_id, version),
            )
            db.execute(
                "UPDATE sources SET status = iif(source_hash IS"
                " (SELECT source_hash FROM versions WHERE game_id = ?1 AND version = ?2), 'published', 'built')"
                " WHERE game_id = ?1 AND status IN ('built', 'published')",
                *(game_id, version),
            )

    def feed(self, limit: int = -1, offset: int = 0) -> list[FeedItem]:
        rows = self._db.execute(f"{_FEED} ORDER BY published_at DESC LIMIT ? OFFSET ?", limit, offset)
        return [FeedItem(**row) for row in rows]

    def in_feed(self, game_id: str) -> FeedItem:
        if not (row := self._db.execute(f"{_FEED} WHERE game_id = ?", game_id).fetchone()):
            raise BadInput("unknown_game", f'"{game_id}" is not in the feed.')
        return FeedItem(**row)

    def count(self, game_id: str, what: Literal["plays", "completions"]) -> FeedItem:
        self._db.execute(f"UPDATE publications SET {what} = {what} + 1 WHERE game_id = ? AND version", game_id)
        return self.in_feed(game_id)
