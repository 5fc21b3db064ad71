"""From a brief to a varied recipe, and the list of what could not be done."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any

from jsonpointer import JsonPointerException, set_pointer

from playproof.runtime import sprites
from playproof.runtime.project import source_of
from playproof.runtime.recipe import Recipe, recipe
from playproof.studio.composer.casting import cast
from playproof.studio.composer.guide import Guide, Option, vocabulary
from playproof.studio.composer.nouns import Noun
from playproof.studio.composer.numbers import quantity, setting
from playproof.studio.composer.reading import Reading
from playproof.studio.composer.retrieval import guides, nearest, own_guide
from playproof.studio.composer.scenery import choose_theme, dress, stitched

_MOST_STITCHED_LEVELS = 12
_TITLE = re.compile(r"""(?:called|named|titled|名为|名叫|叫做?)\s*["'“‘《「]([^"'”’》」\n]{1,60})["'”’》」]""")


class _Composition:
    def __init__(self, reading: Reading, base: Recipe, guide: Guide, seed: int, cautious: bool) -> None:
        self.reading, self.base, self.guide = reading, base, guide.model_copy(deep=True)
        self.game: dict[str, Any] = base.source.game.model_dump(mode="json")
        self.definition = self.game["gameDefinition"]
        self.dice, self.cautious = Random(f"{seed} {reading.brief}"), cautious
        self.chosen: dict[str, Noun] = {}
        self.said: list[str] = []
        self.about = dict(base.notes.assets)

    def compose(self) -> tuple[Recipe, list[str]]:
        reading, guide = self.reading, self.guide
        if guide.text:  # a recipe of the user's own has no translations
            self.definition["language"] = reading.language
        title = _TITLE.search(reading.brief)
        if title:
            reading.use(reading.within(*title.span()))
        if not self.cautious:
            self._add_options()
        kinds = {control["kind"] for control in self.definition["controls"].values()}
        handled = [
            word for some, words in vocabulary().control_words.items() if kinds & {*some.split()} for word in words
        ]
        units = [unit for dial in guide.numbers.values() for unit in dial.units]
        reading.use(*reading.find([*guide.genre, *guide.has, *handled, *units]))
        if theme := choose_theme(reading, guide, self.dice):
            dress(self.game, theme, guide)
            scenes = [name for name, asset in self.game["assets"].items() if asset["kind"] == "scene"]
            self.about |= dict.fromkeys(scenes, theme.words[0])
        for index in (index for span in reading.find(guide.cues) for index in span):
            reading.words[index].cue = True
        self.chosen = cast(reading, guide)
        self._recast()
        self._lay_out_levels()
        if not self.cautious:
            self._set_numbers()

        game = self._written()
        if title and title[1].strip():
            game["gameDefinition"]["title"] = title[1].strip()
        files = {path: self._worded(text) for path, text in self.base.source.files.items()}
        notes = self.base.notes.model_copy(update={"assets": self.about})
        return replace(self.base, source=source_of(game, files), notes=notes), reading.unmet()

    def with_options(self) -> dict[str, Any] | None:
        self.guide.numbers, self.reading.language = {}, self.definition["language"][:2]
        if not self._add_options():
            return None
        self._set_numbers()
        return self._written()

    def _written(self) -> dict[str, Any]:
        game: dict[str, Any] = json.loads(self._worded(json.dumps(self.game, ensure_ascii=False)))
        game["gameDefinition"]["howToPlay"] += "".join(f" {each}".format_map(self._names()) for each in self.said)
        return game

    def _is_asked(self, option: Option) -> bool:
        return bool(self.reading.find(option.words)) or any(
            (found := setting(self.reading, dial, None)) and self._fits(option.edits.get(f"/config/{key}"), found[0])
            for key, dial in option.numbers.items()
        )

    @staticmethod
    def _fits(tunable: Any, value: float) -> bool:
        return not tunable or bool(tunable["min"] <= value <= tunable["max"])

    def _add_options(self) -> bool:
        guide, added = self.guide, False
        for option in [*guide.options.values(), *(vocabulary().addons[name] for name in guide.addons)]:
            if not self._is_asked(option):
                continue
            self.reading.use(*self.reading.find(option.words))
            edits = json.dumps(option.edits).replace('"PLAYER"', json.dumps(self.definition["player"]))
            for pointer, value in json.loads(edits).items():
                set_pointer(self.game, pointer, value)
            self.said += filter(None, [option.says.get(self.reading.language)])
            guide.cast |= option.cast
            guide.numbers |= option.numbers
            added = True
        return added

    def _recast(self) -> None:
        assets = self.game["assets"]
        for slot, noun in self.chosen.items():
            for other in self.guide.cast:  # two slots must never look alike
                if sprites.plain(assets[other].get("emoji") or "") == sprites.plain(noun.emoji):
                    assets[other] = assets[slot]
            assets[slot] = {"kind": assets[slot]["kind"], "emoji": noun.emoji}
            self.about[slot] = f"{self.reading.quote(noun.span)} {noun.emoji}"
            says = f"{slot}: {self.reading.quote(noun.span)}"
            self._claim(says, kind="presence", entity=self.guide.cast[slot].entity, emoji=noun.emoji)

    def _lay_out_levels(self) -> None:
        scenes, stitch = self.definition["scenes"], None if self.cautious else self.guide.stitch
        count, units = len(scenes), self.reading.find([*vocabulary().level_words, *self.guide.level_words])
        asked = next(filter(None, (quantity(self.reading, unit) for unit in units)), None)
        if asked and asked[0] in range(1, 1 + (_MOST_STITCHED_LEVELS if stitch else count)):
            count = int(asked[0])
            self.reading.use(asked[1])
            self.guide.numbers = {key: dial for key, dial in self.guide.numbers.items() if not dial.levels}
            self._claim(self.reading.quote(asked[1]), kind="value", check=["$level.count", "==", count])
        elif count > 1:
            self.reading.use(*units)
        if stitch:
            made = [{"name": "", "map": stitched(stitch, level, count, self.dice)} for level in range(count)]
            scenes = [scenes[level * len(scenes) // count] | each for level, each in enumerate(made)]
        self.definition["scenes"] = scenes[:count]
        # A claim about a level that was cut has nothing left to be true of.
        self.game["claims"] = [claim for claim in self.game["claims"] if claim.get("given", {}).get("level", 0) < count]

    def _set_numbers(self) -> None:
        for key, dial in self.guide.numbers.items():
            counted, tunable = self.chosen.get(dial.counts or ""), self.game["config"][key]
            found = setting(self.reading, dial, counted.span if counted else None)
            if not found or not self._fits(tunable, found[0]):
                continue
            value, span = found
            self.reading.use(span)
            tunable |= {"value": value, "fixed": True}
            self.definition["scenes"] = self.definition["scenes"][: dial.levels]
            held = (f"$state.{name}" for name, start in self.definition["state"].items() if start == f"$config.{key}")
            self._claim(self.reading.quote(span), kind="value", check=[next(held, f"$config.{key}"), "==", value])

    def _claim(self, says: str, **claim: object) -> None:
        self.game["claims"].append({"says": says, **claim})

    def _names(self) -> dict[str, str]:
        """What a template may say: each cast name, also in title case, and each config value."""
        language = self.reading.language
        names = {slot: each.name.get(language, "") for slot, each in self.guide.cast.items()}
        names |= {slot: self.reading.quote(noun.span).lower() for slot, noun in self.chosen.items()}
        names |= {slot[0].upper() + slot[1:]: name.title() for slot, name in names.items()}
        names |= {key: f"{tunable['value']:,.10g}" for key, tunable in self.game["config"].items() if key not in names}
        return names

    def _worded(self, text: str) -> str:
        """Replaces each string literal, in JSON or code, that the recipe gives a template or a translation for."""
        language, names = self.reading.language, self._names()
        phrases = vocabulary().text.get(language, {}) | self.guide.text.get(language, {})
        literals = {json.dumps(old, ensure_ascii=False): new.format_map(names) for old, new in phrases.items()}

        def reword(literal: re.Match[str]) -> str:
            return json.dumps(literals[literal[0]], ensure_ascii=False) if literal[0] in literals else literal[0]

        return re.sub(r'"(?:[^"\\\n]|\\.)*"', reword, text)


def with_options(reading: Reading, finished: Recipe, guide: Guide) -> dict[str, Any] | None:
    """The game.json of a game that grew from a recipe, with those of the recipe's options that are asked for."""
    with suppress(JsonPointerException, LookupError):  # it has grown too far from the recipe
        return _Composition(reading, finished, guide, 0, cautious=False).with_options()
    return None


@lru_cache(maxsize=32)
def _from_built_in(brief: str, seed: int, cautious: bool) -> tuple[Recipe, list[str]]:
    reading = Reading(brief)
    base = recipe(nearest(reading))
    assert base
    return _Composition(reading, base, guides()[base.name], seed, cautious).compose()


def compose(brief: str, seed: int, cautious: bool = False, own: Sequence[Recipe] = ()) -> tuple[Recipe, list[str]]:
    """Raises BadInput if no recipe fits. When `cautious`, it changes nothing that could make a game unwinnable."""
    if own:
        reading = Reading(brief)
        for base in sorted(own, key=lambda each: -len(each.name)):
            if reading.find((guide := own_guide(base)).genre):
                return _Composition(reading, base, guide, seed, cautious).compose()
    return _from_built_in(brief, seed, cautious)
