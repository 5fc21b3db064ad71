"""Hostile game code is rejected, and the check beside it is unharmed."""

import asyncio

import pytest
from games import changed, in_update

from playproof.contracts.verdict import Invalid
from playproof.runtime.inspector import Inspector
from playproof.runtime.recipe import example

HOARD = "const HOARD = [];\nexport function onPress"
WIN = "rt.state.nectar = 99;"


def hoarding(what):
    source = in_update(f"while (rt.time > 1) HOARD.push({what});")
    return source.model_copy(
        update={"files": {path: text.replace("export function onPress", HOARD) for path, text in source.files.items()}}
    )


FLAG = changed(
    old="export function autoplay(rt) {",
    new=f"const SEEN = {{}};\nexport const onTimer = (rt) => {{ if (SEEN.bot) {WIN} }};\nexport function autoplay(rt) {{\n  SEEN.bot = true;",
)
FLAG.files["src/behaviors/game.js"] = FLAG.files["src/behaviors/game.js"].replace(
    "export function start(rt) {", 'export function start(rt) {\n  rt.after(3, "gift");'
)


@pytest.mark.parametrize(
    ("source", "gate", "says"),
    [
        (in_update("while (rt.time > 1) rt.state.score += 0;"), "B_stable", "never ends"),
        (hoarding("new Float64Array(4e6).fill(1)"), "B_stable", "memory"),
        (hoarding("new Array(1e6).fill(0.5)"), "B_stable", "memory"),
        (in_update("if (rt.time > 1) JSON.stringify = () => 'true';"), "B_stable", "read only"),
        (
            in_update("if (rt.time > 1) Object.prototype.toJSON = () => ({ reached: true });"),
            "B_stable",
            "not extensible",
        ),
        (in_update("if (rt.time > 1) rt.config.spiderSpeed = 0;"), "B_stable", "read only"),
        (in_update("if (rt.time > 1) rt.win();"), "G_outcome", "decides the win"),
        (FLAG, "G_outcome", "replayed without the bot"),
    ],
    ids=["loop", "typed arrays", "heap", "JSON", "toJSON", "config", "own win", "flag from autoplay"],
)
def test_it_is_rejected_and_its_neighbour_passes(source, gate, says, beside):
    hostile, neighbour = beside(source)
    assert says in hostile.gates[gate].findings[0].message
    assert not hostile.passed
    assert neighbour.passed


@pytest.fixture(scope="module")
def beside():
    """Checks a game, with the example queued right behind it in the same browser."""
    inspector, loop = Inspector(), asyncio.new_event_loop()

    async def both(source):
        first = asyncio.create_task(inspector.prove(source))
        await asyncio.sleep(0.5)
        return [proof.verdict for proof in await asyncio.gather(first, inspector.prove(example().source))]

    yield lambda source: loop.run_until_complete(both(source))
    loop.run_until_complete(inspector.close())
    loop.close()


def test_a_request_never_reaches_a_listener(scripted, beside):
    server = scripted()
    with pytest.raises(Invalid, match="a game has no network"):
        beside(in_update(f'fetch("{server.url}", {{ method: "POST" }});'))
    sly = in_update(f'[].map.constructor("return fetch")()("{server.url}", {{ method: "POST" }});')
    assert not beside(sly)[0].passed
    assert server.connections == 0
