"""Holding a game to its document: the title, the numbers and the sprites are the document's, whatever a model says."""

import json
import re

from playproof.contracts.assets import Picture
from playproof.contracts.claims import Claim, PresenceClaim, ValueClaim
from playproof.contracts.design import Art, Design
from playproof.contracts.designer import Binding
from playproof.contracts.source import Source, Tunable
from playproof.contracts.verdict import Finding, Invalid
from playproof.runtime.sprites import plain
from playproof.studio.art import targets

_LONGEST_TITLE = 60


def _plain(name: str) -> str:
    return re.sub("[-_]", "", name).lower()


def _as_documented(claim: Claim, design: Design, document: Binding) -> Claim:
    """Where a document's prose disagrees with its numbers or its art, those win, or no game could pass."""
    definition = design.game_definition
    if isinstance(claim, PresenceClaim) and claim.emoji and claim.entity in definition.entities:
        for name, emoji in document.emoji.items():
            if definition.entities[claim.entity].render.asset in targets(name, design) and plain(claim.emoji) != emoji:
                return claim.model_copy(update={"says": f"{name} is {emoji}", "emoji": emoji})
    if isinstance(claim, ValueClaim) and claim.check[1] == "==":
        source = str(definition.state.get(str(claim.check[0]).removeprefix("$state."), claim.check[0]))
        for name, value in document.numbers.items():
            if _plain(source) == f"$config.{_plain(name)}" and claim.check[2] != value:
                return claim.model_copy(update={"says": f"{name} is {value:g}", "check": (claim.check[0], "==", value)})
    return claim


def bind(design: Design, document: Binding, is_composed: bool) -> None:
    """Raises Invalid if a model's design leaves out a number. The composer has only its recipe's, and says so."""
    keys = {_plain(key): key for key in design.config}
    missing = [name for name in document.numbers if _plain(name) not in keys]
    if missing and not is_composed:
        message = f"The document's numbers must each be a config key of the same name. Add: {', '.join(missing)}."
        raise Invalid([Finding(message=message, pointer="/config")])
    if missing:
        left_out = ", ".join(f"{name} = {document.numbers[name]:g}" for name in missing)
        design.unmet.append(f"{left_out} (the recipe's numbers are {', '.join(design.config)})")
    design.unmet += [f"art/{name}" for name in document.emoji if is_composed and not targets(name, design)]
    design.config = dict(design.config)
    for name, value in document.numbers.items():
        if key := keys.get(_plain(name)):
            was = design.config[key]
            design.config[key] = Tunable(value=value, min=min(was.min, value), max=max(was.max, value), fixed=True)
    title = (document.title or design.game_definition.title)[:_LONGEST_TITLE]
    design.game_definition = design.game_definition.model_copy(update={"title": title})
    design.claims = [_as_documented(claim, design, document) for claim in design.claims]


def cast(art: Art, design: Design, document: Binding) -> None:
    for name, emoji in document.emoji.items():
        for asset in targets(name, design):
            if isinstance(spec := art.assets.get(asset), Picture):
                art.assets[asset] = spec.model_copy(update={"emoji": emoji})


def unused(source: Source, document: Binding) -> list[str]:
    """The document's numbers that nothing in the game reads."""
    text = json.dumps(source.game.game_definition.brief_json()) + "".join(source.files.values())
    bound = [key for key in source.game.config if _plain(key) in map(_plain, document.numbers)]
    return [f"the document's {key}, which the game never reads" for key in bound if not re.search(rf"\b{key}\b", text)]
