"""The HTTP API, on a real `playproof serve`."""

import asyncio
import io
import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from PIL import Image
from scripted import BRIEF, Raw, completion, design
from served import CAT, PLAYPROOF, until
from standardwebhooks import Webhook

from playproof import BadInput, Blocked, Studio
from playproof.runtime.project import read_project
from playproof.serve.app import api
from playproof.serve.service import Service
from playproof.studio.settings import Settings

TOKEN = "a-token-of-some-length"


@pytest.fixture(scope="module")
def cat(running_service):
    return running_service.result(running_service.start(brief=CAT, seed=1, metadata={"note": "please retry"}))


def events_of(service, run, **headers):
    blocks = service.http.get(f"/runs/{run}/events", headers=headers).text.split("\n\n")
    return [
        (block.split("\n")[0][4:], json.loads(block.partition("data: ")[2]))
        for block in blocks
        if block.startswith("id")
    ]


def test_a_run_gives_a_result_a_stream_that_resumes_and_a_sandboxed_game(service, cat):
    assert (cat["status"], cat["version"], cat["metadata"]) == ("succeeded", 1, {"note": "please retry"})
    events = events_of(service, cat["runId"])
    assert [event["name"] for _, event in events if event["kind"] == "gate"] == list(cat["verdict"]["gates"])
    assert events[-1][1]["kind"] == "stopped"
    assert events_of(service, cat["runId"], **{"Last-Event-ID": events[9][0]}) == events[10:]
    page, picture = service.http.get(cat["url"]), service.http.get(cat["thumbnailUrl"])
    policy = page.headers["content-security-policy"]
    assert policy.startswith("sandbox allow-scripts; default-src 'none'")
    assert policy.endswith("frame-ancestors 'self' https://blog.example")
    assert ("immutable" in page.headers["cache-control"], Image.open(io.BytesIO(picture.content)).format) == (
        True,
        "JPEG",
    )
    packed = service.http.get(cat["url"].replace("play", "export"))
    assert zipfile.ZipFile(io.BytesIO(packed.content)).read("index.html") == page.content


def test_an_idempotency_key_starts_one_run(service):
    def post(brief):
        return service.http.post("/studio/draft", json={"brief": brief}, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor(4) as threads:
        (run,) = {each.json()["runId"] for each in threads.map(post, ["snake"] * 4)}
    assert (post("pong").status_code, service.result(run)["design"]["profile"]["archetype"]) == (409, "snake")
    assert service.result(service.start("generate", draftId=run))["version"] == 1


def test_a_full_queue_answers_429_and_runs_can_be_cancelled_and_resumed(service, scripted):
    server = scripted(design=[Raw(delay=60), Raw(delay=60), design()])
    service.use(server)
    runs = [service.start(brief=BRIEF) for _ in range(4)]
    full = service.http.post("/studio/create", json={"brief": BRIEF})
    assert (full.status_code, full.json()["errorCode"], int(full.headers["retry-after"]) > 0) == (
        429,
        "queue_full",
        True,
    )
    until(lambda: len(server.asked("design")) == 2)
    assert [service.http.get(f"/runs/{run}").json()["status"] for run in runs] == [
        "running",
        "running",
        "queued",
        "queued",
    ]
    assert service.http.post(f"/runs/{runs[0]}/resume").status_code == 409
    assert [service.http.post(f"/runs/{run}/cancel").json()["status"] for run in reversed(runs)] == ["cancelled"] * 4
    assert Studio(service.url).resume(runs[0]).status == "succeeded"
    assert len(server.asked("classify")) == 2


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Host": "evil.example"}, 403),
        ({"Host": "127.0.0.1.evil.example", "Origin": "http://127.0.0.1.evil.example"}, 403),
        ({"Host": "games.example", "Origin": "https://games.example"}, 422),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 422),
    ],
    ids=str,
)
def test_a_foreign_origin_or_host_is_refused(headers, status, service):
    assert service.http.post("/studio/create", json={"brief": " "}, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("path", "body", "status", "error_code"),
    [
        ("/studio/create", json.dumps({"brief": "x" * 32_001}), 413, "brief_too_long"),
        ("/studio/create", json.dumps({"brief": "pong", "maxCost": 5}), 422, "over_budget"),
        ("/studio/create", json.dumps({"brief": "pong", "model": "folder:/tmp"}), 422, "bad_request"),
        ("/studio/create", json.dumps({"brief": "pong", "metadata": {"a": "\ud800"}}), 422, "bad_request"),
        ("/studio/create", json.dumps({"brief": "pong", "assets": {"player": "/etc/hostname"}}), 422, "unknown_upload"),
        ("/studio/create", "{", 422, "bad_request"),
        ("/studio/modify", json.dumps({"gameId": "none", "request": "5 lives"}), 404, "unknown_game"),
        ("/uploads", "x" * 10_000_001, 413, "body_too_large"),
        ("/uploads", "not a picture", 422, "bad_image"),
        ("/sql", json.dumps({"query": "FROM read_text('/etc/hostname')"}), 422, "bad_query"),
        ("/settings/test", json.dumps({"model": "folder:/tmp", "baseUrl": "http://127.0.0.1:1"}), 422, "bad_setting"),
    ],
    ids=range(11),
)
def test_bad_input_is_refused_by_name(path, body, status, error_code, service):
    response = service.http.post(path, content=body, headers={"content-type": "application/json"})
    assert (response.status_code, response.json()["errorCode"]) == (status, error_code)


def test_the_callback_is_signed_and_tried_again(service, sink):
    sink.refuse = 1
    run = service.start(brief="a spreadsheet", metadata={"note": "please retry"})
    (first, _), (headers, body) = until(lambda: len(posts := sink.about("/done", run)) == 2 and posts)
    assert Webhook(sink.SECRET).verify(body, headers) == service.result(run)
    assert first["webhook-id"] == headers["webhook-id"]


def test_each_node_is_a_span_and_a_metric(service, sink, cat):
    ((_, body),) = until(lambda: sink.about("/v1/traces", cat["runId"]))
    spans = ExportTraceServiceRequest.FromString(body).resource_spans[0].scope_spans[0].spans
    (root,) = [span for span in spans if any(each.value.string_value == cat["runId"] for each in span.attributes)]
    assert [span.name for span in spans if span.parent_span_id == root.span_id] == [
        "classify",
        "design",
        "fill",
        "validate",
        "build",
        "play",
        "emit",
    ]
    text = service.http.get("/metrics").text
    for line in (
        'playproof_runs{status="queued"} 0',
        'playproof_node_seconds_count{node="play"}',
        'route="/studio/create",status="202"',
    ):
        assert line in text


def test_studio_is_a_client_of_the_service(service, tmp_path):
    Image.new("RGB", (40, 40), "blue").save(tmp_path / "me.png")
    remote, events = Studio(service.url), []
    made = remote.make(
        f"{CAT} \u2028 猫",
        assets={"player": tmp_path / "me.png"},
        out=tmp_path / "cat",
        on_event=events.append,
        max_cost=0.5,
    )
    game = made.game_id
    assert (list(read_project(tmp_path / "cat").media), events[-1].kind) == (["assets/player.webp"], "stopped")
    assert remote.check(tmp_path / "cat").passed
    assert (remote.modify(tmp_path / "cat", "5 lives").version, remote.extend(game, "add a timer").version) == (2, 3)
    assert ("timeLimit" in remote.diff(game), remote.accept(game).version) == (True, 3)
    with pytest.raises(BadInput, match="a person must"):
        remote.publish(game)
    assert remote.publish(game, reviewed_by="tester") in remote.feed()
    assert remote.sql(f"SELECT count(*) n FROM runs WHERE game_id = '{game}'").to_pylist() == [{"n": 3}]
    assert game in [each.game_id for each in remote.games()]
    remote.delete(game)
    assert (service.http.get(made.url).status_code, game in [each.game_id for each in remote.feed()]) == (404, False)
    with pytest.raises(BadInput, match="service's own"):
        remote.make(CAT, model="other")
    with pytest.raises(Blocked, match="No service answers"):
        Studio("http://127.0.0.1:1").games()


def test_a_key_from_the_settings_screen_stays_out_of_the_home_and_with_its_url(service, scripted):
    first, second = scripted(other=["{}"]), scripted(other=[Raw(401, "{}")])
    shown = service.use(first, apiKey="sk-from-the-screen")
    assert (shown.json()["hasKey"], "sk-from" in shown.text) == (True, False)
    tried = [
        service.http.post("/settings/test", json={"model": "m", "baseUrl": each.url}).json()["ok"]
        for each in (first, second)
    ]
    assert (tried, first.requests[0].key, second.requests[0].key) == ([True, False], "sk-from-the-screen", "none")
    assert Settings.load({"home": service.home}).endpoint().api_key == "sk-from-the-screen"
    assert not [path for path in service.home.rglob("*") if path.is_file() and b"sk-from" in path.read_bytes()]


NOTEBOOK = """
import asyncio
from playproof import Studio
async def cell():  # a notebook's cells run inside an event loop
    with Studio() as studio:
        print(studio.make("pong").game_id, len(studio.sql("FROM runs")))
asyncio.run(cell())
"""


@pytest.mark.slow
def test_two_commands_and_a_notebook_share_the_home_with_the_service(service, cat):
    commands = [
        [PLAYPROOF, "make", "snake", "--json"],
        [PLAYPROOF, "modify", cat["gameId"], "7 lives", "--json"],
        [sys.executable, "-c", NOTEBOOK],
    ]
    environment = os.environ | {"PLAYPROOF_HOME": str(service.home)}
    others = [
        subprocess.Popen(each, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        for each in commands
    ]
    own = service.start("modify", gameId=cat["gameId"], request="8 lives")
    made, changed, cell = (each.communicate(timeout=150)[0] for each in others)
    assert [each.returncode for each in others] == [0, 0, 0]
    assert {json.loads(changed)["version"], service.result(own)["version"]} == {2, 3}
    assert {json.loads(made)["gameId"], cell.split()[0]} <= {
        each["gameId"] for each in service.http.get("/games").json()
    }
    assert events_of(service, json.loads(made)["runId"])[-1][1]["message"] == "succeeded"


def test_a_batch_outlives_its_client_which_attaches_again(service, scripted, tmp_path):
    service.use(server := scripted(design=[Raw(body=completion(design()), delay=0.5), "?"]))
    order = {"briefs": [BRIEF, BRIEF + "!"], "variants": {"short": {"giveUpAfter": 1}}}
    with Studio(service.url) as notebook:
        batch_id = notebook.make_many(wait=False, **order).id
    until(lambda: service.http.get(f"/batches/{batch_id}").json()["status"] == "finished")
    batch, asked = Studio(service.url).batch(batch_id).wait(), len(server.requests)
    assert sorted(run.status for run in batch) == ["failed", "succeeded"]
    assert (batch.summary().success_rate, batch.table().num_rows) == (0.5, 2)
    again = service.http.post("/batches", json=order)
    assert (again.status_code, again.json()["batchId"], len(server.requests)) == (202, batch_id, asked)
    (game,) = batch.save(tmp_path).parent.glob("games/*")
    page = service.http.get(f"/batches/{batch_id}/files/games/{game.name}")
    assert (page.content, page.headers["content-security-policy"][:7]) == (game.read_bytes(), "sandbox")
    assert service.http.get(f"/batches/{batch_id}/files/store.sqlite").status_code == 404
    for changes in ({"baseUrl": server.url}, {"apiKeyEnv": "HOME"}, {"prompts": "/etc"}, {"model": "folder:/tmp"}):
        assert (
            service.http.post("/batches", json=order | {"variants": {"a": changes}}).json()["errorCode"]
            == "bad_variant"
        )
    batch.delete()
    assert Studio(service.url).batches() == []


def test_another_address_needs_a_token(cli):
    done = cli("serve", "--host", "0.0.0.0")
    assert (done.returncode, "PLAYPROOF_TOKEN" in done.stderr) == (2, True)


def test_who_is_let_in(service, cat):
    """The real application, asked as from another machine, with no socket."""
    Studio(service.url).publish(cat["gameId"], 1, reviewed_by="tester")

    def statuses(paths, headers=None, sign_in=None, **settings):
        async def ask():
            app = api(Service(Settings.load({"home": service.home, **settings}), []))
            async with httpx2.AsyncClient(
                transport=httpx2.ASGITransport(app, client=("192.0.2.7", 1)), base_url="http://localhost"
            ) as http:
                await http.post("/session", json={"token": sign_in or ""})
                return [(await http.get(path, headers=headers)).status_code for path in paths]

        return asyncio.run(ask())

    paths = [
        "/",
        "/games",
        "/metrics",
        "/feed",
        cat["url"],
        cat["url"].replace("play", "whole"),
        cat["url"].replace("/1/", "/2/"),
    ]
    assert statuses(paths[:2]) == [403, 403]
    assert statuses(paths, {"Authorization": "Bearer wrong"}, "wrong", token=TOKEN) == [200] + [401] * 6
    assert statuses(paths, token=TOKEN, public_feed=True) == [200, 401, 401, 200, 200, 401, 401]
    assert (
        statuses(paths[:6], {"Authorization": f"Bearer {TOKEN}"}, token=TOKEN)
        == statuses(paths[:6], None, TOKEN, token=TOKEN)
        == [200] * 6
    )


def test_schemathesis_finds_no_5xx(service, cat, tmp_path):
    """Routes that take a URL are left out, since a made-up one would be called."""
    real = {"game_id": cat["gameId"], "run_id": cat["runId"], "version": 1}
    (tmp_path / "schemathesis.toml").write_text(
        "[parameters]\n" + "".join(f'"path.{name}" = {json.dumps(value)}\n' for name, value in real.items())
    )
    options = "--checks not_a_server_error --max-examples 8 --seed 1 --phases fuzzing --exclude-path-regex ^/settings --exclude-method DELETE"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{service.url}/openapi.json",
        *options.split(),
        "--suppress-health-check",
        "all",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
    until(lambda: not any(service.http.get("/runs", params={"status": each}).json() for each in ("queued", "running")))
