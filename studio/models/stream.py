"""Joining a streamed chat completion into the body that an unstreamed one has."""

import json
from typing import Any

from playproof.contracts.trace import Usage
from playproof.studio.models.model import ProviderTrouble

# Some servers repeat these in every chunk. Other strings come in pieces.
_WHOLE = ("role", "id", "type", "format")


def _add(whole: dict[str, Any], piece: dict[str, Any]) -> None:
    for key, value in piece.items():
        if isinstance(value, dict):
            _add(whole.setdefault(key, {}), value)
        elif isinstance(value, list):
            items = whole.setdefault(key, [])
            for item in value:
                same = (each for each in items if "index" in item and each.get("index") == item["index"])
                if (known := next(same, None)) is None:
                    items.append(known := {})
                _add(known, item)
        elif isinstance(value, str):
            whole[key] = (whole.get(key) or value) if key in _WHOLE else whole.get(key, "") + value
        elif value is not None:
            whole[key] = value


def joined(events: str) -> dict[str, Any]:
    body: dict[str, Any] = {}
    message: dict[str, Any] = {}
    finish, done = None, False
    for data in (line[5:].strip() for line in events.split("\n") if line.startswith("data:")):
        if done := data == "[DONE]":
            break
        chunk = json.loads(data or "{}")
        body |= {key: value for key, value in chunk.items() if value}  # the last usage seen is the whole
        for choice in chunk.get("choices") or []:
            _add(message, choice.get("delta") or {})
            finish = choice.get("finish_reason") or finish
    if not (finish or done or body.get("error")):
        raise ProviderTrouble("the stream stopped early", wasted=Usage())
    return body | {"choices": [{"message": message, "finish_reason": finish}]}
