"""The store's runs: their queue, checkpoints, events and model calls."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from playproof.contracts.assets import ImageFile
from playproof.contracts.base import digest
from playproof.contracts.batch import Outcome
from playproof.contracts.errors import BadInput
from playproof.contracts.library import Version
from playproof.contracts.run import RunResult, RunState, Status
from playproof.contracts.trace import Call, Event, Reply, Usage
from playproof.studio.batches import Batches
from playproof.studio.database import Database
from playproof.studio.designer.designs import Designs
from playproof.studio.library import Library

SERVICE = "service"
"""The owner of the runs that came over HTTP, whichever process is serving now."""
UPLOAD_DAYS = 7
_ACTIVE = "status IN ('queued', 'running')"


@dataclass(frozen=True)
class Budget:
    usd: float
    tokens: int
    usd_left: float
    tokens_left: int


class Store:
    def __init__(self, home: Path) -> None:
        self.home, self._db = home, Database(home)
        self.library, self.batches, self.designs = Library(self._db), Batches(self._db), Designs(self._db)

    def close(self) -> None:
        self._db.close()

    def earlier_run(self, key: str | None, order_hash: str) -> str | None:
        """The run that an Idempotency-Key already started."""
        row = self._db.execute("SELECT run_id, order_hash FROM runs WHERE idempotency_key = ?", key).fetchone()
        if row and row[1] != order_hash:
            raise BadInput("key_reused", "That Idempotency-Key was used for a different request.")
        return str(row[0]) if row else None

    def accept(self, state: RunState, owner: str, room: int, key: str | None = None, order_hash: str = "") -> str:
        """From here on the run is not lost, whatever dies."""
        with self._db.writing():
            if earlier := self.earlier_run(key, order_hash):
                return earlier
            self._require_room(owner, room)
            if state.request.change and state.request.change.base_version:
                self.library.info(state.game_id)  # it may just have been deleted
            if state.request.talk:
                self._require_quiet(state)
                self.designs.touch(state.request.talk.project)
            self._save(state)
            self._db.execute(
                "UPDATE runs SET owner = ?, idempotency_key = ?, order_hash = ? WHERE run_id = ?",
                *(owner, key, order_hash, state.run_id),
            )
        return state.run_id

    def requeue(self, state: RunState, owner: str, room: int) -> None:
        state.status, state.reason, state.error_code = "queued", None, None
        with self._db.writing():
            self._require_room(owner, room)
            self._require_quiet(state)
            self._save(state)
            self._db.execute(
                "UPDATE runs SET owner = ?, result = NULL, notices = -1 WHERE run_id = ?", owner, state.run_id
            )

    def next_trial(self, batch_id: str, after: int) -> RunState | None:
        """The batch's first run after that number which has not finished, begun or set going again."""
        with self._db.writing():
            if not self.batches.is_running(batch_id):
                return None
            run_id = self.batches.unfinished(batch_id, after)
            if state := self.state(run_id) if run_id else self.batches.begin_next(batch_id):
                state.status, state.reason, state.error_code = "queued", None, None
                self._save(state)
                self._db.execute("UPDATE runs SET owner = ?, result = NULL WHERE run_id = ?", batch_id, state.run_id)
                self.batches.reopen(state.run_id)
            return state

    def lease(self, name: str) -> BaseFileLock:
        """Of a run or a batch. It is a file lock, which the system releases if its process dies."""
        (self.home / "leases").mkdir(exist_ok=True)
        return FileLock(self.home / "leases" / name, blocking=False, thread_local=False)

    def is_at_work(self, batch_id: str) -> bool:
        """One that was killed is still marked as running, but nobody holds its lease."""
        if not self.batches.is_running(batch_id):
            return False
        try:
            with self.lease(batch_id):
                return False
        except (Timeout, RuntimeError):
            return True

    def delete_batch(self, batch_id: str) -> None:
        """Its games go too, except those that were changed or reviewed. The ledger keeps their figures."""
        self.batches.manifest(batch_id)
        try:
            with self.lease(batch_id):
                for game_id in self.batches.leftovers(batch_id):
                    self.library.purge(game_id, may_be_busy=True)
                self.batches.forget(batch_id)
        except (Timeout, RuntimeError):
            raise BadInput("run_in_progress", f"{batch_id} is being worked on: cancel it first.") from None

    def begin_build(self, state: RunState) -> None:
        """Of a designer's project. Its turn sees it through, so it takes no place in a queue."""
        with self._db.writing():
            self._save(state)
            self.designs.add_build(state)

    def _require_quiet(self, state: RunState) -> None:
        busy = self.designs.busy(state.request.talk.project) if state.request.talk else None
        if busy and busy[0] != state.run_id:
            raise BadInput("run_in_progress", f"The designer is still at work on this project, in {busy[0]}.")

    def _require_room(self, owner: str, room: int) -> None:
        if self._db.value(f"SELECT count(*) FROM runs WHERE {_ACTIVE} AND owner = ?", owner) >= room:
            raise BadInput("queue_full", f"The queue is full, with {room} runs: try again when some finish.")

    def active(self, owner: str) -> list[str]:
        rows = self._db.execute(f"SELECT run_id FROM runs WHERE {_ACTIVE} AND owner = ? ORDER BY rowid", owner)
        return [run_id for (run_id,) in rows]

    def is_active(self, run_id: str) -> bool:
        return bool(self._db.value(f"SELECT 1 FROM runs WHERE run_id = ? AND {_ACTIVE}", run_id))

    def run_ids(self, status: Status | None, limit: int, offset: int) -> list[str]:
        """But for those of batches, which would bury all others."""
        own = "coalesce(owner, '') NOT LIKE 'batch-%' AND (?1 IS NULL OR status = ?1)"
        query = f"SELECT run_id FROM runs WHERE {own} ORDER BY rowid DESC LIMIT ?2 OFFSET ?3"
        return [run_id for (run_id,) in self._db.execute(query, status, limit, offset)]

    def tally(self) -> dict[str, int]:
        return {row[0]: row[1] for row in self._db.execute("SELECT status, count(*) FROM runs GROUP BY status")}

    def checkpoint(self, state: RunState) -> None:
        with self._db.writing():
            self._save(state)

    def _save(self, state: RunState) -> None:
        self._db.execute(
            "INSERT INTO runs (run_id, game_id, status, max_cost, max_tokens) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (run_id) DO UPDATE SET status = excluded.status",
            *(state.run_id, state.game_id, state.status, state.request.max_cost, state.request.max_tokens),
        )
        self._db.execute(
            "INSERT INTO checkpoints VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET seq = excluded.seq, state = excluded.state WHERE excluded.seq >= seq",
            *(state.run_id, state.seq, state.model_dump_json()),
        )

    def state(self, run_id: str) -> RunState:
        if not (text := self._db.value("SELECT state FROM checkpoints WHERE run_id = ?", run_id)):
            raise BadInput("unknown_run", f'There is no run "{run_id}" in this home.')
        return RunState.model_validate_json(text)

    def result(self, run_id: str) -> RunResult | None:
        """None while it is queued or running."""
        text = self._db.value("SELECT result FROM runs WHERE run_id = ?", run_id)
        return RunResult.model_validate_json(text) if text else None

    def finish(
        self,
        state: RunState,
        result: RunResult,
        made: Version | None,
        last: Event,
        outcome: Outcome,
        still: bytes | None,
    ) -> None:
        """The one place where a result is written. It numbers the version, if the run made one."""
        with self._db.writing():
            self._save(state)
            if made:
                result.link(self.library.add_version(state, made))
            self._db.execute(
                "UPDATE runs SET result = ?, notices = iif(owner = ?, 0, -1) WHERE run_id = ?",
                *(result.model_dump_json(), SERVICE, state.run_id),
            )
            if state.request.batch:
                self.batches.record(state.request.batch.batch_id, result, outcome, still)
            self._tell([last])

    def finished_runs(self) -> Iterator[RunState]:
        rows = self._db.execute("SELECT state FROM runs JOIN checkpoints USING (run_id) WHERE result NOT NULL")
        return (RunState.model_validate_json(state) for (state,) in rows)

    def unnotified(self) -> list[tuple[str, int]]:
        """The service's stopped runs whose callback is still due, each with the tries so far."""
        return [(row[0], row[1]) for row in self._db.execute("SELECT run_id, notices FROM runs WHERE notices >= 0")]

    def note_notice(self, run_id: str, tries: int) -> None:
        self._db.execute("UPDATE runs SET notices = ? WHERE run_id = ? AND notices >= 0", tries, run_id)

    def tell(self, events: list[Event]) -> None:
        with self._db.writing():
            self._tell(events)

    def _tell(self, events: list[Event]) -> None:
        for event in events:
            self._db.execute("INSERT INTO events (run_id, event) VALUES (?, ?)", event.run_id, event.model_dump_json())

    def events(self, after: int, run_id: str | None = None) -> list[tuple[int, Event]]:
        """Of one run, or of all."""
        where, values = ("AND run_id = ?", [run_id]) if run_id else ("", [])
        rows = self._db.execute(f"SELECT id, event FROM events WHERE id > ? {where} ORDER BY id", after, *values)
        return [(number, Event.model_validate_json(text)) for number, text in rows]

    def last_event(self) -> int:
        return int(self._db.value("SELECT max(id) FROM events") or 0)

    def keep_upload(self, image: ImageFile) -> str:
        text = image.model_dump_json()
        upload_id = f"upload-{digest(text)[:20]}"
        self._db.execute("DELETE FROM uploads WHERE created_at < date('now', ?)", f"-{UPLOAD_DAYS} days")
        self._db.execute("INSERT OR REPLACE INTO uploads (upload_id, image) VALUES (?, ?)", upload_id, text)
        return upload_id

    def upload(self, upload_id: str) -> ImageFile:
        if not (text := self._db.value("SELECT image FROM uploads WHERE upload_id = ?", upload_id)):
            raise BadInput("unknown_upload", f'There is no upload "{upload_id}". One is kept for {UPLOAD_DAYS} days.')
        return ImageFile.model_validate_json(text)

    def reply(self, run_id: str, key: str) -> Reply | None:
        query = "SELECT call FROM calls WHERE run_id = ? AND key = ? AND json_extract(call, '$.reply') NOT NULL"
        text = self._db.value(query, run_id, key)
        return Call.model_validate_json(text).reply if text else None

    def budget(self, run_id: str) -> Budget:
        """Only the holder of a run's lease spends from it. Tokens count where there is no price."""
        return Budget(
            *self._db.execute(
                "SELECT max_cost, max_tokens, max_cost - total(cost),"
                " max_tokens - coalesce(sum(tokens) FILTER (WHERE cost IS NULL), 0)"
                " FROM runs LEFT JOIN calls USING (run_id) WHERE run_id = ?",
                run_id,
            ).fetchone()
        )

    def hold(self, run_id: str, key: str, tokens: int, cost: float | None) -> int | None:
        statement = "INSERT INTO calls (run_id, key, tokens, cost) VALUES (?, ?, ?, ?)"
        return self._db.execute(statement, run_id, key, tokens, cost).lastrowid

    def release(self, held: int | None) -> None:
        self._db.execute("DELETE FROM calls WHERE id = ?", held)

    def record(self, call: Call) -> None:
        """Settles the call's reservation. One that may be billed, but reports no usage, keeps all that it reserved."""
        usage = call.usage or Usage(input_tokens=0, output_tokens=0, cost=0)
        sent, received = usage.input_tokens, usage.output_tokens
        tokens = None if sent is None or received is None else sent + received
        self._db.execute(
            "UPDATE calls SET call = ?, tokens = coalesce(?, tokens), cost = coalesce(?, cost)"
            " WHERE id = (SELECT max(id) FROM calls WHERE run_id = ? AND key = ?) AND call IS NULL",
            *(call.model_dump_json(exclude_defaults=True), tokens, usage.cost, call.run_id, call.key),
        )

    def calls(self, run_id: str) -> list[Call]:
        rows = self._db.execute("SELECT call FROM calls WHERE run_id = ? AND call NOT NULL ORDER BY id", run_id)
        return [Call.model_validate_json(text) for (text,) in rows]
