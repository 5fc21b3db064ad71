"""The store's batches.

A batch is an endless sequence of trials, of which the first `wanted` are asked for. It goes repeat by repeat, through
the briefs in a shuffled order, and through the variants for each brief. So a pilot, or a batch that was cut short, is
a random sample in which the variants met the same briefs, and more repeats only make the sequence longer.
"""

import json
import secrets
import shutil
import time
from collections.abc import Iterator
from random import Random
from sqlite3 import Cursor, Row

from playproof.contracts.base import Contract, digest
from playproof.contracts.batch import BatchInfo, BatchStatus, Brief, Manifest, Outcome, Trial
from playproof.contracts.errors import BadInput, PlayproofError
from playproof.contracts.run import FINAL, InBatch, RunRequest, RunResult, RunState
from playproof.studio.database import Database

_OPEN = "('queued', 'running', 'blocked', 'cancelled')"
_ASKED = """FROM trials JOIN batch_briefs USING (batch_id, turn)
WHERE batch_id = ?1 AND number < (SELECT wanted FROM batches WHERE batch_id = ?1)"""


class Arm(Contract):
    """What a variant's runs need besides the manifest."""

    request: RunRequest
    api_key_env: str | None = None


class Plan(Contract):
    arms: dict[str, Arm]


class Terms(Contract):
    """What may differ between two orders of one batch."""

    repeats: int
    pilot: int | None
    max_cost: float | None

    def wanted(self, manifest: Manifest) -> int:
        briefs = min(self.pilot, manifest.briefs) if self.pilot else manifest.briefs * self.repeats
        return briefs * len(manifest.variants)


def new_ids() -> dict[str, str]:
    return {"run_id": f"run-{secrets.token_hex(6)}", "game_id": f"game-{secrets.token_hex(5)}"}


class Batches:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _row(self, batch_id: str) -> Row:
        if not (row := self._db.execute("SELECT * FROM batches WHERE batch_id = ?", batch_id).fetchone()):
            raise BadInput("unknown_batch", f'There is no batch "{batch_id}" in this home.')
        found: Row = row
        return found

    def accept(self, manifest: Manifest, plan: Plan, briefs: list[Brief], terms: Terms, served: bool) -> str:
        """Stores a new batch, or sets an earlier one going again."""
        db, batch_id = self._db, manifest.batch_id
        order = Random(manifest.seed).sample(range(len(briefs)), len(briefs))
        rows = [
            (batch_id, turn, at + 1, briefs[at].model_dump_json(exclude_none=True)) for turn, at in enumerate(order)
        ]
        with db.writing():
            if db.execute(
                "INSERT OR IGNORE INTO batches (batch_id, manifest, plan, status, served, wanted, repeats)"
                " VALUES (?, ?, '', 'finished', 0, 0, 0)",
                *(batch_id, manifest.model_dump_json()),
            ).rowcount:
                db.execute_many("INSERT INTO batch_briefs VALUES (?, ?, ?, ?)", rows)
            db.execute("UPDATE batches SET plan = ? WHERE batch_id = ?", plan.model_dump_json(), batch_id)
            self.set_going(batch_id, terms, served)
        return batch_id

    def set_going(self, batch_id: str, terms: Terms, served: bool) -> None:
        self._db.execute(
            "UPDATE batches SET served = ? OR (served AND status = 'running'), status = 'running', error_code = NULL,"
            " reason = NULL, wanted = ?, repeats = ?, pilot = ?, max_cost = ? WHERE batch_id = ?",
            *(served, terms.wanted(self.manifest(batch_id)), terms.repeats, terms.pilot, terms.max_cost, batch_id),
        )
        self.finish_if_done(batch_id)

    def finish_if_done(self, batch_id: str) -> bool:
        return bool(
            self._db.execute(
                "UPDATE batches SET status = 'finished', error_code = NULL, reason = NULL WHERE batch_id = ?1"
                " AND wanted = (SELECT count(*) FROM trials"
                f" WHERE batch_id = ?1 AND status NOT IN {_OPEN} AND number < wanted)",
                batch_id,
            ).rowcount
        )

    def stop(self, batch_id: str, status: BatchStatus, why: PlayproofError) -> None:
        self._db.execute(
            "UPDATE batches SET status = ?, error_code = ?, reason = ? WHERE batch_id = ? AND status = 'running'",
            *(status, why.code, why.message, batch_id),
        )

    def tick(self, batch_id: str, is_first: bool = False) -> None:
        """Adds the time since the last tick, so that the hours for which a batch lay killed do not count."""
        self._db.execute(
            "UPDATE batches SET seconds = seconds + iif(?1, 0, max(0, ?2 - coalesce(clock, ?2))), clock = ?2"
            " WHERE batch_id = ?3",
            *(is_first, time.time(), batch_id),
        )

    def manifest(self, batch_id: str) -> Manifest:
        return Manifest.model_validate_json(self._row(batch_id)["manifest"])

    def plan(self, batch_id: str) -> Plan:
        return Plan.model_validate_json(self._row(batch_id)["plan"])

    def is_running(self, batch_id: str) -> bool:
        return bool(self._db.value("SELECT status = 'running' FROM batches WHERE batch_id = ?", batch_id))

    def served(self) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT batch_id FROM batches WHERE served AND status = 'running'")]

    def info(self, batch_id: str) -> BatchInfo:
        row = self._row(batch_id)
        tally = "SELECT status, count(*) FROM trials WHERE batch_id = ? AND number < ? GROUP BY status"
        return BatchInfo.model_validate(
            {name: value for name, value in dict(row).items() if name in BatchInfo.model_fields}
            | {"total": row["wanted"], "manifest": json.loads(row["manifest"]), "spent": round(row["spent"], 9)}
            | {"counts": dict(map(tuple, self._db.execute(tally, batch_id, row["wanted"])))}
        )

    def all(self, limit: int = -1, offset: int = 0) -> list[BatchInfo]:
        query = "SELECT batch_id FROM batches ORDER BY rowid DESC LIMIT ? OFFSET ?"
        return [self.info(batch_id) for (batch_id,) in self._db.execute(query, limit, offset).fetchall()]

    def money_left(self, run_id: str) -> tuple[str, float, float] | None:
        """A run's batch, its budget, and what remains of that."""
        query = "SELECT batch_id, max_cost, max_cost - spent FROM trials JOIN batches USING (batch_id)"
        row = self._db.execute(f"{query} WHERE run_id = ? AND max_cost NOT NULL", run_id).fetchone()
        return row and (row[0], row[1], row[2])

    def affordable(self, batch_id: str, run_budget: float) -> float:
        """How many more runs its budget is likely to see through. Until some have finished, it expects the worst."""
        row = self._row(batch_id)
        if row["max_cost"] is None:
            return float("inf")
        each = (row["finished_cost"] + run_budget) / (row["finished"] + 1)
        return float((row["max_cost"] - row["finished_cost"]) / each)

    def unfinished(self, batch_id: str, after: int) -> str | None:
        """The run of the next trial that has begun and not finished."""
        first: str | None = self._db.value(
            f"SELECT run_id FROM trials WHERE batch_id = ?1 AND status IN {_OPEN} AND number > ?2"
            " AND number < (SELECT wanted FROM batches WHERE batch_id = ?1) ORDER BY +number LIMIT 1",
            *(batch_id, after),
        )
        return first

    def begin_next(self, batch_id: str) -> RunState | None:
        """Called within the transaction that stores the run."""
        db, batch = self._db, self._row(batch_id)
        number = db.value("SELECT coalesce(max(number) + 1, 0) FROM trials WHERE batch_id = ?", batch_id)
        if number >= batch["wanted"]:
            return None
        manifest, arms = Manifest.model_validate_json(batch["manifest"]), Plan.model_validate_json(batch["plan"]).arms
        visit, step = divmod(number, len(arms))
        repeat, turn = divmod(visit, manifest.briefs)
        variant = list(arms)[(visit + step) % len(arms)]  # each goes first as often as the others
        query = "SELECT row, brief FROM batch_briefs WHERE batch_id = ? AND turn = ?"
        row, text = db.execute(query, batch_id, turn).fetchone()
        seed = int(digest([manifest.seed, row, repeat])[:7], 16)
        place = InBatch(batch_id=batch_id, number=number, row=row, repeat=repeat + 1, variant=variant)
        own = {"brief": Brief.model_validate_json(text).brief, "seed": seed, "batch": place}
        state = RunState.model_validate({**new_ids(), "request": arms[variant].request.model_copy(update=own)})
        db.execute(
            "INSERT INTO trials (batch_id, number, turn, repeat, variant, seed, run_id, status)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, 'running')",
            *(batch_id, number, turn, place.repeat, variant, seed, state.run_id),
        )
        return state

    def reopen(self, run_id: str) -> None:
        self._db.execute("UPDATE trials SET status = 'running', outcome = NULL, result = NULL WHERE run_id = ?", run_id)

    def record(self, batch_id: str, result: RunResult, outcome: Outcome, thumbnail: bytes | None) -> None:
        """Called within the transaction that ends the run."""
        self._db.execute(
            "UPDATE trials SET status = ?, outcome = ?, result = ?, thumbnail = ? WHERE run_id = ?",
            *(result.status, outcome.model_dump_json(), result.model_dump_json(), thumbnail, result.run_id),
        )
        if result.status in FINAL:
            self._db.execute(
                "UPDATE batches SET finished = finished + 1, finished_cost = finished_cost"
                " + (SELECT total(cost) FROM calls WHERE run_id = ?) WHERE batch_id = ?",
                *(result.run_id, batch_id),
            )
        self.tick(batch_id)

    def _in_order(self, batch_id: str, columns: str, limit: int = -1, offset: int = 0) -> Cursor:
        """By the input's order, then by repeat, then in the variants' order."""
        names = json.dumps(list(self.manifest(batch_id).variants))
        rank = "(SELECT key FROM json_each(?2) WHERE value = variant)"
        page = f"SELECT trials.rowid AS id, row, brief {_ASKED} ORDER BY row, repeat, {rank} LIMIT ?3 OFFSET ?4"
        query = f"WITH page AS MATERIALIZED ({page}) SELECT {columns} FROM page CROSS JOIN trials ON trials.rowid = id"
        return self._db.execute(query, batch_id, names, limit, offset)

    def trials(self, batch_id: str) -> list[Trial]:
        return [
            Trial(
                **{name: row[name] for name in ("row", "repeat", "variant", "seed")},
                brief=Brief.model_validate_json(row["brief"]),
                outcome=Outcome.model_validate_json(row["outcome"])
                if row["outcome"]
                else Outcome(run_id=row["run_id"], status="running"),
            )
            for row in self._in_order(batch_id, "row, repeat, variant, seed, brief, run_id, outcome")
        ]

    def results(self, batch_id: str, limit: int, offset: int) -> Iterator[tuple[str, RunResult | None]]:
        for run_id, text in self._in_order(batch_id, "run_id, result", limit, offset).fetchall():
            yield run_id, text and RunResult.model_validate_json(text)

    def thumbnail(self, run_id: str) -> bytes | None:
        image: bytes | None = self._db.value("SELECT thumbnail FROM trials WHERE run_id = ?", run_id)
        return image

    def leftovers(self, batch_id: str) -> list[str]:
        """The games of its runs, except those that someone has since changed or reviewed for the feed."""
        query = """SELECT game_id FROM trials JOIN runs mine USING (run_id) WHERE batch_id = ?
        AND NOT EXISTS (SELECT 1 FROM runs WHERE game_id = mine.game_id AND run_id != mine.run_id)
        AND NOT EXISTS (SELECT 1 FROM reviews WHERE game_id = mine.game_id)"""
        return [game_id for (game_id,) in self._db.execute(query, batch_id)]

    def forget(self, batch_id: str) -> None:
        with self._db.writing():
            for table in ("trials", "batch_briefs", "batches"):
                self._db.execute(f"DELETE FROM {table} WHERE batch_id = ?", batch_id)
        shutil.rmtree(self._db.home / "batches" / batch_id, ignore_errors=True)
