"""Putting the roles' parts together as one source."""

from playproof.contracts.design import Art, Assets, Design, Levels
from playproof.contracts.source import Source
from playproof.runtime.project import source_of

# Each seed is proven, which is quick for a game that waits for its player.
_SEEDS = {"realtime": 4, "turn-based": 12, "event": 12}


def level_edits(levels: Levels) -> dict[str, object]:
    values = {f"/config/{key}/value": value for key, value in levels.config.items()}
    return {**values, "/gameDefinition/scenes": [scene.brief_json() for scene in levels.scenes]}


def assemble(design: Design, files: dict[str, str], levels: Levels, art: Art, seed: int) -> Source:
    seeds = [(seed + index) % 2**32 for index in range(_SEEDS[design.profile.tick_model])]
    game = design.model_dump(mode="json", include={"profile", "game_definition", "config", "claims"})
    game["gameDefinition"] |= {"scenes": [scene.brief_json() for scene in levels.scenes], "seeds": seeds}
    for key, value in levels.config.items():
        game["config"][key]["value"] = value
    return source_of({"schemaVersion": 1, **game, "assets": art.brief_json()["assets"]}, files, art.media)


def parts(source: Source) -> tuple[Levels, Assets]:
    """What the config and asset roles would have answered for this source."""
    game = source.game
    values = {key: tunable.value for key, tunable in game.config.items()}
    return Levels(config=values, scenes=game.game_definition.scenes), Assets(assets=game.assets)
