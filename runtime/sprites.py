"""The built-in art: Fluent Emoji, looked up by the emoji itself."""

import json
import re
from functools import cache
from typing import Any

from playproof.runtime.toolchain import packages

_LONGEST_EMOJI = 10


def plain(emoji: str) -> str:
    return emoji.replace("\ufe0f", "")


def _data(name: str) -> Any:
    return json.loads((packages() / "@iconify-json/fluent-emoji-flat" / name).read_bytes())


@cache
def names() -> dict[str, str]:
    """Each emoji that has a sprite, with the sprite's name."""
    codes = _data("chars.json").items()
    return {plain("".join(chr(int(part, 16)) for part in code.split("-"))): name for code, name in codes}


@cache
def _icons() -> dict[str, Any]:
    return dict(_data("icons.json"))


def svg(emoji: str) -> str:
    icons, name = _icons(), names()[emoji]
    icon = icons["icons"].get(name) or icons["icons"][icons["aliases"][name]["parent"]]
    box = f"0 0 {icon.get('width', icons['width'])} {icon.get('height', icons['height'])}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" width="192" height="192">{icon["body"]}</svg>'


def emoji_in(text: str) -> list[str]:
    """The emoji in a text that have sprites, in order. The longest match wins, so a black cat is not a cat."""
    found, known = [], names()
    for run in re.findall(r"[#*\d]?[^\x00-\x7f]+", plain(text)):
        start = 0
        while start < len(run):
            fits = (run[start : start + size] for size in range(_LONGEST_EMOJI, 0, -1))
            emoji = next((part for part in fits if part in known), None)
            found += [emoji] if emoji else []
            start += len(emoji or " ")
    return list(dict.fromkeys(found))
