from typing import Literal

from pydantic import Field

from playproof.contracts.base import Contract
from playproof.studio.replies.reading import json_object, shaped
from playproof.studio.roles.role import Role, Task


class _Judgement(Contract):
    objections: list[str] = Field(default_factory=list)
    verdict: Literal["safe", "unsafe"]


class Safety(Role[list[str]]):
    """Reviews a game's content before it is published. It gives its objections, and with any the game stays private."""

    name = pool = "safety"

    def context(self, task: Task) -> dict[str, object]:
        assert task.source
        return {"game": task.source.game, "files": task.source.files}

    def read(self, text: str, task: Task) -> list[str]:
        judgement = shaped(_Judgement, json_object(text))
        objections = [each[:400] for each in judgement.objections if each.strip()]
        return objections or (["The reviewer found it unsafe, and gave no reason."] * (judgement.verdict == "unsafe"))
