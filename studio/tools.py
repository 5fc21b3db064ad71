"""The tools of the repair loop, as the model sees them."""

from typing import Any

from pydantic import BaseModel, Json, JsonValue
from pydantic.alias_generators import to_snake

from playproof.contracts.base import Number


class Read(BaseModel):
    """Show game.json, or a file under src/ with its line numbers."""

    path: str


class Write(BaseModel):
    """Write a file under src/. With `patch`, give only the top-level functions and constants that change."""

    path: str
    content: str
    patch: bool = False


class Build(BaseModel):
    """Check the syntax and the names, and build the game."""


class Play(BaseModel):
    """Build the game and run the nine gates on it."""


class SetConfig(BaseModel):
    """Move a config value within its range."""

    key: str
    value: Number


class SetAsset(BaseModel):
    """Add or replace an asset's spec, such as {"kind": "sprite", "emoji": "🍎"}."""

    id: str
    spec: dict[str, Any] | Json[dict[str, JsonValue]]


TOOLS: dict[str, type[BaseModel]] = {
    to_snake(tool.__name__): tool for tool in (Read, Write, Build, Play, SetConfig, SetAsset)
}
_TYPES = {"patch": "boolean", "value": "number", "spec": "object"}


def schemas() -> list[dict[str, Any]]:
    """Flat ones, since local servers turn them into grammars and stumble on references and unions."""
    return [
        {
            "type": "function",
            "function": {
                "name": name,
                "description": tool.__doc__,
                "parameters": {
                    "type": "object",
                    "properties": {field: {"type": _TYPES.get(field, "string")} for field in tool.model_fields},
                    "required": [field for field, info in tool.model_fields.items() if info.is_required()],
                },
            },
        }
        for name, tool in TOOLS.items()
    ]
