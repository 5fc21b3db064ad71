"""The store: runs, checkpoints, model calls, games and versions, in SQLite. Many processes may share it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.run import RunResult, RunState
from playproof.contracts.source import Source
from playproof.contracts.storage import StoredSource
from playproof.contracts.trace import Call, Reply, Usage
from playproof.contracts.verdict import Proof

MIGRATIONS = Path(__file__).parent / "migrations"


@dataclass(frozen=True)
class Version:
    source: Source
    build: BuildResult
    proof: Proof


@dataclass(frozen=True)
class Budget:
    usd: float
    tokens: int
    usd_left: float
    tokens_left: int


class Store:
    def __init__(self, home: Path) -> None:
        try:
            home.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(home / "store.sqlite", timeout=60, isolation_level=None, check_same_thread=False)
            with FileLock(home / "store.lock"):
                self._migrate(home)
        except (OSError, sqlite3.DatabaseError) as error:
            raise Blocked("home_unusable", f"The home {home} cannot be used ({error}): set PLAYPROOF_HOME.") from None

    def _migrate(self, home: Path) -> None:
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")
        steps = sorted(MIGRATIONS.glob("*.sql"))
        (done,) = self._db.execute("PRAGMA user_version").fetchone()
        if done > len(steps):
            raise Blocked("home_too_new", f"The home {home} was written by a later Playproof: upgrade this one.")
        for number, step in enumerate(steps[done:], done + 1):
            self._db.executescript(f"BEGIN; {step.read_text(encoding='utf-8')} PRAGMA user_version = {number}; COMMIT;")

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def checkpoint(self, state: RunState) -> None:
        with self._writing():
            self._save(state)

    def _save(self, state: RunState) -> None:
        self._db.execute(
            "INSERT INTO runs (run_id, status, max_cost, max_tokens) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET status = excluded.status",
            (state.run_id, state.status, state.request.max_cost, state.request.max_tokens),
        )
        self._db.execute(
            "INSERT INTO checkpoints VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET seq = excluded.seq, state = excluded.state WHERE excluded.seq >= seq",
            (state.run_id, state.seq, state.model_dump_json()),
        )

    def state(self, run_id: str) -> RunState:
        if not (row := self._db.execute("SELECT state FROM checkpoints WHERE run_id = ?", (run_id,)).fetchone()):
            raise BadInput("unknown_run", f'There is no run "{run_id}" in this home.')
        return RunState.model_validate_json(row[0])

    def result(self, run_id: str) -> RunResult | None:
        row = self._db.execute("SELECT result FROM runs WHERE run_id = ? AND result NOT NULL", (run_id,)).fetchone()
        return RunResult.model_validate_json(row[0]) if row else None

    def reply(self, run_id: str, key: str) -> Reply | None:
        row = self._db.execute(
            "SELECT call FROM calls WHERE run_id = ? AND key = ? AND json_extract(call, '$.reply') NOT NULL",
            (run_id, key),
        ).fetchone()
        return Call.model_validate_json(row[0]).reply if row else None

    def budget(self, run_id: str) -> Budget:
        """Only the holder of a run's lease spends from it. Tokens count where there is no price."""
        return Budget(
            *self._db.execute(
                "SELECT max_cost, max_tokens, max_cost - total(cost),"
                " max_tokens - coalesce(sum(tokens) FILTER (WHERE cost IS NULL), 0)"
                " FROM runs LEFT JOIN calls USING (run_id) WHERE run_id = ?",
                (run_id,),
            ).fetchone()
        )

    def hold(self, run_id: str, key: str, tokens: int, cost: float | None) -> int | None:
        return self._db.execute(
            "INSERT INTO calls (run_id, key, tokens, cost) VALUES (?, ?, ?, ?)", (run_id, key, tokens, cost)
        ).lastrowid

    def release(self, held: int | None) -> None:
        self._db.execute("DELETE FROM calls WHERE id = ?", (held,))

    def record(self, call: Call) -> None:
        """Settles the call's reservation. One that may be billed, but reports no usage, keeps all that it reserved."""
        usage = call.usage or Usage(input_tokens=0, output_tokens=0, cost=0)
        sent, received = usage.input_tokens, usage.output_tokens
        tokens = None if sent is None or received is None else sent + received
        self._db.execute(
            "UPDATE calls SET call = ?, tokens = coalesce(?, tokens), cost = coalesce(?, cost)"
            " WHERE id = (SELECT max(id) FROM calls WHERE run_id = ? AND key = ?) AND call IS NULL",
            (call.model_dump_json(exclude_defaults=True), tokens, usage.cost, call.run_id, call.key),
        )

    def finished_runs(self) -> Iterator[RunState]:
        rows = self._db.execute("SELECT state FROM runs JOIN checkpoints USING (run_id) WHERE result NOT NULL")
        return (RunState.model_validate_json(state) for (state,) in rows)

    def first_run(self, game_id: str) -> RunState:
        (run_id,) = self._db.execute(
            "SELECT run_id FROM versions WHERE game_id = ? ORDER BY version", (game_id,)
        ).fetchone()
        return self.state(run_id)

    def calls(self, run_id: str) -> list[Call]:
        rows = self._db.execute("SELECT call FROM calls WHERE run_id = ? AND call NOT NULL ORDER BY id", (run_id,))
        return [Call.model_validate_json(text) for (text,) in rows]

    def keep_source(self, stored: StoredSource) -> None:
        self._db.execute(
            "INSERT INTO sources VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET status = excluded.status WHERE status IN ('draft', 'orphan')",
            (stored.game_id, stored.source_hash, stored.status, stored.source.model_dump_json(exclude_defaults=True)),
        )

    def finish(self, state: RunState, result: RunResult, made: Version | None) -> None:
        """The one place where a result is written. It numbers the version, if the run made one."""
        with self._writing():
            self._save(state)
            if made:
                game, hashes = state.game_id, made.build.summary
                (latest,) = self._db.execute("SELECT max(version) FROM versions WHERE game_id = ?", (game,)).fetchone()
                result.version = (latest or 0) + 1
                self.keep_source(
                    StoredSource(game_id=game, source_hash=hashes.source_hash, status="built", source=made.source)
                )
                self._db.execute("INSERT OR IGNORE INTO games VALUES (?, ?)", (game, result.version))
                self._db.execute(
                    "INSERT OR IGNORE INTO packages VALUES (?, ?)",
                    (hashes.build_input_hash, made.build.model_dump_json()),
                )
                self._db.execute(
                    "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)",
                    (
                        game,
                        result.version,
                        state.run_id,
                        hashes.source_hash,
                        hashes.build_input_hash,
                        made.proof.model_dump_json(),
                    ),
                )
            self._db.execute("UPDATE runs SET result = ? WHERE run_id = ?", (result.model_dump_json(), state.run_id))

    def current(self, game_id: str) -> Version:
        row = self._db.execute(
            "SELECT source, build, proof FROM games JOIN versions USING (game_id)"
            " JOIN sources USING (game_id, source_hash) JOIN packages USING (build_input_hash)"
            " WHERE game_id = ? AND version = current_version",
            (game_id,),
        ).fetchone()
        if not row:
            raise BadInput("unknown_game", f'"{game_id}" is neither a folder nor a game in this home.')
        return Version(
            Source.model_validate_json(row[0]),
            BuildResult.model_validate_json(row[1]),
            Proof.model_validate_json(row[2]),
        )
