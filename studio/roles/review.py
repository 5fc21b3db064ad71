from typing import Literal

from pydantic import Field

from playproof.contracts.base import Contract
from playproof.contracts.source import GAME_JSON
from playproof.contracts.verdict import Finding, unusable
from playproof.studio.replies.reading import json_object, shaped
from playproof.studio.roles.role import Role, Task
from playproof.studio.views import for_review

_MOST_PROBLEMS = 5


class _Problem(Contract):
    where: Literal["levels", "code"] = "levels"
    says: str = Field(min_length=1)


class _Review(Contract):
    problems: list[_Problem | str] = Field(default_factory=list)
    verdict: Literal["pass", "needs-repair"]


class Reviewer(Role[list[Finding]]):
    """Reads a story that has passed the gates. It can send one back, and can never pass one for them."""

    name = pool = "review"

    def context(self, task: Task) -> dict[str, object]:
        assert task.source
        return {"game": for_review(task.source), "files": task.source.files}

    def read(self, text: str, task: Task) -> list[Finding]:
        answer = json_object(text)
        verdict = "-".join(str(answer.get("verdict")).lower().replace("_", " ").split())
        review = shaped(_Review, answer | {"verdict": verdict})
        if review.verdict == "pass":
            return []
        if not review.problems:
            raise unusable("The review asks for a repair, but names no problem.")
        problems = [_Problem(says=each or "?") if isinstance(each, str) else each for each in review.problems]
        return [
            Finding(message=each.says, file=GAME_JSON, pointer="/gameDefinition/scenes")
            if each.where == "levels"
            else Finding(message=each.says)
            for each in problems[:_MOST_PROBLEMS]
        ]
