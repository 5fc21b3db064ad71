from playproof.contracts.base import Contract
from playproof.studio.replies.reading import json_object, shaped
from playproof.studio.roles.role import Role, Task
from playproof.studio.views import for_code

MOST_ADVICE = 3


class _Advice(Contract):
    advice: list[str]


class Player(Role[list[str]]):
    """Says what would make a passing game better to play, from the bots' log and perhaps the screenshots."""

    name = pool = "player"

    def context(self, task: Task) -> dict[str, object]:
        assert task.design and task.source
        return {"design": for_code(task.design) | {"config": task.source.game.brief_json().get("config", {})}}

    def read(self, text: str, task: Task) -> list[str]:
        return [each for each in shaped(_Advice, json_object(text)).advice if each.strip()][:MOST_ADVICE]
