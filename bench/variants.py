"""Good games that the gates have not been tuned on: real changes of rules, levels and art, and blind trials' games."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from playproof.contracts.source import Source
from playproof.runtime.project import read_project
from playproof.runtime.tuner import knobs
from playproof.studio.composer.composition import compose
from playproof.studio.composer.guide import themes, vocabulary
from playproof.studio.composer.retrieval import guides
from playproof.studio.edits import edited

_NOUNS = "panda robot tiger cookie crown mushroom anchor guitar owl banana"


def _brief(name: str, index: int, dice: Random) -> str:
    """Names the genre and a theme, and either recasts what it can or turns on one option or added behaviour."""
    guide, nouns = guides()[name], dice.sample(_NOUNS.split(), 10)
    parts = [guide.genre[0], dice.choice(list(themes().values())).words[0]]
    parts += [
        f"{slot.after[0] if slot.after else 'play as' * slot.subject} {noun}"
        for slot, noun in zip(guide.cast.values(), nouns, strict=False)
    ]
    options = [*guide.options.values(), *(vocabulary().addons[addon] for addon in guide.addons)]
    if index < len(options) and options[index].words:
        parts[2:] = [options[index].words[0]]  # an option may take away what was recast
    return ", ".join(parts)


def variant(name: str, index: int, seed: int) -> Source:
    dice = Random(f"{name} {index} {seed}")
    source = compose(_brief(name, index, dice), dice.randrange(2**31))[0].source
    edits: dict[str, object] = {"/gameDefinition/seeds": [dice.randrange(2**31)]}
    for key, knob in knobs(source).items():
        value = knob.value + (dice.choice([knob.min, knob.max]) - knob.value) * dice.uniform(0, 0.2)
        edits[f"/config/{key}/value"] = round(value) if isinstance(knob.value, int) else round(value, 3)
    scenes = source.game.game_definition.scenes
    if (
        index % 3 == 2
        and len(scenes) > 2
        and not any(
            getattr(claim, "given", None) and claim.model_dump()["given"]["level"] for claim in source.game.claims
        )
    ):
        edits["/gameDefinition/scenes"] = [
            scene.brief_json() for scene in [scenes[0], *dice.sample(scenes[1:], len(scenes) - 2)]
        ]
    return edited(source, edits)


def good_games(each: int, seed: int) -> Iterator[tuple[str, Source]]:
    for name in guides():
        for index in range(each):
            yield f"{name} {index}", variant(name, index, seed)
    for path in sorted(Path(__file__).parent.glob("games/*/game.json")):
        yield f"blind {path.parent.name}", read_project(path.parent)
