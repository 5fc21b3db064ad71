"""Changing a source by JSON pointer, and the parts that a repair may not touch."""

from collections.abc import Iterator, Mapping
from typing import Any

from jsonpointer import JsonPointerException, resolve_pointer, set_pointer

from playproof.contracts.source import GAME_JSON, Game, Source
from playproof.contracts.verdict import Finding, Invalid
from playproof.runtime.project import source_of


def edited(source: Source, edits: Mapping[str, Any], files: Mapping[str, str] | None = None) -> Source:
    game = source.game.model_dump(mode="json")
    for pointer, value in edits.items():
        try:
            game = set_pointer(game, pointer, value)
        except (JsonPointerException, IndexError, TypeError):
            message = "An edit's key must be a JSON pointer whose parent exists, such as /config/speed/value."
            raise Invalid([Finding(message=message, file=GAME_JSON, pointer=pointer)]) from None
    return source_of(game, {**source.files, **(files or {})}, source.media)


def _weakenings(before: Game, after: Game) -> Iterator[str]:
    old, new = before.game_definition, after.game_definition
    frozen = {
        "/profile": (before.profile, after.profile),
        "/claims": (before.claims, after.claims),
        "/gameDefinition/rules": (old.rules, new.rules),
        "/gameDefinition/player": (old.player, new.player),
        "/gameDefinition/seeds": (old.seeds, new.seeds),
    }
    yield from (pointer for pointer, (was, now) in frozen.items() if was != now)
    for key, was in before.config.items():
        now = after.config.get(key)
        if not now or was != (now if was.fixed else now.model_copy(update={"value": was.value})):
            yield f"/config/{key}"
    yield from removals(before, after)


def removals(before: Game, after: Game) -> Iterator[str]:
    old, new = before.game_definition, after.game_definition
    kept: dict[str, tuple[set[Any], set[Any]]] = {
        "/assets": ({*before.assets, *before.image_files().items()}, {*after.assets, *after.image_files().items()}),
        "/gameDefinition/entities": (set(old.entities), set(new.entities)),
        "/gameDefinition/controls": (set(old.controls), set(new.controls)),
        "/gameDefinition/behaviors": ({each.id for each in old.behaviors}, {each.id for each in new.behaviors}),
        "/gameDefinition/scenes": (set(range(len(old.scenes))), set(range(len(new.scenes)))),
    }
    yield from (pointer for pointer, (had, has) in kept.items() if had - has)


def require_unweakened(before: Source, after: Source) -> Source:
    message = "This is frozen: a repair may not change the goal, the claims or a range, or remove anything."
    if pointers := list(_weakenings(before.game, after.game)):
        raise Invalid([Finding(message=message, file=GAME_JSON, pointer=pointer) for pointer in pointers])
    return after


def within(source: Source, edits: Mapping[str, Any], pointers: list[str]) -> dict[str, Any]:
    """The edits to those parts, each as the part's whole new value."""
    deeper = {key: value for key, value in edits.items() if key.startswith(tuple(f"{each}/" for each in pointers))}
    game = edited(source, deeper).game.model_dump(mode="json")
    touched = (each for each in pointers if any(key.startswith(f"{each}/") for key in deeper))
    return {each: resolve_pointer(game, each) for each in touched} | {
        each: edits[each] for each in pointers if each in edits
    }


def revised(source: Source, edits: Mapping[str, Any]) -> tuple[Source, list[str], list[str]]:
    """Applies the designer's own corrections. Returns the source, a sentence for each, and the claims dropped."""
    claims = {f"/claims/{index}": claim for index, claim in enumerate(source.game.claims)}
    kept = [edits.get(pointer, claim.brief_json()) for pointer, claim in claims.items()]
    others = {pointer: value for pointer, value in edits.items() if pointer not in claims}
    result = edited(source, {**others, "/claims": [claim for claim in kept if claim is not None]})
    changes = [
        f'The design {"dropped" if value is None else "rewrote"} the claim "{claims[pointer].says}".'
        if pointer in claims
        else "The design rewrote the game's rules."
        for pointer, value in edits.items()
    ]
    return result, changes, [claims[pointer].says for pointer in claims if edits.get(pointer, True) is None]
