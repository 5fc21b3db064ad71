"""Changes to a finished game that need no model: values by pointer, and pictures."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from jsonpointer import JsonPointer, JsonPointerException

from playproof.contracts.errors import BadInput
from playproof.contracts.orders import Modify
from playproof.contracts.patch import ModifyPatch
from playproof.contracts.run import Change, checked_brief
from playproof.contracts.source import GAME_JSON, Source
from playproof.contracts.verdict import Finding, Invalid
from playproof.runtime import sprites
from playproof.runtime.project import source_of
from playproof.runtime.suggest import no_such

Json = dict[str, Any]
_ROOTS = {
    "asset": "/assets",
    "config": "/config",
    "level": "/gameDefinition/scenes",
    "behavior": "/gameDefinition/behaviors",
}


def _known(what: str, name: str, known: Iterable[str]) -> str:
    if name not in (names := list(known)):
        raise BadInput("bad_target", no_such(what, name, names))
    return name


def _module(name: str, base: Source) -> str:
    """A behaviour's file, from its id or its path."""
    own = {each.id: each.path for each in base.game.game_definition.behaviors if not each.use}
    return name if name in base.files else own[_known("behaviour with code of its own", name, own)]


def _from_patch(patch: ModifyPatch, base: Source) -> Change:
    target, definition = patch.target, base.game.game_definition
    root, name = _ROOTS[target.kind], target.id or ""
    if target.pointer and not f"{target.pointer}/".startswith(f"{root}/"):
        raise BadInput("bad_target", f'A pointer to a target of kind "{target.kind}" starts with {root}.')
    behaviors = {f"{root}/{index}": each.id for index, each in enumerate(definition.behaviors)}
    if patch.mode == "regenerate-module":
        name = name or behaviors.get(target.pointer or "", target.pointer or "")
        return Change(request=checked_brief(patch.request or ""), module=_module(name, base))
    if target.pointer:
        return Change(edits={target.pointer: patch.value})
    if target.kind == "level":
        levels = {f"level{index + 1}": index for index in range(len(definition.scenes))}
        levels |= {scene.name: index for index, scene in enumerate(definition.scenes) if scene.name}
        return Change(edits={f"{root}/{levels[_known('level', name, levels)]}": patch.value})
    if target.kind == "behavior" and isinstance(patch.value, str):
        return Change(files={_module(name, base): patch.value})
    if target.kind == "behavior":
        pointers = {each: pointer for pointer, each in behaviors.items()}
        return Change(edits={f"{pointers[_known('behaviour', name, pointers)]}/params": patch.value})
    known = base.game.assets if target.kind == "asset" else base.game.config
    return Change(edits={f"{root}/{_known(target.kind, name, known)}": patch.value})


def as_change(order: Modify, base: Source) -> Change:
    if order.patch and (order.request or order.set or order.module):
        raise BadInput("bad_request", "Give a patch, or a request and values, but not both.")
    if order.patch:
        return _from_patch(order.patch, base)
    if order.module and (order.set or order.assets or not order.request):
        raise BadInput("bad_request", "To regenerate a module, give a request and nothing else.")
    if not (order.request is not None or order.set or order.assets):
        raise BadInput("bad_request", "Say what to change: give a request, a value to set or a picture.")
    edits = {
        name if name.startswith("/") else f"/config/{_known('config key', name, base.game.config)}": value
        for name, value in order.set.items()
    }
    request = "" if order.request is None else checked_brief(order.request)
    return Change(request=request, edits=edits, module=order.module and _module(order.module, base))


def described(change: Change, pictures: Iterable[str]) -> str:
    values = (
        f"{re.sub(r'^/config/|/value$', '', pointer)} = {json.dumps(value, ensure_ascii=False)[:80]}"
        for pointer, value in change.edits.items()
    )
    others = [*(f"new code for {path}" for path in change.files), *(f"a picture for {name}" for name in pictures)]
    return "; ".join(filter(None, [change.request, *values, *others]))


def apply_edits(game: Json, edits: Mapping[str, Any]) -> None:
    """As an edits block means them: null deletes, and a list of objects at `/-` is appended one by one."""
    gone = []
    for pointer, value in edits.items():
        try:
            parent, key = JsonPointer(pointer).to_last(game)
            if value is None:
                gone.append((parent, key))
                parent[key]
            elif key == "-":
                parent += (
                    value if isinstance(value, list) and all(isinstance(each, dict) for each in value) else [value]
                )
            elif key is None:
                raise TypeError
            elif isinstance(parent, list) and key == len(parent):
                parent.append(value)
            else:
                parent[key] = value
        except (JsonPointerException, LookupError, TypeError):
            message = "There is no such place. A pointer looks like /config/speed/value."
            raise Invalid([Finding(message=message, file=GAME_JSON, pointer=pointer)]) from None
    for parent, key in sorted(gone, key=lambda place: -place[1] if isinstance(place[1], int) else 0):
        del parent[key]


def reword(game: Json, old: str, new: str) -> None:
    """What players read keeps up with a change."""
    definition = game["gameDefinition"]
    edge = r"(?<![A-Za-z0-9.,]){}(?![A-Za-z0-9]|[.,]\d)" if old.isascii() else "{}"
    pattern = re.compile(edge.format(re.escape(old) + "(?P<plural>e?s)?" * old.isalpha()), re.I)

    def like(match: re.Match[str]) -> str:
        word = new + "s" * bool(match.groupdict().get("plural") and not new.endswith("s"))
        return word.title() if match[0][0].isupper() else word

    places = [(definition, "title"), (definition, "howToPlay"), (definition["rules"], "goal")]
    for parent, key in [*places, *((readout, "label") for readout in definition["hud"])]:
        parent[key] = pattern.sub(like, parent[key])


def set_number(game: Json, key: str, value: float) -> str:
    """The user's word outranks the design's range, and the claims that state this number."""
    tunable, state = game["config"][key], game["gameDefinition"]["state"]
    old = tunable["value"]
    tunable |= {"value": value, "min": min(tunable["min"], value), "max": max(tunable["max"], value), "fixed": True}
    refs = {f"$config.{key}", *(f"$state.{name}" for name, start in state.items() if start == f"$config.{key}")}
    for claim in game["claims"]:
        if (check := claim.get("check")) and check[0] in refs and check[2] == old and (old or check[1] == "=="):
            claim |= {"check": [*check[:2], value], "says": f"{key} {check[1]} {value:g}"}
    # A small number in a sentence may well count something else.
    if old > 3 and all(each["value"] != old for each in game["config"].values()):
        reword(game, f"{old:g}", f"{value:g}")
    return f"{key} was already {old:g}." if value == old else f"{key} is now {value:g}, and was {old:g}."


def drop_claims_on(game: Json, name: str) -> None:
    """Those that expect the asset to be the emoji that it is."""
    if old := sprites.plain(game["assets"][name].get("emoji") or ""):
        game["claims"] = [each for each in game["claims"] if sprites.plain(each.get("emoji") or "") != old]


def set_emoji(game: Json, name: str, emoji: str) -> str:
    """The new claim makes the gates check that the new sprite is really seen."""
    drop_claims_on(game, name)
    old = game["assets"][name].get("emoji")
    game["assets"][name] = {"kind": game["assets"][name]["kind"], "emoji": emoji}
    for readout in game["gameDefinition"]["hud"]:
        readout["icon"] = emoji if old and readout["icon"] == old else readout["icon"]
    game["claims"].append({"says": f"{name} is {emoji}", "kind": "presence", "emoji": emoji})
    return f"{name} is now {emoji}."


def _set_plainly(game: Json, pointer: str, value: Any) -> str | None:
    """A number or an emoji. None if the edit is neither."""
    number, picture = (
        re.fullmatch(form, pointer) for form in (r"/config/([^/]+)(/value)?", r"/assets/([^/]+)(/emoji)?")
    )
    if number and not isinstance(value, dict):
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e15:
            raise BadInput("bad_value", f"{number[1]} takes a number, and not {json.dumps(value)[:60]}.")
        return set_number(game, _known("config key", number[1], game["config"]), value)
    if picture and isinstance(value, str):
        if sprites.emoji_in(value) != [sprites.plain(value)]:
            raise BadInput("bad_value", f'"{value[:40]}" is not one of the built-in emoji.')
        pictures = (name for name, spec in game["assets"].items() if "emoji" in spec)
        return set_emoji(game, _known("picture", picture[1], pictures), value)
    return None


def with_edits(base: Source, edits: Mapping[str, Any]) -> tuple[Json, list[str]]:
    """Every pointer means a place in `base`, so those that can move a list's items are applied first, and at once."""
    trial = base.game.model_dump(mode="json")
    raw = {pointer: value for pointer, value in edits.items() if not _set_plainly(trial, pointer, value)}
    apply_edits(game := base.game.model_dump(mode="json"), raw)
    game = source_of(game, {}).game.model_dump(mode="json")
    return game, [
        f"{pointer} is {'removed' if value is None else 'set'}."
        if pointer in raw
        else _set_plainly(game, pointer, value) or ""
        for pointer, value in edits.items()
    ]


def rebuilt(base: Source, game: Json, files: Mapping[str, str], media: Mapping[str, bytes] | None = None) -> Source:
    """Pictures that nothing uses any more are left out."""
    source = source_of(game, {**base.files, **files})
    at_hand = {**base.media, **(media or {})}
    source.media = {path: at_hand[path] for path in sorted(set(source.game.image_files().values()) & at_hand.keys())}
    return source
