"""What the roles that ask a model share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from playproof.contracts.design import Design
from playproof.contracts.profile import Profile
from playproof.contracts.source import Source
from playproof.contracts.trace import Message, Reply
from playproof.contracts.verdict import Finding, Invalid
from playproof.runtime.recipe import Recipe, recipe
from playproof.studio.models.line import Line
from playproof.studio.prompts import IN_USE, conversation

Output = TypeVar("Output")


@dataclass(frozen=True)
class Task:
    brief: str
    profile: Profile | None = None
    design: Design | None = None
    source: Source | None = None
    """What a repair starts from."""
    turns: list[Message] = field(default_factory=list)
    uploads: list[str] = field(default_factory=list)
    """The names of the user's own pictures."""
    own_recipes: Sequence[Recipe] = ()
    is_document: bool = False
    """The brief is a design document, whose every part some role needs."""

    @property
    def recipe(self) -> Recipe | None:
        """A design that extends a recipe stays with it, even if it names another archetype."""
        profile = self.design.profile if self.design and not self.design.extends else self.profile
        return recipe(profile.archetype, self.own_recipes) if profile else None


@dataclass(frozen=True)
class Answer(Generic[Output]):
    """A reply, and either what it gave or why it could not be used."""

    reply: Reply
    value: Output | None = None
    findings: list[Finding] = field(default_factory=list)


class Role(ABC, Generic[Output]):
    name: str
    pool: ClassVar[str]
    """Names its actor pool and its prompt. Two faces of one role share both."""
    answers_in_json: ClassVar[bool] = True
    brief_limit: ClassVar[int | None] = None
    """For a role that needs only the opening of a long brief."""

    def context(self, task: Task) -> dict[str, object]:
        """The middle of its prompt: the sections of request.md that it is shown."""
        return {}

    def tools(self) -> list[dict[str, Any]]:
        return []

    @abstractmethod
    def read(self, text: str, task: Task) -> Output:
        """Raises Invalid if the reply cannot be used."""

    def settled(self, task: Task) -> Output | None:
        """The answer, where no model is needed for it."""
        return None

    def prompt(self, task: Task) -> list[Message]:
        return conversation(
            self.pool, self.context(task), task.brief[: None if task.is_document else self.brief_limit], task.turns
        )

    async def complete(self, value: Output, task: Task, line: Line) -> Output:
        """Any work that follows a usable reply."""
        return value

    async def run(self, task: Task, line: Line) -> Answer[Output]:
        IN_USE.set(line.request.wording)
        if (value := self.settled(task)) is not None:
            return Answer(Reply(), await self.complete(value, task, line))
        reply = await line.ask(self.name, lambda: self.prompt(task), self.answers_in_json, self.tools())
        if reply.truncated:  # a cut reply may parse, but what it holds is wrong
            advice = "Be briefer." if reply.text.strip() else "Thinking used all of it, so think less."
            return Answer(reply, findings=[Finding(message=f"The reply was cut off at the output limit. {advice}")])
        try:
            return Answer(reply, await self.complete(self.read(reply.text, task), task, line))
        except Invalid as invalid:
            return Answer(reply, findings=invalid.findings)
