"""The shipped page, from file://, on the real clock, as a player meets it."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps

from browsing import with_browser
from games import changed, in_update
from playwright.sync_api import expect

from playproof.contracts.build import BuildRequest
from playproof.runtime.build import build
from playproof.runtime.inspector import check_once
from playproof.runtime.project import replay_page
from playproof.runtime.recipe import recipe

TICK = "__GameBundle.app.sim.world.tick"
BEE = "__GameBundle.app.sim.rt.one('bee').x"


def in_browser(test):
    """Gives a test `open(source)`."""

    def outer(tmp_path):
        def open_game(browser, source, host=None, watch=None, **context):
            built = build(BuildRequest(source=source))
            html = replay_page(source, built, watch) if watch else built.html
            (tmp_path / "game.html").write_text(html, encoding="utf-8")
            (tmp_path / "host.html").write_text(host or "", encoding="utf-8")
            page = browser.new_context(offline=True, **context).new_page()
            page.set_default_timeout(15_000)
            page.goto((tmp_path / ("host.html" if host else "game.html")).as_uri())
            return page

        with_browser(lambda browser: test(partial(open_game, browser)))

    outer = wraps(test)(outer)
    del outer.__wrapped__  # or pytest would ask for a fixture called open_game
    return outer


def until(page, condition):
    """Polls from outside, since the page's policy forbids the eval that wait_for_function uses."""
    for _ in range(300):
        if page.evaluate(condition):
            return
        page.wait_for_timeout(50)
    raise AssertionError(condition)


@in_browser
def test_title_play_pause_and_restart(open_game):
    page, errors = open_game(changed()), []
    page.on("pageerror", lambda error: errors.append(error))
    expect(page.get_by_role("heading", name="Honey Run")).to_be_visible()
    assert page.evaluate(TICK) == 0
    page.keyboard.press("Enter")
    page.keyboard.down("ArrowLeft")
    until(page, f"{BEE} < 300")
    page.keyboard.up("ArrowLeft")
    page.keyboard.press("Escape")
    paused_at = page.evaluate(TICK)
    page.wait_for_timeout(200)
    assert page.evaluate(TICK) == paused_at
    page.get_by_role("button", name="Restart").click()
    assert page.evaluate(BEE) == 360
    page.get_by_role("button", name="Sound on or off").click()
    page.reload()
    expect(page.locator("body.muted")).to_be_visible()
    assert errors == []


@in_browser
def test_the_world_keeps_its_pace_on_any_display(open_game):
    page = open_game(changed())
    page.get_by_role("button", name="Play").wait_for()
    second = f"(hz) => {{ const {{ app }} = __GameBundle; app.begin(false); for (let i = 0; i < hz; i++) app.advance(1000 / hz); return {TICK}; }}"
    assert [page.evaluate(second, hz) for hz in (30, 60, 75, 144, 240)] == [60] * 5


@in_browser
def test_the_end_latches_and_progress_is_saved(open_game):
    page = open_game(
        in_update("rt.state.score = 70; if (rt.level.index) rt.state.lives = 0; else rt.state.nectar = 99;")
    )
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("Level cleared!")).to_be_visible()
    until(page, "__GameBundle.app.screen === 'ended'")
    assert (
        page.evaluate(
            "__GameBundle.app.screenMs = 0, dispatchEvent(new KeyboardEvent('keydown', { code: 'Space' })), __GameBundle.app.screen"
        )
        == "ended"
    )
    expect(page.get_by_text("Best 70")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Continue from level 2")).to_be_visible()


@in_browser
def test_in_a_sandboxed_frame_keys_work_storage_is_denied_and_the_host_hears(open_game):
    host = """<script>heard = []; onmessage = (event) => heard.push(event.data.type)</script>
        <iframe src="game.html" sandbox="allow-scripts" width="900" height="700"></iframe><div style="height: 4000px">"""
    page = open_game(in_update('if (rt.pressed("puff")) rt.state.lives = 0;'), host)
    page.frame_locator("iframe").get_by_role("button", name="Play").click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    until(page, "heard.includes('end')")
    assert set(page.evaluate("heard")) == {"ready", "start", "score", "end"}
    assert page.evaluate("scrollY") == 0


SPEAKER = """heard = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...given) {
  const samples = this.buffer.getChannelData(0);
  heard.push({ loop: this.loop, seconds: this.buffer.duration, peak: samples.reduce((most, each) => Math.max(most, Math.abs(each)), 0) });
  return start.apply(this, given);
}; 0"""


@in_browser
def test_music_and_effects_reach_the_speaker_until_muted(open_game):
    page = open_game(in_update('if (rt.every(0.2)) rt.burst(9, 9, "pollen");'))
    page.evaluate(SPEAKER)
    page.get_by_role("button", name="Play").click()
    until(page, "heard.some((each) => each.loop) && heard.some((each) => !each.loop)")
    heard = page.evaluate("heard")
    assert [each["seconds"] for each in heard if each["loop"]] == [4]  # 16 eighth notes at 120 a minute
    assert all(0.01 < each["peak"] <= 1 for each in heard)
    page.keyboard.press("m")
    count = page.evaluate("heard.length")
    page.wait_for_timeout(500)
    assert page.evaluate("heard.length") == count


@in_browser
def test_reduced_motion_stills_the_effects(open_game):
    source = in_update('rt.shake(1); rt.burst(99, 99); rt.flash(rt.one("bee"));')
    look = """() => {
        const { app } = __GameBundle;
        app.begin(false);
        app.tick({});
        const { camera, world } = app.feel.frame(app.sim, 0.01);
        return [camera.x !== 360, world.some((each) => each.kind === "oval"), world.some((each) => each.white)];
    }"""
    for preference, moves in [("no-preference", True), ("reduce", False)]:
        page = open_game(source, reduced_motion=preference)
        page.get_by_role("button", name="Play").wait_for()
        assert page.evaluate(look) == [moves] * 3


@in_browser
def test_the_proof_plays_itself_to_the_same_win_and_saves_nothing(open_game):
    source = changed(edits={f"/gameDefinition/scenes/{level}/data/target": 2 for level in (0, 1)})
    with ThreadPoolExecutor(1) as thread:
        proof = thread.submit(check_once, source, os.environ.get("PLAYPROOF_BROWSER"), False).result()[1]
    page = open_game(source, watch=proof.recording)
    until(page, f"__GameBundle.app.screen === 'playing' && {TICK} > 0")
    page.keyboard.down("ArrowLeft")  # a viewer's keys do not disturb it
    expect(page.get_by_role("heading", name="You win!")).to_be_visible(timeout=30_000)
    assert page.evaluate("[__GameBundle.app.sim.world.state.score, __GameBundle.app.saved.now.best]") == [40, 0]


@in_browser
def test_an_idle_game_keeps_growing_after_a_reload(open_game):
    page = open_game(recipe("clicker").source)
    page.get_by_role("button", name="Play").click()
    for _ in range(5):
        page.locator(".stage").click()
    until(page, "__GameBundle.app.saved.now.carried.score >= 5")
    page.reload()
    page.get_by_role("button", name="Resume").click()
    assert page.evaluate("__GameBundle.app.score") >= 5


@in_browser
def test_a_sprite_can_be_see_through(open_game):
    page = open_game(
        changed(old="const ready =", new='g.sprite("bee", 360, 320, 600, { alpha: rt.state.nectar });\n  const ready =')
    )
    page.get_by_role("button", name="Play").wait_for()
    picture = """(alpha) => {
        const { app } = __GameBundle;
        app.sim.world.state.nectar = alpha;
        app.render();
        return app.adapter.canvas.toDataURL();
    }"""
    assert len({page.evaluate(picture, alpha) for alpha in (0, 0.5, 1)}) == 3


@in_browser
def test_markup_stays_text(open_game):
    text = '<!--<script></script><img src=x onerror="alert(1)">'
    page = open_game(changed(edits={"/gameDefinition/title": text, "/gameDefinition/hud/0/label": text}))
    expect(page.get_by_role("heading")).to_have_text(text)
    assert (page.title(), page.locator("img").count()) == (text, 0)


@in_browser
def test_an_error_is_shown_and_not_left_frozen(open_game):
    page = open_game(in_update('rt.one("wasp");'))
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text('There is no entity type "wasp"')).to_be_visible()


@in_browser
def test_game_code_gets_arithmetic_only_maths_that_agrees_with_the_real_thing(open_game):
    page = open_game(changed(append="export const hint = () => ({ maths: Math, power: (a, b) => a ** b });"))
    page.get_by_role("button", name="Play").wait_for()
    worst = page.evaluate("""() => {
        const { maths, power } = __GameBundle.app.sim.hooks.hint[0]();
        const worst = {};
        for (const name of "sin cos tan asin acos atan atan2 exp log log2 log10 pow cbrt hypot sinh cosh tanh".split(" ")) {
          worst[name] = maths[name] === Math[name] ? 1 : 0;
          for (let x = -60; x < 60; x += 0.0371) for (const y of [-3, 0, 0.5, 2, 2.7]) {
            const [ours, real] = [maths[name](x, y), Math[name](x, y)];
            const gap = Object.is(ours, real) ? 0 : Math.abs(ours - real) / Math.max(1, Math.abs(real));
            if (!(gap <= worst[name])) worst[name] = gap;
          }
        }
        return { ...worst, operator: Number(power(1.1, 2.7) !== maths.pow(1.1, 2.7)), whole: maths.log10(1000) - 3 };
    }""")
    assert {name: gap for name, gap in worst.items() if not gap < 1e-9} == {}
