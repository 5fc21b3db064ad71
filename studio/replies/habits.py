"""Habits in models' JSON that have one plain meaning. Anything else is left for validation to name."""

import json
import re
from contextlib import suppress
from typing import Any, get_args

from pydantic.alias_generators import to_camel

from playproof.contracts.assets import LayerShape, SoundName
from playproof.contracts.definition import Blueprint, Scene
from playproof.contracts.design import Design
from playproof.runtime.reference import standard_behaviors

Json = dict[str, Any]
_IN_DESIGN = {to_camel(name) for name in Design.model_fields}
_IN_DEFINITION = {to_camel(name) for name in Blueprint.model_fields}
_KEYS = {" ": "Space", "spacebar": "Space", "shift": "ShiftLeft", "ctrl": "ControlLeft", "control": "ControlLeft"}
_KEYS |= {"esc": "Escape", "return": "Enter"} | {name.lower(): name for name in ("Space", "Enter", "Tab", "Backspace")}
_KEYS |= {f"{arrow}{way.lower()}": f"Arrow{way}" for way in ("Left", "Right", "Up", "Down") for arrow in ("", "arrow")}
_CONTROL_KINDS = {"keyboard": "key", "click": "tap", "touch": "tap", "swipe": "drag", "mouse": "pointer"}
_ASSET_KINDS = {"background": "scene", "backdrop": "scene", "sound": "effect", "sfx": "effect", "particle": "effect"}
_ASSET_KINDS |= {"image": "sprite", "tile": "sprite", "item": "sprite", "icon": "ui", "bgm": "music"}
_OPERATORS = {"=": "==", "===": "==", "!==": "!=", "increases": "rises", "decreases": "falls", "unchanged": "same"}
_CONDITION = re.compile(r"\s*(\$?[\w.-]+)\s*([<>]=?|[!=]={0,2})\s*(\$?[\w.-]+|\"[^\"]*\")\s*")
_BARE_REFERENCE = re.compile(r"(state|config|level|count|entity)\.[\w.-]+")


def _entries(parent: Json, key: str) -> list[Json]:
    """The objects in a table or a list."""
    value = parent.get(key)
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [item for item in items if isinstance(item, dict)]


def _by_id(parent: Json, key: str) -> None:
    """A list of things with ids, where a table was wanted."""
    items = parent.get(key)
    if isinstance(items, list) and all(isinstance(each, dict) and isinstance(each.get("id"), str) for each in items):
        parent[key] = {each.pop("id"): each for each in items}


def _rename(entry: Json, old: str, new: str) -> None:
    if old in entry and new not in entry:
        entry[new] = entry.pop(old)


def _kind(entry: Json, synonyms: dict[str, str]) -> None:
    _rename(entry, "type", "kind")
    if isinstance(kind := entry.get("kind"), str):
        entry["kind"] = synonyms.get(kind.lower(), kind.lower())


def _key_code(key: Any) -> Any:
    if not isinstance(key, str):
        return key
    if re.fullmatch("[A-Za-z0-9]", key):
        return f"Digit{key}" if key.isdigit() else f"Key{key.upper()}"
    return _KEYS.get(key.lower(), key)


def _reference(value: Any) -> Any:
    return f"${value}" if isinstance(value, str) and _BARE_REFERENCE.fullmatch(value) else value


def _condition(value: Any) -> Any:
    if isinstance(value, str) and (match := _CONDITION.fullmatch(value)):
        value = list(match.groups())
        with suppress(ValueError):
            value[2] = json.loads(value[2])
    if isinstance(value, list) and len(value) == 1:
        return _condition(value[0])
    if isinstance(value, list) and len(value) > 1 and isinstance(value[1], str):
        return [_reference(value[0]), _OPERATORS.get(value[1], value[1]), *map(_reference, value[2:])]
    return value


def _claim(claim: Json) -> None:
    _kind(claim, {})
    _rename(claim, "description", "says")
    if "check" in claim:
        claim["check"] = _condition(claim["check"])
    if isinstance(claim.get("when"), dict):
        claim["when"] = [claim["when"]]
    if isinstance(then := claim.get("then"), list):
        is_one = len(then) > 1 and isinstance(then[0], str) and not _CONDITION.fullmatch(then[0])
        claim["then"] = [_condition(each) for each in ([then] if is_one else then)]


def _definition(definition: Json) -> None:
    definition.pop("scenes", None)  # levels are another role's
    for table in ("entities", "controls"):
        _by_id(definition, table)
    for entity in _entries(definition, "entities"):
        _rename(entity, "w", "width")
        _rename(entity, "h", "height")
    for control in _entries(definition, "controls"):
        _kind(control, _CONTROL_KINDS)
        _rename(control, "key", "keys")
        if keys := control.get("keys"):
            control["keys"] = list(map(_key_code, keys if isinstance(keys, list) else [keys]))
    if isinstance(behaviors := definition.get("behaviors"), list):
        definition["behaviors"] = [{"id": each} if isinstance(each, str) else each for each in behaviors]
    for behavior in _entries(definition, "behaviors"):
        if behavior.get("params") and str(behavior.get("id")) in standard_behaviors():
            behavior.setdefault("use", behavior["id"])
    for readout in _entries(definition, "hud"):
        readout |= {key: _reference(readout[key]) for key in ("value", "of") if key in readout}
    if isinstance(rules := definition.get("rules"), dict):
        rules |= {
            key: _reference(_condition(rules[key])) for key in rules.keys() & {"win", "lose", "milestone", "progress"}
        }


def design_as_meant(design: Json) -> Json:
    """Changes `design`, which may be a patch, and returns it."""
    if len(design) == 1 and isinstance(design.get("design"), dict):
        design = design["design"]
    if isinstance(definition := design.setdefault("gameDefinition", {}), dict):
        definition |= {key: design.pop(key) for key in design.keys() & _IN_DEFINITION - definition.keys()}
        design |= {key: definition.pop(key) for key in definition.keys() & _IN_DESIGN - design.keys()}
        _definition(definition)
    for key in ("mechanics", "unmet"):
        if isinstance(design.get(key), str):
            design[key] = [design[key]] if design[key] else []
    if isinstance(design.get("levelFormat"), dict | list):
        design["levelFormat"] = json.dumps(design["levelFormat"], ensure_ascii=False)
    for table in ("config", "assets"):
        _by_id(design, table)
    if isinstance(config := design.get("config"), dict):
        config |= {key: {"value": each} for key, each in config.items() if isinstance(each, int | float)}
    for asset in _entries(design, "assets"):
        _kind(asset, _ASSET_KINDS)
        for other in ("description", "emoji"):
            _rename(asset, other, "about")
    for claim in _entries(design, "claims"):
        _claim(claim)
    return design


def with_ranges(design: Json) -> Json:
    """A number's range reaches its value. With no range, it has no other."""
    for tunable in _entries(design, "config"):
        bounds: list[Any] = [tunable.get(key, tunable.get("value")) for key in ("value", "min", "max")]
        if all(isinstance(each, int | float) for each in bounds):
            tunable |= {"min": min(bounds), "max": max(bounds)}
    return design


def levels_as_meant(levels: Json, design: Design) -> Json:
    _rename(levels, "levels", "scenes")
    if isinstance(config := levels.get("config"), dict):
        config |= {key: each.get("value") for key, each in config.items() if isinstance(each, dict)}
    for scene in _entries(levels, "scenes"):
        if isinstance(scene.get("map"), str):
            scene["map"] = scene["map"].strip("\n").split("\n")
        if isinstance(data := scene.setdefault("data", {}), dict):
            scene["data"] = {key: scene.pop(key) for key in list(scene) if key not in Scene.model_fields} | data
        for field, kind in (("backdrop", "scene"), ("music", "music")):
            scene.setdefault(field, next((name for name, each in design.assets.items() if each.kind == kind), None))
    return levels


def assets_as_meant(answer: Json, design: Design) -> Json:
    answer = answer if "assets" in answer else {"assets": answer}
    _by_id(answer, "assets")
    for name, spec in answer["assets"].items() if isinstance(answer["assets"], dict) else []:
        if not isinstance(spec, dict):
            continue
        _kind(spec, _ASSET_KINDS)
        if name in design.assets:
            spec.setdefault("kind", design.assets[name].kind)
        for voice in ("melody", "bass"):
            notes = " ".join(map(str, spec[voice])) if isinstance(spec.get(voice), list) else spec.get(voice)
            if isinstance(notes, str):
                spec[voice] = " ".join(notes.replace("|", " ").replace(",", " ").split()) or None
        if spec.get("kind") == "effect" and spec.get("sound") not in get_args(SoundName):
            spec["sound"] = "click"
        if isinstance(spec.get("sky"), str):
            spec["sky"] = [spec["sky"]]
        if "layers" in spec:
            spec["layers"] = [each for each in _entries(spec, "layers") if each.get("shape") in get_args(LayerShape)]
    return answer
