"""A batch's rate and memory, against one run at a time: `python -m playproof.bench.batch_speed 300 3000`.

The model is a scripted server that takes 5 s a call. The home's ledger starts with a million rows in each table, and
is queried while the batch runs.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import duckdb
import psutil
import pyarrow.parquet as pq
import typer

from playproof.bench.stand_in import StandIn, script
from playproof.runtime.recipe import recipe_names
from playproof.studio.ledger import Ledger

LATENCY = 5
SERIAL_BRIEFS = 9
LEDGER_ROWS = 1_000_000
QUERIES = ("FROM success", "FROM cost", "FROM failure_signatures", "SELECT node, median(seconds) FROM spans GROUP BY 1")
_SAMPLE_SECONDS = 15
_QUERY_SECONDS = 20
_FILLERS = {
    "runs": "'a brief ' || i AS brief, ['succeeded', 'failed'][1 + (i % 9 = 0)::INT] AS status, 'm' || i % 5 AS model,"
    " i % 3 AS fail_count, random() AS cost",
    "spans": "'run-' || i // 8 AS run_id, 'n' || i % 8 AS node, random() AS seconds",
    "llm_calls": "'run-' || i // 5 AS run_id, 'm' || i % 5 AS model, i % 9000 AS input_tokens, random() AS cost",
    "gate_results": "'run-' || i // 9 AS run_id, 'g' || i % 9 AS gate, i % 20 > 0 AS passed, false AS skipped,"
    " 's' || i % 200 AS signature",
}


def _fill_ledger(home: Path) -> Ledger:
    home.mkdir()
    (ledger := Ledger(home)).sql("SELECT 1")
    with duckdb.connect(home / "ledger.duckdb") as db:
        for table, columns in _FILLERS.items():
            rows = f"SELECT 'run-' || md5(i::VARCHAR)[:12] AS id, {columns} FROM range({LEDGER_ROWS}) rows(i)"
            db.execute(f"INSERT INTO {table} BY NAME {rows}")
    return ledger


def _pace() -> float:
    """CPU milliseconds for a fixed loop. A virtual core can run at half speed while its host is busy."""
    began = time.process_time()
    sum(number for number in range(300_000))
    return (time.process_time() - began) * 1000


def _kind(process: psutil.Process) -> str:
    if "--type=renderer" in (name := " ".join(process.cmdline())):
        return "renderer"  # its parent counts it once it has ended
    name = " ".join(name.split()[:3])
    kinds = ("Coordinator", "Home", "RoleWorker", "BuildWorker", "GateWorker", "headless", "playwright", "bench")
    return next((kind for kind in kinds if kind in name), "Ray")


def _measured(folder: Path, count: int, recipes: Sequence[str], ledger: Ledger | None, **settings: str) -> float:
    """Games a minute, by the command's whole time. One at a time is not charged for the start and the report."""
    server = StandIn(replies := script(count, count, recipes), LATENCY)
    (file := folder / f"{count}.txt").write_text("\n".join(replies), encoding="utf-8")
    environment = os.environ | {"PLAYPROOF_HOME": str(folder / "home"), **settings}
    command = [str(Path(sys.executable).with_name("playproof")), "bench", str(file), "--out", str(folder / str(count))]
    memory, cpu, began = [], {}, time.monotonic()
    queries: list[float] = []
    paces = []
    batch = psutil.Popen([*command, "--model", "m", "--base-url", server.url], env=environment, stdout=sys.stderr)
    while batch.poll() is None:
        total = 0
        for process in [batch, *batch.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
                kind = _kind(process)  # these two count the short-lived processes that they start
                cpu[process.pid] = kind, sum(process.cpu_times()[: 4 if kind in ("headless", "BuildWorker") else 2])
        memory.append(total / 1e9)
        paces.append(_pace())
        if ledger and time.monotonic() > began + _QUERY_SECONDS * (len(queries) + 1):
            asked = time.monotonic()
            ledger.sql(QUERIES[len(queries) % len(QUERIES)])
            queries.append(time.monotonic() - asked)
        with suppress(psutil.TimeoutExpired):
            batch.wait(_SAMPLE_SECONDS)
    seconds, rows = time.monotonic() - began, pq.read_table(folder / str(count) / "results.parquet").to_pylist()
    games, spent = [row for row in rows if row["succeeded"]], defaultdict[str, float](float)
    for kind, used in cpu.values():
        spent[kind] += used
    spent.pop("renderer", None)
    fifths = [max(memory[at * len(memory) // 5 :][: len(memory) // 5 + 1]) for at in range(5)]
    figures = {
        "briefs": count,
        "games": len(games),
        "different sources": len({row["source_hash"] for row in games}),
        "archetypes": len({row["archetype"] for row in games}),
        "repaired": sum(row["fail_count"] > 0 for row in games),
        "seconds": round(seconds),
        "games a minute": round(len(games) / seconds * 60, 1),
        "GB (PSS), the most in each fifth": [round(each, 2) for each in fifths],
        "ledger queries, median and slowest": [round(pick(queries or [0]), 2) for pick in (statistics.median, max)],
        "ms for a fixed loop, least and mean": [round(pick(paces), 1) for pick in (min, statistics.mean)],
        "seconds in the gates for each game": round(statistics.mean(row["gate_seconds"] for row in rows), 2),
        "CPU seconds for each game": {kind: round(used / count, 3) for kind, used in sorted(spent.items())},
    }
    print(json.dumps(figures), flush=True)
    server.shutdown()
    seconds = seconds if ledger else json.loads((folder / str(count) / "summary.json").read_bytes())["seconds"]
    return len(games) / seconds * 60


def main(counts: list[int], recipe: list[str] | None = None, serial: bool = True) -> None:
    recipes = recipe or recipe_names()
    with tempfile.TemporaryDirectory() as name:
        ledger = _fill_ledger((folder := Path(name)) / "home")
        rates = {count: _measured(folder, count, recipes, ledger) for count in counts}
        alone = serial and _measured(folder, SERIAL_BRIEFS, recipes, None, PLAYPROOF_MAX_RUNNING="1")
    for count, rate in rates.items() if alone else []:
        print(f"{count:,} briefs: {rate / alone:.1f} times the rate of one run at a time")


if __name__ == "__main__":
    typer.run(main)
