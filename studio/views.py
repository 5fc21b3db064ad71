"""What each role is shown of a design. No cache serves this part of a prompt, so each gets only what it uses."""

from typing import Any

from playproof.contracts.claims import ScenarioClaim
from playproof.contracts.design import Design
from playproof.contracts.source import Source

Json = dict[str, Any]
_SHORT = 30


def _only(data: Json, *keys: str) -> Json:
    return {key: data[key] for key in keys if key in data}


def in_full(design: Design) -> Json:
    """Defaults are left out, except those that a reader would otherwise have to guess."""
    full = design.model_dump(mode="json")
    shown = design.model_dump(mode="json", exclude_defaults=True, exclude={"extends", "keeps_levels"})
    shown["gameDefinition"] = (
        _only(full["gameDefinition"], "title", "language", "screen", "tileSize") | shown["gameDefinition"]
    )
    shown["gameDefinition"]["rules"] |= _only(full["gameDefinition"]["rules"], "progress")
    shown["gameDefinition"]["screen"] = full["gameDefinition"]["screen"]
    return shown | _only(full, "profile", "unmet")


def _values(design: Design) -> Json:
    return {key: tunable.value for key, tunable in design.config.items()}


def for_code(design: Design) -> Json:
    shown = _only(in_full(design), "profile", "mechanics", "levelFormat", "gameDefinition", "claims")
    shown["profile"] = _only(design.profile.brief_json(), "tickModel", "goalKind", "chance", "players")
    shown["gameDefinition"]["controls"] = {
        name: " ".join([each.kind, *each.keys[:1]]) for name, each in design.game_definition.controls.items()
    }
    drawn = {
        name: each.about if len(each.about) < _SHORT else each.kind
        for name, each in design.assets.items()
        if each.kind not in ("scene", "music")
    }
    return shown | {"config": _values(design), "assets": drawn}


def for_levels(design: Design) -> Json:
    full, definition = in_full(design), design.game_definition
    parts = _only(full["gameDefinition"], "language", "screen", "state", "rules")
    if definition.legend:
        parts |= _only(full["gameDefinition"], "tileSize", "legend", "entities")
    parts["behaviors"] = [each.brief_json() for each in definition.behaviors if each.use]
    # A scenario sets up what it needs. Other claims may rest on the levels.
    claims = [each.says if isinstance(each, ScenarioClaim) else each.brief_json() for each in design.claims]
    backdrops = {name: each.kind for name, each in design.assets.items() if each.kind in ("scene", "music")}
    return (
        _only(full, "mechanics", "levelFormat")
        | parts
        | {"config": _values(design), "assets": backdrops, "claims": claims}
    )


def for_review(source: Source) -> Json:
    return _only(source.game.game_definition.brief_json(), "title", "language", "state", "rules", "scenes")
