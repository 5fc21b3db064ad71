"""The ledger, in DuckDB. Only one process can open it, so writers spool Parquet parts and readers fold them in."""

import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from playproof.contracts.base import digest
from playproof.contracts.errors import BadInput

Rows = dict[str, list[dict[str, Any]]]
TABLES = ("runs", "spans", "llm_calls", "gate_results")
_FOLD_AT_PARTS = 40
CONFINED_SECONDS = 20
CONFINED_ROWS = 1_000_000
_CONFINED = {"enable_external_access": False, "memory_limit": "1GB", "lock_configuration": True}


class Ledger:
    def __init__(self, home: Path) -> None:
        self._spool = home / "ledger-spool"
        self._file = home / "ledger.duckdb"
        self._lock = FileLock(home / "ledger.lock")
        self._is_current = False  # an older ledger lacks columns, which ledger.sql adds

    def spool(self, rows: Rows) -> None:
        """Never waits for a reader."""
        for table, part in rows.items():
            if part:
                folder = self._spool / table
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.tmp"
                pq.write_table(pa.Table.from_pylist(part), path)
                path.rename(path.with_suffix(".parquet"))

    def tidy(self) -> None:
        """Folds a large spool in, unless someone holds the ledger."""
        if sum(1 for _ in self._spool.glob("runs/*.parquet")) >= _FOLD_AT_PARTS:
            with suppress(Timeout), self._lock.acquire(blocking=False):
                self._fold()

    def sql(self, query: str, confined: bool = False) -> pa.Table:
        """A `confined` query is someone else's: it reads no file, and its time, memory and rows are limited."""
        import duckdb

        config: dict[str, Any] = {"autoinstall_known_extensions": False, **(_CONFINED if confined else {})}
        with self._lock:
            self._fold()
            try:
                with duckdb.connect(self._file, read_only=True, config=config) as db:
                    deadline = threading.Timer(CONFINED_SECONDS, db.interrupt)
                    if confined:
                        deadline.start()
                    try:
                        if (rows := db.sql(query) if db.extract_statements(query) else None) is None:
                            raise BadInput("bad_query", "The query asks for no rows: try `FROM success`.")
                        table = (rows.limit(CONFINED_ROWS + 1) if confined else rows).to_arrow_table()
                    finally:
                        deadline.cancel()
            except duckdb.InterruptException:
                raise BadInput("bad_query", f"A query to the service may take {CONFINED_SECONDS} s.") from None
            except duckdb.Error as error:
                raise BadInput("bad_query", " ".join(str(error).split("\n\n")[0].split())) from None
        if confined and len(table) > CONFINED_ROWS:
            raise BadInput("bad_query", f"A query to the service may give {CONFINED_ROWS:,} rows.")
        return table

    def _fold(self) -> None:
        import duckdb  # writers that only spool never pay for this import

        parts = {table: sorted(self._spool.glob(f"{table}/*.parquet")) for table in TABLES}
        if self._is_current and not any(parts.values()):
            return
        with duckdb.connect(self._file) as db:
            schema = (Path(__file__).parent / "ledger.sql").read_text(encoding="utf-8")
            noted = db.sql("SELECT comment FROM duckdb_tables() WHERE table_name = 'runs'").fetchall()
            if noted != [(digest(schema),)]:
                db.execute(f"BEGIN; {schema} COMMENT ON TABLE runs IS '{digest(schema)}'; COMMIT")
            for table, paths in parts.items():
                if paths:
                    tables = [pq.ParquetFile(path).read(use_threads=False) for path in paths]
                    rows = pa.concat_tables(tables, promote_options="permissive")
                    db.register("part", rows.append_column("place", pa.array(range(len(rows)))))
                    # A resumed run spools its rows again, and the latest wins.
                    latest = "QUALIFY row_number() OVER (PARTITION BY id ORDER BY place DESC) = 1"
                    into = f"INTO {table} BY NAME SELECT * EXCLUDE (place) FROM part {latest}"
                    try:
                        db.execute(f"INSERT {into}")
                    except duckdb.ConstraintException:  # replacing reads the whole table, so it is not tried first
                        db.execute(f"INSERT OR REPLACE {into}")
        self._is_current = True
        for path in (path for paths in parts.values() for path in paths):
            path.unlink()
