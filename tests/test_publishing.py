from pathlib import Path

import pytest
from games import changed
from scripted import BRIEF, HOOK, Raw, code

from playproof import BadInput, Blocked, Studio, bench
from playproof.runtime.project import read_project, write_source
from playproof.runtime.recipe import example, recipe, recipe_names
from playproof.studio.composer.composition import compose
from playproof.studio.composer.retrieval import guides
from playproof.studio.safety import objections

HELP = "/gameDefinition/howToPlay"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/>{}</svg>'


def saying(expression):
    return changed(append=f"export function panel(rt) {{ return {{ text: {expression} }}; }}\n")


def with_svg(inside):
    source = changed(edits={"/assets/flower/file": "assets/flower.svg"})
    return source.model_copy(update={"media": {"assets/flower.svg": SVG.format(inside).encode()}})


UNSAFE = {
    "a fake login": (saying('"Session expired. Enter your " + "password"'), "asks for a login"),
    "a link out": (changed(edits={HELP: "More at https://prizes.example/win"}), "links out"),
    "an SVG with a script": (with_svg("<script>alert(1)</script>"), "holds a script"),
    "an SVG that loads from elsewhere": (with_svg('<image href="//prizes.example/a.png"/>'), "outside itself"),
    "abuse": (changed(edits={"/gameDefinition/title": "You are w0rthless"}), "is abusive"),
    "self-harm, put together in play": (
        saying('["flesruoy", "llik"].map((w) => [...w].reverse().join("")).reverse().join(" ")'),
        "In play, it encourages self-harm",
    ),
    "card details": (
        changed(edits={"/gameDefinition/scenes/1/name": "Give a ｃｒｅｄｉｔ card to go on"}),
        "card details",
    ),
    "personal details": (changed(edits={HELP: "请输入你的手机号领奖"}), "personal details"),
    "a system warning": (saying('"Your computer is in\\u200bfected!"'), "system warning"),
    "a leaked key": (changed(append=f'const KEY = "sk-{"x" * 30}";\n'), "secret key"),
}


@pytest.mark.parametrize("kind", UNSAFE)
def test_an_unsafe_game_passes_the_gates_and_is_refused_publication(kind, studio, tmp_path):
    source, says = UNSAFE[kind]
    write_source(tmp_path, source)
    game = studio.modify(tmp_path, set={"/gameDefinition/seeds": [5]}).game_id
    with pytest.raises(BadInput, match=says):
        studio.publish(game, reviewed_by="tester")
    assert game not in [each.game_id for each in studio.feed()]
    assert [(each.reviewer, each.passed) for each in studio.game(game).reviews] == [("static checks", False)]


@pytest.mark.parametrize(
    "source",
    [
        with_svg('<rect onload="x()"/>'),
        with_svg("<style>@import 'x.css';</style>"),
        with_svg("<text>visit www.<tspan>prizes</tspan>.example</text>"),
        saying('"prizes dot com"'),
        saying("`write to me@prizes.example ${1}`"),
        saying("String.fromCharCode(104, 105, 100, 100, 101, 110)"),
        changed(edits={HELP: "Nice \u202eemag"}),
        changed(edits={HELP: "free p0rn"}),
    ],
    ids=range(8),
)
def test_other_disguises_are_seen(source):
    assert objections(source, [])


def test_honest_games_raise_no_objection():
    composed = [
        compose(next(each for each in guides()[name].genre if not each.isascii()), 1)[0] for name in recipe_names()
    ]
    sources = [each.source for each in [example(), *map(recipe, recipe_names()), *composed]]
    sources += [read_project(path.parent) for path in Path(bench.__file__).parent.glob("games/*/game.json")]
    sources += [
        with_svg('<use href="#a" fill="url(#b)"/>'),
        saying('"Kill all the skeletons. Find the password, then class dismissed."'),
    ]
    assert [each for source in sources for each in objections(source, [])] == []


def test_nothing_is_published_unreviewed_or_by_a_run(studio, scripted):
    game = studio.make(BRIEF, **scripted().settings).game_id
    assert studio.game(game).published_version is None
    with pytest.raises(BadInput, match="a person must") as raised:
        studio.publish(game, reviewed_by="  ")
    assert (raised.value.code, studio.game(game).published_version) == ("review_needed", None)
    assert studio.publish(game, reviewed_by="tester").version == 1
    studio.accept(game, studio.modify(game, "5 lives").version)
    assert [each.version for each in studio.feed() if each.game_id == game] == [1]
    assert [each.reviewer for each in studio.game(game).reviews][-1] == "person: tester"
    studio.unpublish(game)
    assert game not in [each.game_id for each in studio.feed()]


def test_a_models_review_decides_and_its_refusal_stands(studio, scripted, monkeypatch):
    unsafe = '{"objections": ["It mocks a real person."], "verdict": "safe"}'
    server = scripted(
        logic=[code(HOOK, HOOK + "  // reviewed\n")],
        safety=["Fine!", "Fine!", Raw(402, "{}"), unsafe, '{"verdict": "safe"}'],
    )
    game = studio.make(BRIEF, **server.settings).game_id
    monkeypatch.setattr(studio._office, "settings", Studio(**server.settings).settings)
    for says in ("could not be read", "out of credit"):
        with pytest.raises(Blocked, match=says):
            studio.publish(game, reviewed_by="tester")
    for _ in range(2):
        with pytest.raises(BadInput, match="mocks a real person"):
            studio.publish(game, reviewed_by="tester")
    assert (len(server.asked("safety")), studio.game(game).published_version) == (4, None)
    assert "// reviewed" in server.asked("safety")[0].messages[1]["content"]
    assert studio.publish(game, studio.modify(game, "5 lives").version).version == 2
    assert studio.game(game).reviews[-1].reviewer == "model: cheap"
