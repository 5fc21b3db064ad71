"""Whatever is killed, every accepted run finishes once."""

import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

import psutil
import pytest
from scripted import BRIEF, Raw, completion, good_replies
from served import Served, kill, until

from playproof import Studio
from playproof.studio.store import Store

RUNS = 20


@pytest.mark.slow
def test_runs_outlive_a_role_actor_a_browser_the_coordinator_and_the_service(scripted, tmp_path):
    slow = {role: [Raw(body=completion(good_replies()[role]), delay=2)] for role in ("design", "logic")}
    server, store = scripted(**slow), Store(tmp_path / "home")
    settings = {"model": "cheap", "base_url": server.url}
    briefs = [BRIEF + "!" * number for number in range(RUNS)]

    def finished():
        return sum(bool(store.result(run)) for run in runs)

    def asked():
        return Counter((each.role, each.messages[1]["content"].rpartition("\n")[2]) for each in server.requests)

    def recorded():
        return {
            (call.role, call.messages[1].content.rpartition("\n")[2])
            for run in runs
            for call in store.calls(run)
            if call.reply
        }

    def strike(victims):
        """Notes how often each call that is on record by now has been sent."""
        assert victims
        assert finished() < RUNS
        on_record = recorded()
        moments.append({call: times for call, times in asked().items() if call in on_record})
        kill(victims)

    moments = []
    with Served(tmp_path / "home", **settings) as service:
        assert (
            service.http.put("/settings", json={"model": "m", "baseUrl": server.url}).json()["errorCode"]
            == "settings_pinned"
        )
        runs = [service.start(brief=brief) for brief in briefs]
        until(lambda: len(server.asked("design")) == RUNS)
        strike(service.named("ray::RoleWorker"))
        until(lambda: finished() >= 1)
        strike([each for each in service.named("headless") if "--type=" not in " ".join(each.cmdline())])
        until(lambda: finished() >= 2)
        strike(until(lambda: service.named("--type=renderer")))
        until(lambda: finished() >= 3)
        strike(service.named("ray::Coordinator"))
        until(lambda: finished() >= 8)
        family = service.family()
        strike([service.process])
        service.process.wait()
        workers = [each for each in family if is_a_worker(each)]
        until(lambda: not any(map(is_a_worker, workers)), 30)
        kill(family)
    assert finished() < RUNS
    with Served(tmp_path / "home", **settings) as service:
        results = [service.result(run) for run in runs]
        rows = Studio(service.url).sql("SELECT count(*) n, count(DISTINCT game_id) games FROM runs").to_pylist()
    assert {(each["status"], each["version"], each["failCount"]) for each in results} == {("succeeded", 1, 0)}
    assert rows == [{"n": RUNS, "games": RUNS}]
    assert all(sum(event.kind == "stopped" for _, event in store.events(0, run)) == 1 for run in runs)
    assert all(Counter(call.role for call in store.calls(run) if call.reply).most_common(1)[0][1] == 1 for run in runs)
    assert all(moment and asked()[call] == times for moment in moments for call, times in moment.items())


def is_a_worker(process):
    try:
        return (
            process.name().startswith("ray::")
            and "Agent" not in " ".join(process.cmdline())
            and process.status() != psutil.STATUS_ZOMBIE
        )
    except psutil.Error:
        return False


def test_a_call_on_its_way_when_the_coordinator_dies_is_not_sent_again(studio, scripted):
    import ray

    def kill_once(event):
        if event.name == "design" and event.kind == "asked" and not server.asked("logic") and not killed:
            until(lambda: server.asked("design"))
            killed.append(ray.kill(studio._office.company().coordinator, no_restart=False))

    server, killed = scripted(design=[Raw(body=completion(good_replies()["design"]), delay=4)]), []
    assert studio.make(BRIEF, on_event=kill_once, **server.settings).status == "succeeded"
    assert (len(killed), len(server.asked("design"))) == (1, 1)


FROM_A_FILE = """
import sys, time, yaml
from playproof import Studio
from playproof.actors.embedded import EMBEDDED
EMBEDDED.acquire()  # in place of a cluster
try:
    from ray import serve
    from ray.serve.context import _get_global_client
    from ray.serve.schema import ServeDeploySchema
    config = yaml.safe_load(open(sys.argv[1]))
    config["http_options"]["port"] = int(sys.argv[2])
    serve.start(http_options=config["http_options"])
    _get_global_client().deploy_apps(ServeDeploySchema.model_validate(config), _blocking=True)  # as `serve deploy` does
    studio = Studio(f"http://127.0.0.1:{sys.argv[2]}")
    assert studio.make("pong", max_cost=0.25).status == "succeeded"
    studio.make("pong", max_cost=0.5)
finally:
    EMBEDDED.release()
"""


@pytest.mark.slow
def test_the_service_deploys_from_a_serve_config_file(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setenv("PLAYPROOF_HOME", str(tmp_path))
    config = Path(__file__).parent.parent / "examples/serve.yaml"
    done = subprocess.run(
        [sys.executable, "-c", FROM_A_FILE, config, str(port)], capture_output=True, text=True, timeout=150
    )
    assert "lets a run spend $0.25 at most" in done.stderr, done.stderr[-2000:]
