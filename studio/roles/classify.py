from playproof.contracts.archetypes import ARCHETYPES, GENERIC
from playproof.contracts.profile import Profile
from playproof.studio.replies import json_object, shaped
from playproof.studio.roles.role import Role, Task


class Classify(Role[Profile]):
    """Names the tick model, then the archetype. What the answer leaves out comes from the archetype's row."""

    name = pool = "classify"

    def read(self, text: str, task: Task) -> Profile:
        answer = json_object(text)
        archetype = str(answer.get("archetype", "")).strip().lower()
        row = ARCHETYPES.get(archetype, ARCHETYPES[GENERIC]).model_dump()
        return shaped(Profile, {key: answer.get(key, value) for key, value in row.items()} | {"archetype": archetype})
