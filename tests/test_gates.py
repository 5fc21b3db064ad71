"""The gates, in real Chromium."""

import pytest
from games import GAME_JS, changed, in_update, line_of, rejecting

from playproof.contracts.build import BuildRequest
from playproof.contracts.verdict import GATE_NAMES
from playproof.runtime.build import build
from playproof.runtime.gates import GATES
from playproof.runtime.project import source_of
from playproof.runtime.recipe import example, recipe, recipe_names
from playproof.studio.composer.composition import compose
from playproof.studio.composer.retrieval import guides

ALWAYS_NECTAR = "rt.state.nectar += 1; rt.state.score += 1;"
ONLY_ONE = {
    "A_boot": changed(append='const first = [].find(Boolean).name;\nif (first) throw new Error("x");'),
    # Skilled play never holds two opposite keys; random input does.
    "B_stable": in_update('if (rt.held("left") && rt.held("right")) rt.one("bee").wings.flap();'),
    # A counter outside the state is the same on every fresh start, so only a rewind shows it.
    "C_replay": changed(
        old="export function start(rt) {",
        new="let beats = 0;\nexport function onTimer(rt) {\n  beats += 1;\n  rt.state.beats = beats;\n"
        "  rt.after(0.1, 'beat');\n}\n"
        "export function start(rt) {\n  beats = 0;\n  rt.after(0.1, 'beat');",
        edits={"/config/spiderSpeed/value": 40},
    ),
    "D_render": changed(
        old='"#ffd166");', new='"#ffd166");\n  g.text("Nectar is the sweetest thing of all", 700, 40);'
    ),
    "E_brief": changed(edits={"/claims/1/check": ["$state.lives", "==", 5]}),
    "F_wiring": changed(edits={"/gameDefinition/entities/wasp": {}}),
    "G_outcome": changed(edits={"/gameDefinition/scenes/1/data/target": 100_000}),
    "H_progress": changed(edits={"/gameDefinition/rules/progress": "$state.best", "/gameDefinition/state/best": 0}),
    "I_control": changed(edits={"/gameDefinition/controls/dive": {"kind": "key", "label": "Dive", "keys": ["KeyX"]}}),
}


def test_there_are_nine_gates_with_the_contract_names():
    assert tuple(gate.NAME for gate in GATES) == GATE_NAMES == tuple(ONLY_ONE)


@pytest.mark.parametrize("name", ["example", *recipe_names()])
def test_a_good_game_passes_with_a_proof(name, prove):
    proof = prove((example() if name == "example" else recipe(name)).source)
    assert [str(finding) for _, finding in proof.verdict.errors()] == []
    assert proof.verdict.passed
    assert sum(ticks for ticks, _ in proof.recording.inputs) / 60 == pytest.approx(
        proof.verdict.played_seconds, abs=0.01
    )
    assert sorted(proof.screenshots) == ["desktop.jpg", "phone.jpg"]


@pytest.mark.parametrize("gate", ONLY_ONE)
def test_each_gate_alone_rejects_its_game(gate, prove):
    verdict = prove(ONLY_ONE[gate]).verdict
    assert rejecting(verdict) == [gate]
    assert not verdict.passed
    if gate != "A_boot":  # nothing else can judge a game that does not start
        assert sum(each.passed for each in verdict.gates.values()) == 8
    assert all(finding.line or finding.pointer for _, finding in verdict.errors())


def test_the_verdict_repeats(prove):
    first, second = (prove(recipe("platformer").source) for _ in range(2))
    assert first.recording == second.recording
    assert first.verdict.win_state_hash == second.verdict.win_state_hash


@pytest.mark.parametrize(
    ("statement", "gate", "says"),
    [
        ('if (rt.time > 2) rt.one("bee").wings.flap();', "B_stable", "Cannot read properties of undefined"),
        ("if (rt.time > 2) for (;;) rt.state.score += 0;", "B_stable", "never ends"),
        ("if (rt.time > 2) rt.state.recharge += rt.state.bonus;", "B_stable", "rt.state.recharge became NaN"),
        ('for (let i = 0; i < 99; i++) rt.spawn("flower", { x: -900 });', "B_stable", '3000 "flower" entities'),
        ("if (rt.time > 2) rt.after(1, () => {});", "B_stable", "takes a name, not a function"),
        ('if (rt.time > 2) rt["random" + "Int"](1, 2);', "B_stable", 'The nearest is "random"'),
        ("if (rt.time > 9999) rt.spawnEntity();", "F_wiring", 'The nearest is "spawn"'),
        ('if (rt.time > 9999) rt.all("spyder");', "F_wiring", 'The nearest is "spider"'),
        ("if (rt.time > 9999) rt.state.score = rt.config.beSpeed;", "F_wiring", 'The nearest is "beeSpeed"'),
        ("if (rt.time > 2) rt.win();", "G_outcome", "decides the win"),
        ("if (rt.time > 2) Array.prototype.every = () => true;", "B_stable", "read only"),
        ('if (rt.time > 2) (() => {}).constructor("return this")();', "B_stable", "Content Security Policy"),
        ("if (rt.time > 2) (function () { return this; })().close();", "B_stable", "undefined"),
    ],
)
def test_a_finding_names_its_line(statement, gate, says, prove):
    source = in_update(statement)
    finding = prove(source).verdict.gates[gate].findings[0]
    assert says in finding.message
    assert (finding.file, finding.line) == (GAME_JS, line_of(source, statement))


def test_a_crash_comes_with_the_input_that_reproduces_it(prove):
    finding = prove(ONLY_ONE["B_stable"]).verdict.gates["B_stable"].findings[0]
    assert set(finding.reproduce.inputs[-1][1]["hold"]) == {"left", "right"}


def test_a_request_to_the_network_fails_boot(prove, scripted):
    server, source = scripted(), example().source
    built = build(BuildRequest(source=source))
    built.html = built.html.replace("</body>", f'<img src="{server.url}/pixel.png"></body>')
    verdict = prove(source, built).verdict
    assert rejecting(verdict) == ["A_boot"]
    assert server.connections == 0
    assert server.url in verdict.gates["A_boot"].findings[0].message


@pytest.mark.parametrize(
    ("source", "gate", "says"),
    [
        (in_update(f"if (rt.time > 1 && rt.every(0.1)) {{ {ALWAYS_NECTAR} }}"), "H_progress", "by idling"),
        (in_update(f'if (rt.held("puff")) {{ {ALWAYS_NECTAR} }}'), "H_progress", "the one input"),
        (changed(edits={"/gameDefinition/entities/bee/render": {"shape": "none"}}), "D_render", "cannot be seen"),
        (in_update("rt.state.lives = 3;"), "G_outcome", "failed to lose"),
        (
            changed(
                old='const bee = rt.one("bee");\n  const [flower',
                new='rt.state.nectar = 99; const bee = rt.one("bee");\n  const [flower',
            ),
            "G_outcome",
            "replayed without the bot",
        ),
        (
            changed(old="const ready =", new="rt.state.score += 1;\n  const ready ="),
            "C_replay",
            "overlay() changed the game",
        ),
        (
            changed(old="export function onPress", new="export function onKeyPress"),
            "F_wiring",
            'The nearest is "onPress"',
        ),
        (
            changed(
                "dodge",
                edits={
                    "/gameDefinition/behaviors/0/params/left": "right",
                    "/gameDefinition/behaviors/0/params/right": "left",
                },
            ),
            "I_control",
            "opposite way",
        ),
        (changed("narrative", edits={"/gameDefinition/scenes/0/data/story/row/choices": []}), "G_outcome", "stranded"),
        (
            changed("narrative", edits={"/gameDefinition/rules/endings/secret": "Secret"}),
            "G_outcome",
            'the ending "secret"',
        ),
        (changed(edits={"/assets/bee/emoji": "🐈"}), "E_brief", "drawn as 🐈"),
        (
            changed(
                edits={"/claims/1": {"says": "never hurt", "kind": "invariant", "check": ["$state.lives", "==", 3]}}
            ),
            "E_brief",
            "became 2",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_faults(source, gate, says, prove):
    assert says in " ".join(finding.message for name, finding in prove(source).verdict.errors() if name == gate)


def test_search_proves_a_game_whose_autoplay_is_broken(prove):
    verdict = prove(changed("match3", "moves(rt)[0] ?? null;", "({ button: 1 });")).verdict
    assert verdict.passed
    assert "no control has the kind" in verdict.gates["G_outcome"].findings[0].message


def tiny(profile, rules, code, controls=None):
    game = {
        "schemaVersion": 1,
        "profile": {"archetype": "generic", "tickModel": "turn-based", "inputModel": "discrete-choice", **profile},
        "gameDefinition": {
            "title": "Tiny",
            "state": {"score": 0, "turn": 0},
            "behaviors": [{"id": "game"}],
            "controls": controls or {"pick": {"kind": "button", "label": "Pick"}},
            "rules": {"goal": "Play.", **rules},
            "scenes": [{}],
        },
    }
    draw = "export function draw(rt, g) { g.circle(100 + rt.state.score * 9, 300 + rt.state.turn, 40, 'gold'); }"
    return source_of(game, {GAME_JS: f"{draw}\n{code}"})


BUTTONS = "export const panel = () => ({ buttons: ['1', '2', '3'].map((id) => ({ id, label: id })) });\n"
PROFILES = {
    "toy": tiny(
        {"goalKind": "toy"},
        {},
        "export function onTap(rt, at) { rt.state.turn = at.y / 9; }",
        {"poke": {"kind": "tap", "label": "Poke"}},
    ),
    "score": tiny(
        {"goalKind": "score"},
        {"lose": ["$state.turn", ">=", 10]},
        BUTTONS + "export function onButton(rt, id) { rt.state.score += id - 1 === rt.state.turn++ % 3; }",
    ),
    "chance": tiny(
        {"goalKind": "win", "chance": True},
        {"win": ["$state.score", ">=", 5], "lose": ["$state.turn", ">=", 12]},
        BUTTONS + "export function onButton(rt, id) { rt.state.turn++; rt.state.score += rt.int(1, 3) === +id; }",
    ),
    "two players": tiny(
        {"goalKind": "win", "players": 2},
        {"win": "code"},
        BUTTONS + "export function onButton(rt, id) { const s = rt.state; s.score += +id;"
        "if (s.score > 20) rt.win('', s.turn % 2 + 1); s.turn++; }",
    ),
    "long": tiny(
        {"goalKind": "win"},
        {
            "win": ["$state.score", ">=", 10**6],
            "milestone": ["$state.score", ">=", 30],
            "endgame": {"set": {"$state.score": 10**6 - 5}},
        },
        BUTTONS + "export function onButton(rt, id) { rt.state.score += id - 1 === rt.state.turn++ % 3 ? 1 : -1; }",
    ),
    "typed": tiny(
        {"goalKind": "win", "inputModel": "text-command"},
        {"win": ["$state.score", ">=", 6], "lose": ["$state.turn", ">=", 3]},
        "const hit = (rt, good) => { if (good) rt.state.score++; else rt.state.turn++; };\n"
        "export const onType = (rt, key) => hit(rt, key === 'abc'[rt.state.score]);\n"
        "export const onText = (rt, line) => hit(rt, rt.state.score > 2 && line === 'open');\n"
        "export const autoplay = ({ state }) => state.score < 3 ? { type: 'abc'[state.score] } : { text: 'open' };",
        {"line": {"kind": "text", "label": "Say"}, "keys": {"kind": "type", "label": "Spell"}},
    ),
}


@pytest.mark.parametrize("kind", PROFILES)
def test_no_good_game_has_to_invent_a_goal(kind, prove):
    verdict = prove(PROFILES[kind]).verdict
    assert [str(finding) for _, finding in verdict.errors()] == []
    assert verdict.passed


def test_a_grid_square_may_be_kept_in_the_state(prove):
    assert prove(
        in_update("rt.state.square = rt.state.same = rt.grid(3, 3, 40).cells[rt.state.nectar % 9];")
    ).verdict.passed


@pytest.mark.parametrize("speed", [300, 1400])
def test_a_bouncing_ball_strikes_a_solid_at_any_speed(speed, prove):
    spawn = [{"type": "ball", "x": 100, "y": 100, "vx": speed}, {"type": "brick", "x": 163, "y": 100}]
    edits = {
        "/gameDefinition/entities/ball": {"width": 12, "height": 12, "body": {"bounce": 1}},
        "/gameDefinition/entities/brick": {"collider": {"solid": True}},
        "/gameDefinition/behaviors/-": {
            "id": "smash",
            "use": "strike",
            "params": {"shot": "ball", "targets": ["brick"], "keep": True},
        },
        "/claims": [
            {"says": "It breaks", "kind": "scenario", "given": {"spawn": spawn}, "then": [["$count.brick", "==", 0]]}
        ],
    }
    assert prove(changed(edits=edits)).verdict.gates["E_brief"].findings == []


@pytest.mark.parametrize("name", ["pong", "snake", "board"])
def test_two_players_share_one_device(name, prove):
    composed, unmet = compose(f"{guides()[name].genre[0]} for two players", 1)
    assert (composed.source.game.profile.players, unmet) == (2, [])
    assert prove(composed.source).verdict.passed


def test_both_seats_must_be_able_to_win(prove):
    source = PROFILES["two players"]
    unfair = source.model_copy(update={"files": {GAME_JS: source.files[GAME_JS].replace("s.turn % 2 + 1", "1")}})
    assert "for player 2" in prove(unfair).verdict.gates["G_outcome"].findings[0].message


def test_a_button_hears_the_tap_that_follows_a_swipe(prove):
    hooks = """
export function onDrag(rt) { rt.state.swiped = rt.time; }
export function onButton(rt) { rt.state.pushed = rt.time; }
export function moves() { return [{ drag: { x: 100, y: 100, toX: 500, toY: 400 } }]; }
export function panel() { return { buttons: [{ id: "push", label: "Push" }] }; }
"""
    controls = {f"/gameDefinition/controls/{kind}": {"kind": kind, "label": kind} for kind in ("drag", "button")}
    assert prove(changed(append=hooks, edits=controls)).verdict.gates["I_control"].findings == []


def test_a_tall_entity_from_a_map_stands_where_it_was_put(prove):
    edits = {
        "/gameDefinition/entities/giant": {"width": 70, "height": 70, "body": {"gravity": 1500}},
        "/gameDefinition/entities/floor": {"collider": {"solid": True}},
        "/gameDefinition/legend": {"G": "giant", "#": "floor"},
        "/gameDefinition/scenes/0/map": ["." * 18] * 14 + ["..G" + "." * 15, "#" * 18],
        "/claims": [
            {
                "says": "It stands",
                "kind": "scenario",
                "then": [["$entity.giant.x", "==", 100], ["$entity.giant.y", "==", 565]],
            }
        ],
    }
    assert prove(changed(edits=edits)).verdict.gates["E_brief"].findings == []


def test_an_unproven_game_says_what_fell_out_of_the_world(prove):
    rock = {"transform": {"x": 9, "y": 9}, "body": {"gravity": 900}}
    edits = {"/gameDefinition/entities/key": rock, "/gameDefinition/rules/win": ["$count.key", "==", 0]}
    assert 'A "key" had fallen out' in prove(changed(edits=edits)).verdict.gates["G_outcome"].findings[0].message
