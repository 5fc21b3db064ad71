import asyncio
import sqlite3

import pytest
from filelock import FileLock

from playproof import Blocked
from playproof.contracts.run import RunRequest, RunState
from playproof.studio.home import Home
from playproof.studio.ledger import Ledger
from playproof.studio.store import Store


def state(**changes):
    request = RunRequest(brief="b", seed=1, model="m", escalate_after=5, give_up_after=8, max_cost=1, max_tokens=100)
    return RunState(run_id="run", game_id="game", request=request, **changes)


def test_an_older_checkpoint_never_replaces_a_newer(tmp_path):
    store = Store(tmp_path)
    for seq, node in [(1, "design"), (3, "validate"), (2, "fill")]:
        store.checkpoint(state(seq=seq, node=node))
    assert Store(tmp_path).state("run").node == "validate"


def test_a_home_from_a_later_release_is_left_alone(tmp_path):
    sqlite3.connect(tmp_path / "store.sqlite").execute("PRAGMA user_version = 999")
    with pytest.raises(Blocked, match="later Playproof"):
        Store(tmp_path)


def test_writers_never_wait_for_a_reader_and_rows_fold_in_once(tmp_path):
    ledger = Ledger(tmp_path)
    with FileLock(tmp_path / "ledger.lock"):
        ledger.spool({"runs": [{"id": "a", "status": "blocked", "model": "m", "cost": None}]})
        ledger.spool({"runs": [{"id": "a", "status": "succeeded", "model": "m", "cost": 0.5}]})
        ledger.spool({"runs": [{"id": "b", "status": "blocked", "model": "m", "cost": 0}]})
    for _ in range(2):
        assert ledger.sql("SELECT finished, success_rate, blocked FROM success").to_pylist() == [
            {"finished": 1, "success_rate": 1, "blocked": 1}
        ]


def test_a_run_outlives_its_ledger(studio, home):
    studio.sql("SELECT 1")
    spool = home / "ledger-spool"
    spool.mkdir(exist_ok=True)
    spool.rename(home / "aside")
    spool.touch()
    try:
        result = studio.make("a branching story")
    finally:
        spool.unlink()
        (home / "aside").rename(spool)
    assert result.status == "succeeded"
    assert "ledger could not be written" in result.warnings[0]


def test_a_run_ends_even_if_its_dump_cannot_be_written(tmp_path):
    (tmp_path / "dumps").write_text("in the way")
    asyncio.run(Home(tmp_path, tmp_path).finish(state(status="failed"), None, None))
    assert Store(tmp_path).result("run").warnings[0].startswith("The dump could not be written")
