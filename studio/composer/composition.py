"""From a brief to a varied recipe, and the list of what could not be done."""

import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

from playproof.runtime import sprites
from playproof.runtime.project import source_of
from playproof.runtime.recipe import Recipe, recipe
from playproof.studio.composer.casting import cast
from playproof.studio.composer.guide import Guide, vocabulary
from playproof.studio.composer.nouns import Noun
from playproof.studio.composer.numbers import setting
from playproof.studio.composer.reading import Reading
from playproof.studio.composer.retrieval import guides, nearest

Json = dict[str, Any]


def _recast(game: Json, reading: Reading, guide: Guide, chosen: dict[str, Noun]) -> None:
    assets = game["assets"]
    for slot, noun in chosen.items():
        for other in guide.cast:  # two slots must never look alike
            if sprites.plain(assets[other].get("emoji") or "") == sprites.plain(noun.emoji):
                assets[other] = assets[slot]
        assets[slot] = {"kind": assets[slot]["kind"], "emoji": noun.emoji}
        claim = {"kind": "presence", "entity": guide.cast[slot].entity, "emoji": noun.emoji}
        game["claims"].append({"says": f"{slot}: {reading.quote(noun.span)}", **claim})


def _set_numbers(game: Json, reading: Reading, guide: Guide, chosen: dict[str, Noun]) -> None:
    definition = game["gameDefinition"]
    for key, dial in guide.numbers.items():
        counted, tunable = chosen.get(dial.counts or ""), game["config"][key]
        found = setting(reading, dial, counted.span if counted else None)
        if not found or not tunable["min"] <= found[0] <= tunable["max"]:
            continue
        value, span = found
        reading.use(span)
        tunable |= {"value": value, "fixed": True}
        definition["scenes"] = definition["scenes"][: dial.levels]
        held = next(
            (f"$state.{name}" for name, start in definition["state"].items() if start == f"$config.{key}"), None
        )
        game["claims"].append(
            {"says": reading.quote(span), "kind": "value", "check": [held or f"$config.{key}", "==", value]}
        )


def _worded(text: str, reading: Reading, guide: Guide, chosen: dict[str, Noun]) -> str:
    """Replaces each string literal, in JSON or code, that the recipe gives a template or a translation for."""
    language = reading.language
    names = {slot: each.name.get(language, "") for slot, each in guide.cast.items()}
    names |= {slot: reading.quote(noun.span).lower() for slot, noun in chosen.items()}
    names |= {slot.capitalize(): name.title() for slot, name in names.items()}
    for old, new in (vocabulary().text.get(language, {}) | guide.text.get(language, {})).items():
        text = text.replace(json.dumps(old, ensure_ascii=False), json.dumps(new.format_map(names), ensure_ascii=False))
    return text


@lru_cache(maxsize=32)
def compose(brief: str, seed: int) -> tuple[Recipe, list[str]]:
    """Raises BadInput if no recipe fits."""
    reading = Reading(brief)
    name = nearest(reading)
    base, guide = recipe(name), guides()[name]
    assert base
    game = base.source.game.model_dump(mode="json")
    game["gameDefinition"]["language"] = reading.language

    units = [span for dial in guide.numbers.values() for span in reading.find(dial.units)]
    reading.use(*reading.find([*guide.genre, *guide.has]), *units)
    chosen = cast(reading, guide)
    reading.use(*reading.find(guide.cues))
    _recast(game, reading, guide, chosen)
    _set_numbers(game, reading, guide, chosen)

    files = {path: _worded(text, reading, guide, chosen) for path, text in base.source.files.items()}
    game = json.loads(_worded(json.dumps(game, ensure_ascii=False), reading, guide, chosen))
    return replace(base, source=source_of(game, files)), reading.unmet()
