from typing import Any

from playproof.contracts.trace import Message
from playproof.studio.art import painting_prompt
from playproof.studio.models.line import Line
from playproof.studio.prompts import alternating
from playproof.studio.roles.role import Role, Task


class Speaker(Role[str]):
    """One message of the supervisor, a specialist or the summariser. Their loop acts on the reply itself."""

    pool = "designer"
    answers_in_json = False

    def __init__(self, who: str, system: str, schemas: list[dict[str, Any]]) -> None:
        self.name, self.system, self.schemas = f"designer.{who}", system, schemas

    def tools(self) -> list[dict[str, Any]]:
        return self.schemas

    def prompt(self, task: Task) -> list[Message]:
        return alternating([Message(role="system", content=self.system), *task.turns])

    def read(self, text: str, task: Task) -> str:
        return text


class Illustrator(Role[str]):
    """Gets an art object's picture from the images endpoint, in base64."""

    name = pool = "designer"

    def __init__(self, shows: str, is_sprite: bool) -> None:
        self._shows, self._is_sprite = shows, is_sprite

    def settled(self, task: Task) -> str:
        return ""

    def read(self, text: str, task: Task) -> str:
        return text

    async def complete(self, value: str, task: Task, line: Line) -> str:
        return await line.paint("art", painting_prompt(self._shows, self._is_sprite), self._is_sprite)
