"""What kind of game this is. The profile selects the prompts' recipe and what the gates ask."""

from typing import Literal

from playproof.contracts.base import Contract

TickModel = Literal["realtime", "turn-based", "event"]
InputModel = Literal["continuous", "discrete-choice", "text-command"]
GoalKind = Literal["win", "score", "ending", "toy"]


class Profile(Contract):
    archetype: str
    tick_model: TickModel
    input_model: InputModel
    progress_model: Literal["metric", "narrative"] = "metric"
    goal_kind: GoalKind
    chance: bool = False
    """Luck, not skill, decides."""
    players: Literal[1, 2] = 1
