"""An art object's picture. It is a placeholder until the user asks for one."""

import re

from playproof.contracts.designer import DesignObject
from playproof.contracts.errors import BadInput
from playproof.runtime import sprites
from playproof.studio.composer.nouns import nouns
from playproof.studio.composer.reading import Reading
from playproof.studio.designer.workspace import Workspace, kind_of

STYLE = "art/style"
BACKDROP = "art/background"


def asset_id(item: DesignObject) -> str | None:
    """Its id in the game, if its name can be one."""
    name = item.id.partition("/")[2]
    return name if kind_of(item) == "art" and item.id != STYLE and re.fullmatch(r"[a-z][a-z0-9_-]*", name) else None


def order_for(item: DesignObject, style: DesignObject | None) -> tuple[str, bool]:
    """What it shows, and whether it is a sprite."""
    look = f" The style: {style.content.get('text', '')}" if style else ""
    return f"{item.content['title']}. {item.content.get('text', '')}{look}"[:1500], item.id != BACKDROP


def emoji_of(item: DesignObject) -> str | None:
    return next(iter(sprites.emoji_in(str(item.content.get("emoji", "")))), None)


def built_in_for(item: DesignObject) -> str:
    if named := emoji_of(item):
        return named
    for text in (item.content["title"], item.content.get("text", "")):
        if found := sorted(nouns(Reading(text)), key=lambda noun: not noun.certain):
            return found[0].emoji
    raise BadInput("no_picture", f"No built-in sprite fits {item.id}: give it an emoji, or set image_model.")


def picture_of(workspace: Workspace, item: DesignObject) -> tuple[bytes, str] | None:
    """With its media type."""
    if painted := workspace.picture(item):
        return painted, "image/webp"
    named = item.content.get("picture") and emoji_of(item)
    return (sprites.svg(named).encode(), "image/svg+xml") if named else None
