"""`playproof bench`: killed and run again, and on a cluster that loses a node."""

import json
import os
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager

import psutil
from scripted import BRIEF, Raw, completion, good_replies
from served import PLAYPROOF, kill, until

from playproof.studio.store import Store


def brief_in(prompt):
    return json.loads(prompt.rpartition("\n")[2])


@contextmanager
def started(command, folder, **environment):
    with (folder / "stderr").open("w") as log:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log, "text": True}
        process = psutil.Popen(command, cwd=folder, env=os.environ | environment, **pipes)
    try:
        yield process
    finally:
        if process.poll() is None:
            kill([process, *process.children(recursive=True)])


def states(store):
    return [store.state(run) for (run,) in store._db.execute("SELECT run_id FROM runs").fetchall()]


def test_killed_halfway_and_run_again_it_has_each_brief_once_and_repeats_no_recorded_call(scripted, cli, tmp_path):
    briefs = [BRIEF + "!" * number for number in range(8)]
    good = Raw(body=completion(good_replies()["design"]), delay=0.3)
    server = scripted(design=[lambda asked: good if brief_in(asked.messages[1]["content"]) in briefs[::2] else "?"])
    (tmp_path / "briefs.txt").write_text("\n".join(briefs))
    settings = {"PLAYPROOF_HOME": str(tmp_path / "home"), "PLAYPROOF_MAX_RUNNING": "3", "PLAYPROOF_GIVE_UP_AFTER": "1"}
    command = ["bench", "briefs.txt", "--out", "out", "--model", "cheap", "--base-url", server.url, "--json"]
    store = Store(tmp_path / "home")
    with started([PLAYPROOF, *command], tmp_path, **settings):
        until(lambda: sum(each.status in ("succeeded", "failed") for each in states(store)) >= 4)
    before = states(store)
    assert "running" in {each.status for each in before}
    recorded = {(call.role, each.request.brief) for each in before for call in store.calls(each.run_id) if call.reply}

    done = cli(*command, "--min-success-rate", "0.51", **settings)
    result = json.loads(done.stdout)
    assert (done.returncode, "4 of 8 runs, below the rate of 0.51" in done.stderr) == (1, True), done.stderr
    assert (result["total"], result["succeeded"], result["successRate"]) == (8, 4, 0.5)
    assert [run["brief"] for run in result["runs"]] == briefs
    assert len(states(store)) == 8
    asked = Counter((each.role, brief_in(each.messages[1]["content"])) for each in server.requests)
    assert {asked[call] for call in recorded} == {1}

    again = cli(*command[:-1], "--min-success-rate", "0.5", **settings)
    assert (again.returncode, "50.0% (21.5% to 78.5%)" in again.stdout) == (0, True)
    assert len(server.requests) == asked.total()
    (tmp_path / "out/manifest.json").write_text("mine")
    assert "already holds files" in cli(*command, **settings).stderr


CLUSTER = """
import json, os, sys, tempfile
from playproof.actors.embedded import NODE, private_ray
with tempfile.TemporaryDirectory(dir="/tmp") as folder, private_ray(folder):
    os.environ["RAY_TMPDIR"] = folder
    os.mkdir("ray")
    from ray.cluster_utils import Cluster
    cluster = Cluster()
    head = cluster.add_node(num_cpus=1, **NODE)
    worker = cluster.add_node(num_cpus=1, **NODE)
    own = {name: value for name, value in os.environ.items() if name.startswith("RAY_")}
    print(json.dumps([cluster.address, own, worker.all_processes["raylet"][0].process.pid]), flush=True)
    sys.stdin.read()
    cluster.shutdown()
"""


def test_both_nodes_of_a_cluster_run_gates_and_losing_one_loses_no_run(scripted, tmp_path):
    go, store = threading.Event(), Store(tmp_path / "home")
    server = scripted(logic=[lambda _: go.wait(90) and good_replies()["logic"]])
    (tmp_path / "briefs.txt").write_text("\n".join(BRIEF + "!" * number for number in range(10)))

    def machines():
        return {span.machine for state in states(store) for span in state.spans} - {None}

    with started([sys.executable, "-c", CLUSTER], tmp_path) as cluster:
        address, ray_settings, raylet = json.loads(cluster.stdout.readline())
        settings = {"PLAYPROOF_HOME": str(tmp_path / "home"), "PLAYPROOF_GATE_ACTORS": "1", **ray_settings}
        command = ["bench", "briefs.txt", "--model", "cheap", "--base-url", server.url, "--ray-address", address]
        with started([PLAYPROOF, *command, "--json"], tmp_path, **settings) as batch:
            worker = psutil.Process(raylet)
            until(lambda: len(worker.children(recursive=True)) > 6)  # its browser is up
            go.set()
            until(lambda: len(machines()) == 2)
            assert sum(each.status == "running" for each in states(store)) > 2
            kill([worker, *worker.children(recursive=True)])
            result = json.loads(batch.communicate(timeout=120)[0])
        cluster.communicate(timeout=30)
    assert [(run["status"], run["failCount"]) for run in result["runs"]] == [("succeeded", 0)] * 10
    assert len(server.asked("design")) == len(states(store)) == 10


def test_a_cluster_that_is_not_there_is_reported_at_once(cli):
    done = cli("make", "pong", "--ray-address", "127.0.0.1:1")
    assert (done.returncode, "No Ray cluster answers" in done.stderr) == (3, True)
