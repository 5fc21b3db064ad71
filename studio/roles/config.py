from playproof.contracts.design import Levels
from playproof.studio.replies import json_object, shaped
from playproof.studio.roles.role import Role, Task


class Config(Role[Levels]):
    """Sets the numbers and writes the levels."""

    name = pool = "config"

    def context(self, task: Task) -> dict[str, object]:
        return {"design": task.design}

    def read(self, text: str, task: Task) -> Levels:
        assert task.design
        levels = shaped(Levels, json_object(text))
        # The design's ranges are frozen, so a stray number is brought inside them rather than sent back.
        levels.config = {
            key: min(max(levels.config[key], tunable.min), tunable.max)
            for key, tunable in task.design.config.items()
            if key in levels.config and not tunable.fixed
        }
        return levels
