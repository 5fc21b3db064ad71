"""Requests for a change that need no model: a number, a sprite, a backdrop, the title, or a recipe's option.

A request is done only if every one of its words is understood. Anything less is left to a model, or refused.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from playproof.contracts.base import Contract
from playproof.contracts.source import Source
from playproof.runtime import sprites
from playproof.runtime.recipe import Recipe, recipe
from playproof.runtime.tuner import shifted
from playproof.studio.changes import rebuilt, reword, set_emoji, set_number
from playproof.studio.composer.composition import with_options
from playproof.studio.composer.guide import Guide, themes, vocabulary
from playproof.studio.composer.nouns import nouns
from playproof.studio.composer.numbers import numbers_in
from playproof.studio.composer.reading import Reading, forms, words_of
from playproof.studio.composer.retrieval import guides
from playproof.studio.composer.scenery import dress

_STEP = 1.25
_DIFFICULTY_STEP = 0.3
_LONGEST_REQUEST = 400
_PARTS = re.compile(r"[,;，；、。\n]|\.(?!\d)|\b(?:and|then)\b|并且|然后|并", re.I)
_RENAME = re.compile(
    r"""(?:(?:please )?(?:rename (?:it |the game )?to|call (?:it|the game)|(?:change|set) the (?:title|name) to)"""
    r"""|(?:把?(?:游戏|标题|名字))?(?:改名为|改名叫|命名为)|把?(?:标题|名字)改[为成])\s*"""
    r"""(?:["'“‘《「](?P<quoted>[^"'”’》」]+)["'”’》」]|(?P<bare>.+?))[.。]?""",
    re.I,
)


class _Way(Contract):
    up: list[str]
    down: list[str]
    of: list[str]
    """Words of the config keys that it can mean. Empty is any."""


class _Words(Contract):
    filler: list[str]
    around_numbers: list[str]
    around_sprites: list[str]
    around_themes: list[str]
    around_options: list[str]
    theme_words: list[str]
    player: list[str]
    harder: list[str]
    easier: list[str]
    times: dict[str, float]
    ways: list[_Way]
    aliases: dict[str, list[str]]


@cache
def _words() -> _Words:
    return _Words.model_validate_json((Path(__file__).parent / "requests.json").read_bytes())


def _split_name(name: str) -> list[str]:
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def _word_before(reading: Reading, span: range) -> str:
    return reading.words[span.start - 1].text if span.start else ""


class _Request:
    """One clause, and a copy of the game to change. Each way of reading it gives its sentence, or None."""

    def __init__(self, text: str, source: Source) -> None:
        self._text, self._source = text, source
        self.game: dict[str, Any] = source.game.model_dump(mode="json")
        self._guide = guides().get(source.game.profile.archetype, Guide(genre=[]))

    def ways(self) -> list[Callable[[], str | None]]:
        return [self._title, self._difficulty, self._number, self._backdrop, self._sprite, self._option]

    def _read(self, *filler: str) -> Reading:
        reading = Reading(self._text)
        idle = {index for span in reading.find([*_words().filler, *filler]) for index in span}
        for index, word in enumerate(reading.words):
            word.filler = index in idle
        return reading

    def _names(self, asset: str) -> list[str]:
        """What a user may call an asset: its id, or what it shows."""
        spec, definition = self.game["assets"][asset], self.game["gameDefinition"]
        shown = sprites.plain(spec.get("emoji") or "")
        reading = self._read(*_words().around_sprites, *_words().around_numbers)
        said = [reading.quote(noun.span) for noun in nouns(reading) if noun.emoji == shown]
        called = [word for word in sprites.names().get(shown, "").split("-") if word not in ("", "face", "of")][-1:]
        types = [name for name, each in definition["entities"].items() if each["render"]["asset"] == asset]
        stock = recipe(self._source.game.profile.archetype)
        is_stock = (
            asset in self._guide.cast
            and stock
            and stock.source.game.assets.get(asset) == self._source.game.assets[asset]
        )
        cast = self._guide.cast[asset].name.values() if is_stock else []
        player = _words().player if definition["player"] in types else []
        named = [" ".join(_split_name(each)) for each in (asset, *types)]
        return [form for each in [*said, *called, *cast, *named, *player] for form in forms(each) if words_of(form)]

    def _title(self) -> str | None:
        if not (match := _RENAME.fullmatch(self._text.strip())) or _PARTS.search(match["bare"] or ""):
            return None
        self.game["gameDefinition"]["title"] = title = (match["quoted"] or match["bare"]).strip()
        return f'The title is now "{title}".'

    def _difficulty(self) -> str | None:
        for sign, phrases in ((1, _words().harder), (-1, _words().easier)):
            reading = self._read("bit", "little", "得")
            reading.use(*(spans := reading.find(phrases)))
            if spans and reading.is_understood():
                moved, before = shifted(self._source, sign * _DIFFICULTY_STEP).game.config, self._source.game.config
                said = [set_number(self.game, key, each.value) for key, each in moved.items() if each != before[key]]
                for key, each in before.items():  # these were not named, so they may move again
                    self.game["config"][key]["fixed"] = each.fixed
                return " ".join(said) or None
        return None

    def _number(self) -> str | None:
        readings = ((key, way) for key in self.game["config"] for way in (None, *_words().ways))
        found = {key: value for key, way in readings if (value := self._value_for(key, way)) is not None}
        return set_number(self.game, *found.popitem()) if len(found) == 1 else None

    def _value_for(self, key: str, way: _Way | None) -> float | None:
        reading, parts, tunable = self._read(*_words().around_numbers), _split_name(key), self.game["config"][key]
        if way and not (bool(set(way.of) & set(parts)) if way.of else "every" not in parts):
            return None
        up, down = (reading.find(way.up), reading.find(way.down)) if way else ([], [])
        units = reading.find([key, *(self._guide.numbers[key].units if key in self._guide.numbers else [])])
        named = [reading.find(self._called(part)) for part in parts if not (way and part in way.of)]
        if (way and bool(up) == bool(down)) or not (units or all(named)):
            return None
        times = [(span, factor) for word, factor in _words().times.items() for span in reading.find([word])]
        reading.use(*up, *down, *units, *(span for spans in named for span in spans), *(span for span, _ in times))
        reading.use(*(span for part in parts for span in reading.find(self._called(part))))
        if len(parts) > 1 and not self.game["assets"].keys() & parts:  # "make the fish fall faster"
            reading.use(*(span for asset in self.game["assets"] for span in reading.find(self._names(asset))))
        amounts = [(number, _word_before(reading, span)) for number, span in numbers_in(reading)]
        amounts = [each for each in amounts if each[1] not in ("from", "从")]
        if not reading.is_understood() or len(amounts) + len(times) > 1 or re.search(r"-\s*\d", self._text):
            return None
        old, sign, is_share = tunable["value"], 1 if up else -1, bool(re.search("%|percent", self._text))
        amount = amounts[0][0] * (old / 100 if is_share else 1) if amounts else None
        is_target = bool(amounts) and (amounts[0][1] in ("to", "到", "为", "成") or not (way or is_share))
        if amount is not None and is_target and not is_share:
            return amount
        if amount is not None and (is_target or way):
            value = amount if is_target else old + sign * amount
        elif amount is None and bool(times) != bool(way):
            value = old * (times[0][1] if times else _STEP**sign)
        else:
            return None
        if all(float(tunable[each]).is_integer() for each in ("value", "min", "max")):
            value = round(value) if round(value) != old or amounts or times else old + sign
        return round(value, 3) if value > 0 or value >= tunable["min"] else None

    def _called(self, part: str) -> list[str]:
        own = self._names(part) if "emoji" in self.game["assets"].get(part, {}) else []
        return [*forms(part), *_words().aliases.get(part, []), *own]

    def _backdrop(self) -> str | None:
        for name, theme in themes().items():
            reading = self._read(*_words().around_themes)
            asked, named = reading.find(_words().theme_words), reading.find(theme.words)
            reading.use(*asked, *named)
            scenes = [spec for spec in self.game["assets"].values() if spec["kind"] == "scene"]
            if asked and named and scenes and reading.is_understood():
                flat = {layer["shape"] for spec in scenes for layer in spec["layers"]} <= {"stars", "bubbles", "grid"}
                terrain = [each for each in self._guide.terrain if self.game["assets"].get(each, {}).get("pixels")]
                view = self._guide.view or ("flat" if flat else "side")
                dress(self.game, theme, self._guide.model_copy(update={"view": view, "terrain": terrain}))
                return f"The backdrop is now {name}."
        return None

    def _sprite(self) -> str | None:
        found = []
        for asset in (name for name, spec in self.game["assets"].items() if "emoji" in spec):
            replaces = re.search(r"(?i)\b(replace|swap)\b", self._text)
            reading = self._read(*_words().around_sprites, *["with"] * bool(replaces))
            if not (spans := reading.find(self._names(asset))):
                continue
            reading.use(*spans)
            new = [noun for noun in nouns(reading) if not reading.words[noun.span.start].is_known]
            reading.use(*(noun.span for noun in new))
            comes_first = bool(reading.find(["instead", "use", "用"]))
            if len(new) == 1 and reading.is_understood() and (new[0].span.start < spans[0].start) == comes_first:
                found.append((asset, new[0].emoji, reading.quote(new[0].span), reading.language))
        if len(found) != 1:
            return None
        asset, emoji, name, language = found[0]
        if language == self.game["gameDefinition"]["language"][:2]:
            roles = {*_words().player, asset}
            for old in sorted(set(self._names(asset)) - roles, key=len):
                if name.isalpha() and old.isascii() == name.isascii():
                    reword(self.game, old, name.lower())
        return set_emoji(self.game, asset, emoji)

    def _option(self) -> str | None:
        stock = recipe(self._source.game.profile.archetype)
        entities = self._source.game.game_definition.entities.keys()
        if not stock or not stock.source.game.game_definition.entities.keys() <= entities:
            return None
        reading, options = self._read(*_words().around_options), self._guide.options.values()
        options_here = [*options, *(vocabulary().addons[name] for name in self._guide.addons)]
        reading.use(
            *reading.find(unit for each in options_here for dial in each.numbers.values() for unit in dial.units)
        )
        game = with_options(reading, Recipe(stock.name, self._source, stock.notes), self._guide)
        if not game or not reading.is_understood():
            return None
        self.game = game
        return f'Done with an option of its recipe: "{self._text.strip()}".'


def _done(text: str, source: Source) -> tuple[Source, str] | None:
    request = _Request(text, source)
    said = next(filter(None, (way() for way in request.ways())), None)
    return (rebuilt(source, request.game, {}), said) if said else None


def plainly_done(text: str, source: Source) -> tuple[Source, list[str]] | None:
    """The changed game with a sentence for each change, or None if any part of the request is beyond this."""
    if len(text) > _LONGEST_REQUEST:
        return None
    if whole := _done(text, source):
        return whole[0], [whole[1]]
    said: list[str] = []
    for part in filter(words_of, _PARTS.split(text)):
        if not (done := _done(part, source)):
            return None
        source, said = done[0], [*said, done[1]]
    return (source, said) if said else None
