"""The home's SQLite file, which many processes and threads may share."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from playproof.contracts.errors import Blocked

MIGRATIONS = Path(__file__).parent / "migrations"


class Database:
    def __init__(self, home: Path) -> None:
        self.home, self._threads = home, threading.local()
        try:
            home.mkdir(parents=True, exist_ok=True)
            with FileLock(home / "store.lock"):
                self._migrate()
        except (OSError, sqlite3.DatabaseError) as error:
            raise Blocked("home_unusable", f"The home {home} cannot be used ({error}): set PLAYPROOF_HOME.") from None

    @property
    def _db(self) -> sqlite3.Connection:
        """Each thread has a connection of its own, so that their transactions do not mix."""
        if not hasattr(self._threads, "db"):
            db = self._threads.db = sqlite3.connect(self.home / "store.sqlite", timeout=60, isolation_level=None)
            db.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")
            db.row_factory = sqlite3.Row
        connection: sqlite3.Connection = self._threads.db
        return connection

    def _migrate(self) -> None:
        self._db.execute("PRAGMA journal_mode = WAL")
        steps = sorted(MIGRATIONS.glob("*.sql"))
        (done,) = self.execute("PRAGMA user_version").fetchone()
        if done > len(steps):
            raise Blocked("home_too_new", f"The home {self.home} was written by a later Playproof: upgrade this one.")
        for number, step in enumerate(steps[done:], done + 1):
            self._db.executescript(f"BEGIN; {step.read_text(encoding='utf-8')} PRAGMA user_version = {number}; COMMIT;")

    def execute(self, statement: str, *values: Any) -> sqlite3.Cursor:
        return self._db.execute(statement, values)

    def execute_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._db.executemany(statement, rows)

    def value(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(query, *values).fetchone()
        return row and row[0]

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def close(self) -> None:
        self._db.close()
        del self._threads.db
