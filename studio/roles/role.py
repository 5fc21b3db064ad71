"""What the roles that ask a model share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from playproof.contracts.design import Design
from playproof.contracts.profile import Profile
from playproof.contracts.source import Source
from playproof.contracts.trace import Message
from playproof.contracts.verdict import Finding, Invalid
from playproof.studio.models.line import Line
from playproof.studio.prompts import prefix, user_turn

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


@dataclass(frozen=True)
class Answer(Generic[Output]):
    """A reply, and either what it gave or why it could not be used."""

    text: str
    value: Output | None = None
    findings: list[Finding] = field(default_factory=list)


class Role(ABC, Generic[Output]):
    name: ClassVar[str]
    pool: ClassVar[str]
    """Names its actor pool and its prompt. Two faces of one role share both."""
    answers_in_json: ClassVar[bool] = True

    def context(self, task: Task) -> dict[str, object]:
        """What it is shown beside the brief: any of recipe, design and profile."""
        return {}

    @abstractmethod
    def read(self, text: str, task: Task) -> Output:
        """Raises Invalid if the reply cannot be used."""

    def prompt(self, task: Task) -> list[Message]:
        shown = {"recipe": None, "design": None, "profile": None, "uploads": None, **self.context(task)}
        return [prefix(self.pool), user_turn("request.md", role=self.pool, brief=task.brief, **shown), *task.turns]

    async def complete(self, value: Output, task: Task, line: Line) -> Output:
        """Any work that follows a usable reply."""
        return value

    async def run(self, task: Task, line: Line) -> Answer[Output]:
        reply = await line.ask(self.name, lambda: self.prompt(task), self.answers_in_json)
        if reply.truncated:  # a cut reply may parse, but what it holds is wrong
            return Answer(
                reply.text, findings=[Finding(message="The reply was cut off at the output limit. Be briefer.")]
            )
        try:
            return Answer(reply.text, await self.complete(self.read(reply.text, task), task, line))
        except Invalid as invalid:
            return Answer(reply.text, findings=invalid.findings)
