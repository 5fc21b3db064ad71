"""Batches, through Python, on a scripted server."""

import json
import threading
from collections import Counter

import pytest
from browsing import with_browser
from scripted import BRIEF, BROKEN, NONSENSE, Raw, code, completion, good_replies, rows
from served import until

from playproof import BadInput, Studio
from playproof.contracts.batch import BatchOrder
from playproof.studio.prompts import VERSIONS, prefix

MARKUP = "<img src=x onerror=alert(1)>"
PRICED = {"models": {"cheap": {"price": {"input": 1, "output": 1}}}, "max_output_tokens": 1000}


def briefs(count):
    return [BRIEF + "!" * number for number in range(count)]


def brief_of(request):
    return json.loads(request.messages[1]["content"].rpartition("\n")[2])


@pytest.fixture
def hopeless(scripted):
    """Each run fails at its design, so no browser is waited for."""
    server = scripted(design=NONSENSE["design"])
    server.settings |= {"give_up_after": 1}
    return server


def test_two_models_are_compared_brief_by_brief_in_a_report(studio, scripted, tmp_path):
    server = scripted(logic=[lambda request: BROKEN if request.model == MARKUP else code()])
    labelled = [{"brief": BRIEF, "id": MARKUP, "Archetype": "Generic"}, {"brief": f"={BRIEF}", "archetype": "pong"}]
    order = {"vary": {"model": ["good", MARKUP]}, "base_url": server.url, "give_up_after": 1}
    batch = studio.make_many(labelled, **order)
    assert [(run.brief[0], run.model, run.status) for run in batch] == [
        (first, model, status) for first in "a=" for model, status in [("good", "succeeded"), (MARKUP, "failed")]
    ]
    summary, table = batch.summary(), batch.table().to_pylist()
    (good, bad), (compared,) = summary.variants, summary.comparisons
    assert (summary.status, summary.total, summary.succeeded, summary.success_rate) == ("finished", 4, 2, 0.5)
    assert (good.first_try.count, bad.final.count, bad.by_gate["B_stable"].rate, bad.by_gate["A_boot"].rate) == (
        2,
        0,
        0,
        1,
    )
    assert (compared.final.difference, compared.worse, compared.final.p_value, compared.is_real) == (-1, 2, 0.5, False)
    assert (good.classification["archetype"].rate, good.cache_hit_rate, good.cost) == (0.5, 0.6, None)
    assert (bad.signatures[0].runs, bad.signatures[0].mended) == (2, 0)
    assert table[0]["seed"] == table[1]["seed"] != table[2]["seed"]
    assert rows(studio, f"SELECT count(DISTINCT variant) n FROM runs WHERE batch_id = '{batch.id}'") == [{"n": 2}]
    assert batch[0].game_id not in {each.game_id for each in studio.games()}

    asked, report = len(server.requests), batch.save(tmp_path / "out")
    assert studio.make_many(labelled, **order).save(tmp_path / "out") == report
    assert len(server.requests) == asked

    def follow(browser):
        page = browser.new_page()
        page.goto(report.as_uri())
        assert MARKUP in page.inner_text("body")
        assert page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth)") == [320] * 4
        page.locator(".card.good").first.click()
        page.wait_for_selector(".primary")
        page.go_back()
        page.check("#trouble")
        page.locator(".card:visible").first.click()
        assert "reading 'flap'" in page.inner_text("body")
        page.click("text=Play the best attempt")
        page.wait_for_selector(".primary")

    with_browser(follow)
    kept = studio.modify(batch[0].game_id, set={"/gameDefinition/title": "Mine"}).game_id
    other = batch[2].game_id
    studio.delete(other)
    assert batch.summary().succeeded == 2
    assert batch.save(tmp_path / "after").is_file()
    batch.delete()
    assert studio.game(kept).latest_version == 2
    with pytest.raises(BadInput, match="no run"):
        studio.result(table[1]["run_id"])


def test_a_pilot_and_more_repeats_belong_to_the_same_experiment(studio, hopeless):
    settings = hopeless.settings | PRICED
    pilot = studio.make_many(briefs(6), pilot=2, repeats=2, **settings).summary()
    assert (pilot.total, pilot.projection.runs) == (2, 12)
    with pytest.raises(BadInput, match="--max-cost"):
        studio.make_many(briefs(6), repeats=2, **settings)
    whole = studio.make_many(briefs(6), repeats=2, max_cost=50, timeout=60, **settings)
    assert whole.id == pilot.batch_id
    assert whole.summary().variants[0].cost.total == pytest.approx(pilot.projection.cost) == whole.info().spent
    assert Counter(map(brief_of, hopeless.asked("design"))) == dict.fromkeys(briefs(6), 2)
    assert [(run.brief, run.batch.repeat) for run in whole] == [(each, n) for each in briefs(6) for n in (1, 2)]
    assert whole.summary().interval[1] == pytest.approx(0.39, abs=0.01)  # that of 6 briefs, not of 12 runs


def test_what_affects_results_starts_a_new_experiment(hopeless, tmp_path):
    def named(texts=("pong",), **changes):
        order = BatchOrder(briefs=list(texts), seed=changes.pop("seed", 0))
        return studio._lab.order(order, hopeless.settings | changes).batch_id

    studio = Studio(home=tmp_path)
    (tmp_path / "own").mkdir()
    (tmp_path / "own/review.md").write_text("Be kind.")
    ids = [named(), named(["snake"]), named(seed=1), named(escalate_after=2), named(prompts=str(tmp_path / "own"))]
    assert named(concurrency=3, api_key="another-secret-key", stream=True) == ids[0]
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills/a.json").write_text("{}")
    assert len({*ids, named(), named(base_url="http://127.0.0.1:1/v1")}) == 7
    assert b"another-secret-key" not in b"".join(path.read_bytes() for path in tmp_path.glob("store.sqlite*"))


def test_variants_have_their_own_prompts_and_endpoint_and_a_key_stays_with_its_own(
    studio, hopeless, scripted, tmp_path, monkeypatch
):
    second, third = (scripted(**NONSENSE, other=["?"]) for _ in range(2))
    (tmp_path / "classify.md").write_text("Be brief.\n" + (VERSIONS / "v2/classify.md").read_text("utf-8"), "utf-8")
    monkeypatch.setenv("PLAYPROOF_API_KEY", "for-any-url")
    monkeypatch.setenv("THIRD_KEY", "for-the-third")
    variants = {"a": {}, "b": {"baseUrl": second.url, "prompts": str(tmp_path)}}
    variants["c"] = {"base-url": third.url, "api_key_env": "THIRD_KEY"}
    batch = studio.make_many(briefs(1), variants=variants, **hopeless.settings)
    keys = [{request.key for request in server.requests} for server in (hopeless, second, third)]
    assert keys == [{"for-any-url"}, {"none"}, {"for-the-third"}]
    assert second.requests[0].messages[0]["content"] == "Be brief.\n" + prefix("classify").content
    versions = rows(studio, f"SELECT prompt_version v FROM runs WHERE batch_id = '{batch.id}' ORDER BY variant")
    assert [each["v"][:3] for each in versions] == ["v2", "v2+", "v2"]


def test_a_batch_keeps_the_recipes_that_it_began_with(studio, hopeless):
    batch = studio.make_many(briefs(2), pilot=1, name="pinned", **hopeless.settings)
    (broken := studio.settings.skills_folder / "recipes/broken").mkdir(parents=True)
    (broken / "recipe.json").write_text("{")
    try:
        studio._office.store._db.execute("UPDATE batches SET pilot = NULL WHERE batch_id = ?", batch.id)
        assert batch.resume().info().counts == {"failed": 2}
    finally:
        (broken / "recipe.json").unlink()


def test_a_budget_pauses_it_unpassed_and_a_higher_one_goes_on(studio, hopeless):
    batch = studio.make_many(briefs(12), max_cost=0.05, **hopeless.settings | PRICED)
    info = batch.info()
    assert (info.status, info.error_code) == ("blocked", "batch_budget")
    assert 0 < len(hopeless.requests) * 0.0012 == pytest.approx(info.spent)
    assert info.spent <= 0.05
    assert batch.summary().variants[0].final.of == info.counts["failed"] < 12
    assert batch.resume(max_cost=100).info().counts == {"failed": 12}
    assert len(hopeless.requests) == 24


def test_a_bad_key_pauses_it_and_is_no_failed_game(studio, hopeless):
    hopeless.replies["design"], design = [Raw(401)], hopeless.replies["design"]
    batch = studio.make_many([f"{BRIEF} {number}" for number in range(500)], concurrency=200, **hopeless.settings)
    summary = batch.summary()
    assert (summary.status, summary.error_code, summary.success_rate) == ("blocked", "bad_key", None)
    assert 0 < summary.blocked <= 64 == studio.settings.max_running
    assert summary.variants[0].unfinished == 500 - summary.blocked
    with pytest.raises(BadInput, match=batch.id):
        studio.resume(batch[0].run_id)
    hopeless.replies["design"] = design
    again = studio.make_many([f"{BRIEF} {number}" for number in range(500)], pilot=2, **hopeless.settings)
    assert (again.info().counts, len(hopeless.asked("classify"))) == ({"failed": 2}, max(2, summary.blocked))


def test_a_key_that_is_mended_is_used_when_it_goes_on(studio, hopeless, monkeypatch):
    hopeless.replies["design"] = [lambda request: "?" if request.key == "mended" else Raw(401)]
    batch = studio.make_many(briefs(1), **hopeless.settings)
    monkeypatch.setenv("PLAYPROOF_API_KEY", "mended")
    assert (batch.info().status, batch.resume().info().status) == ("blocked", "finished")


def test_one_brief_that_is_blocked_is_tried_again_and_stops_no_other(studio, hopeless):
    hopeless.replies["design"] = [lambda request: Raw(400, "filtered") if brief_of(request) == BRIEF else "?"]
    info = studio.make_many(briefs(4), **hopeless.settings).info()
    assert (info.status, info.error_code, info.counts) == ("blocked", "request_rejected", {"blocked": 1, "failed": 3})
    assert len(hopeless.asked("design")) == 5


def test_a_single_request_goes_ahead_and_cancelling_loses_nothing(studio, hopeless):
    hopeless.replies["classify"] = [Raw(body=completion(good_replies()["classify"]), delay=0.2)]
    batch = studio.make_many(briefs(40), wait=False, concurrency=1, **hopeless.settings)
    until(lambda: len(batch) == 40)
    assert studio.make("a single one", concurrency=1, **hopeless.settings).status == "failed"
    with pytest.raises(BadInput, match="cancel it first"):
        batch.delete()
    with pytest.raises(BadInput, match="cut it short"):
        studio.make_many(briefs(40), pilot=1, **hopeless.settings)
    info = batch.cancel()
    assert (info.status, info.counts["cancelled"] > 20, info.counts.get("running")) == ("cancelled", True, None)
    hopeless.replies["classify"] = [good_replies()["classify"]]
    assert studio.batch(batch.id).resume().info().counts == {"failed": 40}


def test_it_outlives_the_coordinator_and_the_home(studio, hopeless):
    import ray

    go, company = threading.Event(), studio._office.company()
    hopeless.replies["design"] = [lambda _: go.wait(60) and "?"]
    batch = studio.make_many(briefs(5), wait=False, **hopeless.settings)
    until(lambda: len(hopeless.asked("design")) == 5)
    for actor in (company.coordinator, company.pools["home"].actors[0]):
        ray.kill(actor, no_restart=False)
    go.set()
    assert batch.wait().info().counts == {"failed": 5}
    assert len(hopeless.asked("classify")) == 5


@pytest.mark.parametrize(
    ("order", "says"),
    [
        ({"vary": {"modle": ["a"]}}, 'The nearest is "model"'),
        ({"vary": {"repair_mode": ["reply", "magic"]}}, 'Variant "repair_mode=magic"'),
        ({"vary": {"model": ["a", "a"]}}, "give each once"),
        ({"vary": {"tool_steps": list(range(1, 40))}}, "the limit is 32"),
        ({"variants": {"a": {"api_key_env": "NO_SUCH_KEY"}}}, "NO_SUCH_KEY"),
        ({"variants": {"a": {"prompts": "v1"}}}, r"a version \(v2\)"),
        ({"model": "replay:run-000000000000"}, "cannot use replay"),
        ({"model": "deepseek-flash", "base_url": "https://api.deepseek.com"}, "--max-cost"),
        ({"model": "mine", "base_url": "https://models.example/v1", "max_cost": 5}, "no known price"),
        ({"repeats": 0}, "repeats is wrong"),
        ({"briefs": [{"brief": "pong", "archetype": "ping"}]}, 'Brief 1: There is no archetype "ping"'),
        ({"briefs": ["pong", " "]}, "item 2: The brief is empty"),
        ({"briefs": "a game of pong"}, "There is no file"),
    ],
)
def test_a_bad_order_is_refused_before_anything_starts(order, says, tmp_path):
    with Studio(home=tmp_path) as studio:
        with pytest.raises(BadInput, match=says):
            studio.make_many(**{"briefs": ["pong"], "wait": False} | order)
        assert studio.batches() == []
