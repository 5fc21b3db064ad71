"""The capability router. A specialist is a folder: specialist.toml, prompt.md and skills/."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from playproof.contracts.errors import Blocked
from playproof.runtime.suggest import no_such
from playproof.studio.designer.tools import FOR_SPECIALISTS

BUILT_IN = Path(__file__).parent / "specialists"
OUTSIDE = "mcp"
"""In a specialist's tools, this stands for those of the MCP servers."""


class _Capability(BaseModel, extra="forbid"):
    about: str
    skills: list[str] = Field(default_factory=list)


class _Declaration(BaseModel, extra="forbid"):
    writes: list[str]
    tools: list[str]
    capabilities: dict[str, _Capability] = Field(min_length=1)


@dataclass(frozen=True)
class Route:
    specialist: str
    about: str
    prompt: str
    skills: list[str]
    writes: list[str]
    """The kinds of object that it may change."""
    tools: list[str]


def _routes_of(folder: Path) -> dict[str, Route]:
    def text(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8-sig")

    try:
        if not re.fullmatch("[a-z]+", folder.name):
            raise ValueError("its name is not all small letters")
        declared = _Declaration.model_validate(tomllib.loads(text("specialist.toml")))
        for tool in set(declared.tools) - {*FOR_SPECIALISTS, OUTSIDE}:
            raise ValueError(no_such("tool", tool, [*FOR_SPECIALISTS, OUTSIDE]))
        own = {"writes": declared.writes, "tools": declared.tools}
        return {
            f"{folder.name}.{name}": Route(
                folder.name, each.about, text("prompt.md"), [text(f"skills/{skill}.md") for skill in each.skills], **own
            )
            for name, each in declared.capabilities.items()
        }
    except (OSError, ValueError) as error:
        cause = "{loc}: {msg}".format(**error.errors()[0]) if isinstance(error, ValidationError) else error
        raise Blocked(
            "bad_specialist", f"The specialist {folder} cannot be read: mend it or delete it. {cause}"
        ) from None


def routes(skills_folder: Path) -> dict[str, Route]:
    """By capability id. A folder of the user's replaces a built-in one of the same name."""
    places = (BUILT_IN, skills_folder / "specialists")
    folders = {path.parent.name: path.parent for place in places for path in sorted(place.glob("*/specialist.toml"))}
    return {name: route for folder in folders.values() for name, route in _routes_of(folder).items()}
