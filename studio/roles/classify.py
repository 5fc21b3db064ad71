import re

from playproof.contracts.archetypes import ARCHETYPES, GENERIC
from playproof.contracts.profile import Profile
from playproof.studio.replies.reading import json_object, shaped
from playproof.studio.roles.role import Role, Task


def as_in_tables(value: object) -> object:
    """As the tables spell it: "Turn Based" is "turn-based"."""
    if not isinstance(value, str):
        return value
    word = re.sub(r"[\s_]+", "-", value.strip().lower())
    return {"real-time": "realtime", "match-3": "match3", "tower-defence": "tower-defense"}.get(word, word)


class Classify(Role[Profile]):
    """Names the tick model, then the archetype. What the answer leaves out comes from the archetype's row."""

    name = pool = "classify"
    brief_limit = 4000

    def context(self, task: Task) -> dict[str, object]:
        return {"own_recipes": task.own_recipes}

    def read(self, text: str, task: Task) -> Profile:
        answer = {key: as_in_tables(value) for key, value in json_object(text).items()}
        archetype = str(answer.get("archetype", ""))
        rows = ARCHETYPES | {own.name: own.source.game.profile for own in task.own_recipes}
        row = rows.get(archetype, rows[GENERIC]).model_dump()
        return shaped(Profile, {key: answer.get(key, value) for key, value in row.items()} | {"archetype": archetype})
