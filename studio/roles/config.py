from playproof.contracts.design import Levels
from playproof.studio.replies.habits import levels_as_meant
from playproof.studio.replies.reading import json_object, shaped
from playproof.studio.roles.role import Role, Task
from playproof.studio.views import for_levels

_LONGEST_SAMPLE = 900


class Config(Role[Levels]):
    """Sets the numbers and writes the levels."""

    name = pool = "config"

    def context(self, task: Task) -> dict[str, object]:
        assert task.design
        scene = task.recipe.source.game.game_definition.scenes[0] if task.design.extends and task.recipe else None
        is_of_use = scene and scene.map and len(scene.model_dump_json()) < _LONGEST_SAMPLE
        return {"design": for_levels(task.design), "sample_level": scene if is_of_use else None}

    def settled(self, task: Task) -> Levels | None:
        assert task.design
        if not task.design.keeps_levels or task.turns or not task.recipe:
            return None
        scenes = [scene.brief_json() for scene in task.recipe.source.game.game_definition.scenes]
        # Their names tell of the recipe's theme, and the design may have other art.
        fitting = [
            {key: value for key, value in scene.items() if key in ("map", "data") or value in task.design.assets}
            for scene in scenes
        ]
        return shaped(Levels, levels_as_meant({"scenes": fitting}, task.design))

    def read(self, text: str, task: Task) -> Levels:
        assert task.design
        levels = shaped(Levels, levels_as_meant(json_object(text, "scenes"), task.design))
        # The design's ranges are frozen, so a stray number is brought inside them rather than sent back.
        levels.config = {
            key: min(max(levels.config[key], tunable.min), tunable.max)
            for key, tunable in task.design.config.items()
            if key in levels.config and not tunable.fixed
        }
        return levels
