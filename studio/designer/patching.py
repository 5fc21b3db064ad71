"""A patch to an object, which never drops what it does not mention."""

from typing import Any

from playproof.contracts.errors import BadInput


def _key_of(items: list[Any]) -> str | None:
    named = (key for key in ("id", "name") if all(isinstance(each, dict) and key in each for each in items))
    return next(named, None)


def _by_place(items: list[Any], patch: dict[str, Any], where: str) -> list[Any]:
    if wrong := [key for key in patch if key != "-" and key not in map(str, range(len(items)))]:
        raise BadInput("bad_patch", f'{where} is a list of {len(items)}, with no item "{wrong[0]}". "-" appends.')
    kept = [
        patched(item, patch[str(at)], f"{where}.{at}") if str(at) in patch else item
        for at, item in enumerate(items)
        if patch.get(str(at), True) is not None
    ]
    added = patch.get("-", [])
    return kept + (added if isinstance(added, list) else [added])


def _list(items: list[Any], patch: list[Any], where: str) -> list[Any]:
    if items and (key := _key_of([*items, *patch])):
        given, known = {str(each[key]): each for each in patch}, {str(each[key]) for each in items}
        kept = [patched(each, given.get(str(each[key]), {}), where) for each in items]
        return kept + [each for name, each in given.items() if name not in known]
    if len(patch) < len(items):
        cure = 'give the whole list, or items by place: {"0": "changed", "2": null, "-": "added"}'
        raise BadInput("bad_patch", f"That would drop items of {where}: {cure}.")
    return patch


def patched(base: Any, patch: Any, where: str = "") -> Any:
    """Objects merge by key, and null removes. A list's items merge by their id or name, or else go by place."""
    if isinstance(base, list) and isinstance(patch, list | dict):
        return _list(base, patch, where) if isinstance(patch, list) else _by_place(base, patch, where)
    if not isinstance(patch, dict):
        if base and isinstance(base, dict | list):
            raise BadInput("bad_patch", f"That would drop all that {where} holds. To do so, first remove it with null.")
        return patch
    known = base if isinstance(base, dict) else {}
    changed = {
        key: patched(known.get(key), value, f"{where}.{key}".lstrip("."))
        for key, value in patch.items()
        if value is not None
    }
    return {key: value for key, value in (known | changed).items() if patch.get(key, True) is not None}
