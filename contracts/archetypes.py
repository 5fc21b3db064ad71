"""The archetype table. A row guides the prompts and names a recipe; it never restricts a game."""

from playproof.contracts.profile import GoalKind, InputModel, Profile, TickModel

GENERIC = "generic"

_ROWS: list[tuple[TickModel, InputModel, GoalKind, str]] = [
    ("realtime", "continuous", "win", "dodge shooter arena racing platformer breakout pong bubble golf maze"),
    ("realtime", "continuous", "score", "runner flappy snake falling-blocks"),
    ("realtime", "discrete-choice", "win", "whack rhythm tower-defense"),
    ("realtime", "text-command", "win", "typing"),
    ("turn-based", "discrete-choice", "win", "match3 minesweeper memory board tycoon quiz card-battle"),
    ("turn-based", "discrete-choice", "score", "line-clear"),
    ("event", "discrete-choice", "win", "merge clicker idle"),
    ("event", "discrete-choice", "ending", "narrative"),
    ("realtime", "continuous", "win", GENERIC),
]

# An archetype's recipe is the folder of the same name under runtime/recipes/.
ARCHETYPES: dict[str, Profile] = {
    name: Profile.model_construct(
        archetype=name,
        tick_model=tick,
        input_model=inputs,
        progress_model="narrative" if goal == "ending" else "metric",
        goal_kind=goal,
    )
    for tick, inputs, goal, names in _ROWS
    for name in names.split()
}
