"""Checking that each name in a definition leads somewhere. A fault is a JSON pointer and a sentence."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, Self

from jsonschema import Draft202012Validator

from playproof.contracts.claims import Claim, Given, PresenceClaim, ScenarioClaim
from playproof.contracts.definition import Behavior, Blueprint
from playproof.contracts.design import Design
from playproof.contracts.profile import Profile
from playproof.contracts.source import Game
from playproof.contracts.verdict import Finding
from playproof.runtime.reference import standard_behaviors
from playproof.runtime.suggest import no_such

Faults = Iterator[tuple[str, str]]
_ROOT = "/gameDefinition"
_REF = re.compile(r"\$([a-z]+)(?:\.([\w-]+)[\w.-]*)?")
_REF_ROOTS = {"state": "StateKey", "config": "config key", "count": "EntityId", "entity": "EntityId"}
_WORDS = {"EntityId": "entity type", "ControlId": '"key" control', "StateKey": "state key"}
_SCHEMAS: dict[str, dict[str, Any]] = {
    "Amount": {"type": ["number", "string"], "pattern": r"^\$"},
    "boolean": {"type": "boolean"},
    "number": {"type": "number"},
}


class _HasKind(Protocol):
    @property
    def kind(self) -> str: ...


@dataclass(frozen=True)
class Names:
    known: dict[str, list[str]]

    @classmethod
    def of(cls, blueprint: Blueprint, config: Iterable[str], assets: Mapping[str, _HasKind]) -> Self:
        def assets_of(*kinds: str) -> list[str]:
            return [name for name, asset in assets.items() if asset.kind in kinds]

        return cls(
            {
                "EntityId": list(blueprint.entities),
                "ControlId": [name for name, control in blueprint.controls.items() if control.kind == "key"],
                "StateKey": list(blueprint.state),
                "config key": list(config),
                "picture asset": assets_of("sprite", "character", "ui"),
                "scene asset": assets_of("scene"),
                "music asset": assets_of("music"),
                "reference root": [*_REF_ROOTS, "level", "time", "status", "ending"],
            }
        )

    def check(self, pointer: str, kind: str, *names: object) -> Faults:
        for name in names:
            if name is not None and name not in self.known[kind]:
                yield pointer, no_such(_WORDS.get(kind, kind), name, self.known[kind])


def strings_in(value: object, pointer: str = "") -> Iterator[tuple[str, str]]:
    """Every string in a JSON value, keys included, with its pointer."""
    if isinstance(value, str):
        yield pointer, value
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings_in(key, pointer)
            yield from strings_in(item, f"{pointer}/{key}")


def _refs(blueprint: Blueprint, claims: list[Claim]) -> Iterator[tuple[str, str, str | None]]:
    live = blueprint.model_dump(mode="json", include={"state", "entities", "behaviors", "hud", "rules"})
    for pointer, text in strings_in({"gameDefinition": live, "claims": [claim.brief_json() for claim in claims]}):
        if match := _REF.fullmatch(text):
            yield pointer, match[1], match[2]


def _schema(kind: str) -> dict[str, Any]:
    if kind.endswith("[]"):
        return {"type": "array", "items": _schema(kind[:-2])}
    if match := re.fullmatch(r"Record<\w+, (.+)>", kind):
        return {"type": "object", "additionalProperties": _schema(match[1])}
    return {"enum": re.findall(r'"(.*?)"', kind)} if '"' in kind else _SCHEMAS.get(kind, {"type": "string"})


def _param_faults(behavior: Behavior, pointer: str, names: Names) -> Faults:
    if not behavior.use:
        if behavior.params:
            yield pointer, 'Only a standard behaviour takes params. Name it in "use", or put the numbers in config.'
        return
    if not (standard := standard_behaviors().get(behavior.use)):
        yield f"{pointer}/use", no_such("standard behaviour", behavior.use, standard_behaviors())
        return
    schema = {
        "properties": {name: _schema(param.type) for name, param in standard.params.items()},
        "required": [name for name, param in standard.params.items() if param.required],
        "additionalProperties": False,
    }
    if error := next(Draft202012Validator(schema).iter_errors(behavior.params), None):
        yield (
            "/".join([pointer, "params", *map(str, error.path)]),
            f"{error.message}. The shape is {standard.reference}",
        )
        return
    for name, value in behavior.params.items():
        if kind := re.search("|".join(_WORDS), standard.params[name].type):
            given = [value] if isinstance(value, str) else value
            assert isinstance(given, list | dict)
            yield from names.check(f"{pointer}/params/{name}", kind[0], *given)


def _given_faults(given: Given, pointer: str, names: Names) -> Faults:
    spawned = (each.get("type", "") for each in given.spawn)
    yield from names.check(pointer, "EntityId", *given.clear, *(given.touch or ()), *spawned)
    for ref in given.set:
        if not ref.startswith(("$state.", "$entity.", "$time")):
            yield pointer, f"{ref} cannot be set: only $state, $entity and $time can."


def _claim_faults(blueprint: Blueprint, claim: Claim, pointer: str, names: Names) -> Faults:
    if isinstance(claim, PresenceClaim):
        yield from names.check(pointer, "EntityId", claim.entity)
    if not isinstance(claim, ScenarioClaim):
        return
    yield from _given_faults(claim.given, f"{pointer}/given", names)
    kinds = {control.kind for control in blueprint.controls.values()}
    for step in claim.when:
        yield from names.check(pointer, "ControlId", *(name for _, name in strings_in([step.hold, step.press])))
        for kind in step.brief_json().keys() - {"hold", "press", "seconds", "pointer"} - kinds:
            yield f"{pointer}/when", f'A step has "{kind}", but no control has that kind.'


def _rule_faults(blueprint: Blueprint, profile: Profile) -> Faults:
    rules = blueprint.rules
    needs = {
        "win": (rules.win, "rules.win"),
        "score": (rules.lose or rules.win or rules.milestone, "rules.lose, to end a round, or rules.milestone"),
        "ending": (rules.endings, "rules.endings"),
    }
    declared, what = needs.get(profile.goal_kind, (True, ""))
    if not declared:
        yield f"{_ROOT}/rules", f'The goalKind "{profile.goal_kind}" needs {what}.'
    if profile.goal_kind == "win" and rules.milestone and not rules.endgame:
        yield f"{_ROOT}/rules", "A game to be won that has a milestone also needs rules.endgame."
    if profile.players > 1 and rules.win not in ("code", None):
        yield f"{_ROOT}/rules/win", 'With two players, rules.win must be "code", so that rt.win can name the seat.'


def blueprint_faults(blueprint: Blueprint, profile: Profile, claims: list[Claim], names: Names) -> Faults:
    yield from _rule_faults(blueprint, profile)
    yield from names.check(f"{_ROOT}/player", "EntityId", blueprint.player)
    for pointer, root, name in _refs(blueprint, claims):
        yield from names.check(pointer, "reference root", root)
        if root in _REF_ROOTS:
            yield from names.check(pointer, _REF_ROOTS[root], name or "")
    pictures = [(f"entities/{name}/render/asset", entity.render.asset) for name, entity in blueprint.entities.items()]
    for place, asset in pictures + [(f"hud/{index}/icon", each.icon) for index, each in enumerate(blueprint.hud)]:
        if asset and asset.isascii():
            yield from names.check(f"{_ROOT}/{place}", "picture asset", asset)
    for char, types in blueprint.legend.items():
        yield from names.check(f"{_ROOT}/legend/{char}", "EntityId", *(name for _, name in strings_in(types)))
    for index, behavior in enumerate(blueprint.behaviors):
        yield from _param_faults(behavior, f"{_ROOT}/behaviors/{index}", names)
    if blueprint.rules.endgame:
        yield from _given_faults(blueprint.rules.endgame, f"{_ROOT}/rules/endgame", names)
    for index, claim in enumerate(claims):
        yield from _claim_faults(blueprint, claim, f"/claims/{index}", names)


def design_findings(design: Design) -> list[Finding]:
    names = Names.of(design.game_definition, design.config, design.assets)
    faults = blueprint_faults(design.game_definition, design.profile, design.claims, names)
    return [Finding(message=message, pointer=pointer) for pointer, message in faults]


def scene_faults(game: Game, names: Names) -> Faults:
    definition = game.game_definition
    wanted = {name for _, root, name in _refs(definition, []) if root == "level" and name}
    wanted -= {"index", "count", "name", "map", "width", "height"}
    for index, scene in enumerate(definition.scenes):
        pointer = f"{_ROOT}/scenes/{index}"
        yield from names.check(f"{pointer}/backdrop", "scene asset", scene.backdrop)
        yield from names.check(f"{pointer}/music", "music asset", scene.music)
        for name in sorted(wanted - scene.data.keys()):
            yield f"{pointer}/data", f'The definition reads $level.{name}, but this scene\'s data has no "{name}".'
