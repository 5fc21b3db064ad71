"""The tools of the repair loop, as the model sees them."""

from functools import cache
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


def by_name(*tools: type[BaseModel]) -> dict[str, type[BaseModel]]:
    return {to_snake(tool.__name__): tool for tool in tools}


TOOLS = by_name(Read, Write, Build, Play, SetConfig, SetAsset)


def _flat(schema: dict[str, Any]) -> dict[str, Any]:
    kinds = [each.get("type") for each in schema.get("anyOf", [schema])]
    return {"type": "number" if "number" in kinds else kinds[0]} | (
        {"items": schema["items"]} if "items" in schema else {}
    )


@cache
def _parameters(tool: type[BaseModel]) -> dict[str, Any]:
    schema = tool.model_json_schema()
    properties = {field: _flat(each) for field, each in schema["properties"].items()}
    return {"type": "object", "properties": properties, "required": schema.get("required", [])}


def schemas(tools: dict[str, type[BaseModel]]) -> list[dict[str, Any]]:
    """Flat ones, since local servers turn them into grammars and stumble on references and unions."""
    return [
        {"type": "function", "function": {"name": name, "description": tool.__doc__, "parameters": _parameters(tool)}}
        for name, tool in tools.items()
    ]
