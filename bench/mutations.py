"""Ways to break a good game. Each says which gate should notice, and where its finding should point."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from playproof.contracts.claims import ValueClaim
from playproof.contracts.source import Source
from playproof.runtime.script import read_script
from playproof.studio.edits import edited


@dataclass(frozen=True)
class Mutant:
    source: Source
    place: str
    """The file that was broken, or the start of a pointer into game.json."""
    line: int | None = None
    """Where the fault shows on the very line that was planted."""
    page_edit: tuple[str, str] = ("", "")


Mutation = Callable[[Source], Mutant | None]
MUTATIONS: dict[str, tuple[str, Mutation]] = {}
_DEFINITION = "/gameDefinition"


def _planted(gate: str) -> Callable[[Mutation], Mutation]:
    def register(mutation: Mutation) -> Mutation:
        MUTATIONS[mutation.__name__.replace("_", " ")] = gate, mutation
        return mutation

    return register


def _own_file(source: Source) -> str:
    return next(each.path for each in source.game.game_definition.behaviors if not each.use)


def _in_hook(source: Source, hook: str, statement: str, top: str = "", exact: bool = False) -> Mutant:
    """Runs a statement after whatever the game's own hook does."""
    path = _own_file(source)
    text, call = source.files[path], ""
    if hook in read_script(text).exports:
        text = re.sub(rf"export (function|const) {hook}\b", rf"\1 {hook}", text)
        call = f"{hook}(rt, a, b);"
    text += f"{top}\nfunction mutated(rt, a, b) {{ {call}\n{statement}\n}}\nexport {{ mutated as {hook} }};\n"
    return Mutant(edited(source, {}, {path: text}), path, text.count("\n") - 2 if exact else None)


def _appended(source: Source, line: str) -> Mutant:
    path = _own_file(source)
    text = f"{source.files[path]}{line}\n"
    return Mutant(edited(source, {}, {path: text}), path, text.count("\n"))


def _set(source: Source, pointer: str, value: object, place: str = "") -> Mutant:
    return Mutant(edited(source, {pointer: value}), place or pointer)


def _progress(source: Source) -> str:
    return "rt" + source.game.game_definition.rules.progress.replace("$", ".")


def _win_now(source: Source) -> str | None:
    """A statement that meets the game's own rule for winning."""
    win = source.game.game_definition.rules.win
    if source.game.profile.goal_kind != "win" or source.game.profile.chance or source.game.profile.archetype == "idle":
        return None
    if win == "code":
        return f"{_progress(source)} += 1; rt.win();"
    if win and win[0].startswith("$state.") and win[1] in ("==", ">=", "<="):
        value = str(win[2]).replace("$", "rt.").replace("True", "true")
        return f"{_progress(source)} += 1; rt{win[0].replace('$', '.')} = {value};"
    return None


def _keys(source: Source) -> list[str]:
    return [name for name, control in source.game.game_definition.controls.items() if control.kind == "key"]


@_planted("A_boot")
def syntax_error(source: Source) -> Mutant:
    return _appended(source, "const speed = (1 + ;")


@_planted("A_boot")
def crash_on_load(source: Source) -> Mutant:
    return _appended(source, "[].find(Boolean).start();")


@_planted("A_boot")
def network_request(source: Source) -> Mutant:
    return _in_hook(source, "start", 'fetch("/scores");', exact=True)


@_planted("A_boot")
def outside_import(source: Source) -> Mutant:
    return _appended(source, 'import "../../../secrets.js";')


@_planted("B_stable")
def late_crash(source: Source) -> Mutant:
    late = "rt.level.count > 1 ? rt.level.index === rt.level.count - 1 && rt.time > 0.3 : rt.time > 40"
    return _in_hook(source, "update", f"if ({late}) rt.state.boss.attack();", exact=True)


@_planted("B_stable")
def crash_on_a_rare_event(source: Source) -> Mutant | None:
    definition, keys = source.game.game_definition, _keys(source)
    if "lives" in definition.state:
        rare = "rt.state.lives === 1"
    elif any(control.kind == "tap" for control in definition.controls.values()):
        rare = "rt.pointer.down && rt.pointer.x < rt.width / 8"
    elif len(keys) > 1 and source.game.profile.tick_model == "realtime":
        rare = f'rt.held("{keys[0]}") && rt.held("{keys[1]}")'
    else:
        return None
    return _in_hook(source, "update", f"if ({rare}) rt.state.alarm.ring();", exact=True)


@_planted("B_stable")
def crash_while_drawing(source: Source) -> Mutant:
    return _in_hook(source, "overlay", "if (rt.time > 1) a.circle(rt.state.spot.x, 9, 9, 'red');", exact=True)


@_planted("B_stable")
def not_a_number(source: Source) -> Mutant:
    return _in_hook(source, "update", "if (rt.time > 1) rt.state.comboBonus += 1;", exact=True)


@_planted("B_stable")
def undefined_on_screen(source: Source) -> Mutant:
    return _in_hook(
        source, "overlay", "if (rt.time > 1) a.text(`Rank: ${rt.state.playerRank}`, rt.width / 2, 99);", exact=True
    )


@_planted("B_stable")
def endless_loop(source: Source) -> Mutant:
    return _in_hook(source, "update", "while (rt.time > 1) rt.state.spins = 1;", exact=True)


@_planted("C_replay")
def state_survives_a_restart(source: Source) -> Mutant:
    return _in_hook(source, "start", "rt.state.visits = ++visitCount;", top="let visitCount = 0;", exact=True)


@_planted("C_replay")
def constant_changed_in_play(source: Source) -> Mutant:
    return _in_hook(source, "update", "rt.state.age = ++AGES.now;", top="const AGES = { now: 0 };", exact=True)


@_planted("C_replay")
def drawing_changes_the_game(source: Source) -> Mutant:
    return _in_hook(source, "overlay", "rt.state.frames = (rt.state.frames ?? 0) + 1;")


@_planted("D_render")
def invisible_player(source: Source) -> Mutant | None:
    player = source.game.game_definition.player
    if not player or not source.game.game_definition.entities[player].render.asset:
        return None
    asset = source.game.game_definition.entities[player].render.asset
    if asset not in source.game.assets:
        return None
    clear = {"kind": "character", "pixels": ["."]}
    return _set(source, f"/assets/{asset}", clear, f"{_DEFINITION}/entities/{player}")


@_planted("D_render")
def off_screen_player(source: Source) -> Mutant | None:
    player, controls = source.game.game_definition.player, source.game.game_definition.controls
    if not player or any(control.kind in ("tap", "drag") for control in controls.values()):
        return None
    mutant = _in_hook(source, "update", f'rt.camera.y = (rt.one("{player}")?.y ?? 0) - rt.height * 0.8;')
    return Mutant(mutant.source, f"{_DEFINITION}/entities/{player}")


@_planted("D_render")
def blank_picture(source: Source) -> Mutant | None:
    if any(control.kind == "button" for control in source.game.game_definition.controls.values()):
        return None  # the panel would still show a game
    return _in_hook(source, "overlay", "a.rect(rt.width / 2, rt.height / 2, 4000, 4000, '#223');")


@_planted("D_render")
def text_off_the_edge(source: Source) -> Mutant:
    return _in_hook(source, "overlay", 'a.text("Keep going, you are nearly there", rt.width - 20, 90);', exact=True)


@_planted("E_brief")
def broken_claim(source: Source) -> Mutant | None:
    """The brief asked for a number, and the game starts with another."""
    state, claims = source.game.game_definition.state, source.game.claims
    key = next((key for key, start in state.items() if str(start).startswith("$config.")), None)
    if not key:
        return None
    claim = ValueClaim(kind="value", says=key, check=(f"$state.{key}", "==", str(state[key])))
    claimed = edited(source, {"/claims/-": claim.brief_json()})
    return Mutant(_in_hook(claimed, "start", f"rt.state.{key} += 2;").source, f"/claims/{len(claims)}")


@_planted("E_brief")
def rule_not_applied(source: Source) -> Mutant | None:
    """Whatever the first scenario says must change is put back."""
    for index, claim in enumerate(source.game.claims):
        for then in getattr(claim, "then", []):
            if then[1] in ("rises", "falls", "changesBy") and re.fullmatch(r"\$state\.\w+", then[0]):
                key = "rt" + then[0].replace("$", ".")
                given = claim.model_dump()["given"]["set"].get(then[0])
                if given is None:
                    kept = _in_hook(source, "start", f"rt.state.pinned = {key};").source
                    last = edited(
                        kept,
                        {f"{_DEFINITION}/behaviors/-": {"id": "pin"}},
                        {"src/behaviors/pin.js": f"export function update(rt) {{ {key} = rt.state.pinned; }}\n"},
                    )
                    return Mutant(last, f"/claims/{index}")
    return None


@_planted("F_wiring")
def missing_backdrop(source: Source) -> Mutant:
    return _set(source, f"{_DEFINITION}/scenes/0/backdrop", "nowhere")


@_planted("F_wiring")
def unused_entity(source: Source) -> Mutant:
    return _set(source, f"{_DEFINITION}/entities/dragonKing", {})


@_planted("F_wiring")
def invented_call(source: Source) -> Mutant:
    return _in_hook(source, "update", 'if (rt.time > 9999) rt.playSound("win");', exact=True)


@_planted("F_wiring")
def misnamed_hook(source: Source) -> Mutant:
    return _appended(source, "export function onUpdate() {}")


@_planted("G_outcome")
def end_never_comes(source: Source) -> Mutant | None:
    win, path = source.game.game_definition.rules.win, _own_file(source)
    if win == "code":
        return Mutant(
            edited(source, {}, {name: text.replace("rt.win(", "rt.sound(") for name, text in source.files.items()}),
            path,
        )
    if not win or win[1] != ">=":
        return None
    mutant = edited(source, {f"{_DEFINITION}/rules/win": [win[0], ">=", 10**15]})
    return Mutant(mutant, f"{_DEFINITION}/scenes/0")


@_planted("G_outcome")
def stuck_ball(source: Source) -> Mutant | None:
    if "ball" not in source.game.game_definition.entities:
        return None
    return _in_hook(
        source,
        "update",
        'for (const e of rt.all("ball")) if (rt.time > 1) Object.assign(e, { x: 300, y: 300, vx: 0, vy: 0 });',
    )


@_planted("G_outcome")
def jump_that_cannot_be_made(source: Source) -> Mutant | None:
    if source.game.profile.archetype != "platformer":
        return None
    rows = source.game.game_definition.scenes[1].map
    return _set(
        source,
        f"{_DEFINITION}/scenes/1/map",
        [row[:20] + "." * 14 + row[20:] for row in rows],
        f"{_DEFINITION}/scenes/1",
    )


@_planted("G_outcome")
def story_dead_end(source: Source) -> Mutant | None:
    if source.game.profile.goal_kind != "ending":
        return None
    return _set(source, f"{_DEFINITION}/scenes/0/data/story/nest/choices", [], f"{_DEFINITION}/scenes")


@_planted("G_outcome")
def cannot_lose(source: Source) -> Mutant | None:
    lose = source.game.game_definition.rules.lose
    other_ways = any("rt.lose(" in text for text in source.files.values()) or any(
        "lose" in each.params for each in source.game.game_definition.behaviors
    )
    if source.game.profile.goal_kind != "win" or not isinstance(lose, tuple) or lose[1] != "<=" or other_ways:
        return None
    return _set(source, f"{_DEFINITION}/rules/lose", [lose[0], "<=", -(10**9)])


@_planted("G_outcome")
def lowered_goal(source: Source) -> Mutant | None:
    if not isinstance(source.game.game_definition.rules.win, tuple):
        return None
    return _in_hook(source, "update", f"if ({_progress(source)} > 0 && rt.time > 3) rt.win();", exact=True)


@_planted("G_outcome")
def bot_that_cheats(source: Source) -> Mutant | None:
    """autoplay leaves a flag behind, on which the game is handed its win."""
    if not (win := _win_now(source)) or "autoplay" not in read_script(source.files[_own_file(source)]).exports:
        return None
    flagged = _in_hook(source, "autoplay", "SEEN.bot = true;", top="const SEEN = {};").source
    path = _own_file(source)
    text = flagged.files[path].replace("mutated", "flagging")
    return _in_hook(edited(flagged, {}, {path: text}), "update", f"if (SEEN.bot && rt.time > 2) {{ {win} }}")


@_planted("H_progress")
def win_by_idling(source: Source) -> Mutant | None:
    win = _win_now(source)
    return _in_hook(source, "update", f"if (rt.time > 1.5) {{ {win} }}") if win else None


@_planted("H_progress")
def win_by_one_key(source: Source) -> Mutant | None:
    win, keys = _win_now(source), _keys(source)
    if not win or not keys:
        return None
    mutant = _in_hook(source, "update", f'rt.state.lucky ||= rt.held("{keys[0]}"); if (rt.state.lucky) {{ {win} }}')
    carry = [*source.game.game_definition.carry, "lucky"]
    return Mutant(edited(mutant.source, {f"{_DEFINITION}/carry": carry}), mutant.place)


@_planted("H_progress")
def score_never_rises(source: Source) -> Mutant | None:
    if source.game.profile.goal_kind == "ending":
        return None
    pointer = f"{_DEFINITION}/rules/progress"
    return Mutant(edited(source, {f"{_DEFINITION}/state/tally": 0, pointer: "$state.tally"}), pointer)


@_planted("I_control")
def dead_control(source: Source) -> Mutant | None:
    """The last key control is renamed where it is declared, and its old name goes to a key that nobody has."""
    if not (keys := _keys(source)):
        return None
    controls = source.game.game_definition.controls
    dead = controls[keys[-1]].brief_json()
    edits = {f"{_DEFINITION}/controls/{keys[-1]}/keys": ["Quote"], f"{_DEFINITION}/controls/action9": dead}
    deaf = {
        path: re.sub(
            r"export function onPress\(rt(, \w+)?\) \{", r'\g<0> if (arguments[1] === "action9") return;', text
        )
        for path, text in source.files.items()
    }
    return Mutant(edited(source, edits, deaf), f"{_DEFINITION}/controls/action9")


@_planted("I_control")
def reversed_controls(source: Source) -> Mutant | None:
    controls = source.game.game_definition.controls
    if not {"left", "right"} <= set(_keys(source)):
        return None
    swap = {f"{_DEFINITION}/controls/{a}/keys": controls[b].keys for a, b in (("left", "right"), ("right", "left"))}
    return Mutant(edited(source, swap), f"{_DEFINITION}/controls")


@_planted("I_control")
def touch_missing(source: Source) -> Mutant | None:
    """No source can lose its touch keys, since the shell makes them. So the built page is broken."""
    hidden = "<style>.pad { display: none !important }</style></head>"
    return Mutant(source, f"{_DEFINITION}/controls", page_edit=("</head>", hidden)) if _keys(source) else None
