"""The pipeline as data. After a node, the run takes the first edge whose condition holds."""

from collections.abc import Callable

from playproof.contracts.run import RunState
from playproof.studio import ladder

END = "end"
STEPS_PER_ATTEMPT = 15
LEAST_STEP_LIMIT = 120

Edge = tuple[Callable[[RunState], bool], str]


def failed(state: RunState) -> bool:
    return bool(state.findings)


def always(state: RunState) -> bool:
    return True


_RETRY: list[Edge] = [
    (ladder.lacks_review, "review"),
    (ladder.is_change, "modify"),
    (ladder.lacks_design, "design"),
    (ladder.lacks_source, "fill"),
    (ladder.blames_design, "redesign"),
    (ladder.is_circling, "rewrite"),
    (always, "repair"),
]

_PASSED: list[Edge] = [(ladder.wants_polish, "polish"), (always, "emit")]

EDGES: dict[str, list[Edge]] = {
    "classify": [(always, "design")],
    "design": [(failed, "ladder"), (ladder.is_draft, "emit"), (always, "fill")],
    "modify": [(failed, "ladder"), (always, "validate")],  # where a modify or an extend starts
    "safety": [(always, "emit")],  # the review before publishing
    "talk": [(always, END)],  # a turn with the designer, whose own log holds its steps
    "fill": [(failed, "ladder"), (always, "validate")],  # logic, config and asset, at once
    "validate": [(failed, "ladder"), (always, "build")],
    "build": [(failed, "ladder"), (always, "play")],
    "play": [
        (ladder.has_spare_seeds, "drop_seeds"),
        (ladder.wants_tuning, "tune"),
        (failed, "ladder"),
        (ladder.needs_review, "review"),
        *_PASSED,
    ],
    "review": [(failed, "ladder"), *_PASSED],
    "polish": [(always, "emit")],
    "tune": [(failed, "ladder"), (always, "build")],
    "drop_seeds": [(always, "build")],
    "ladder": [(ladder.is_exhausted, "give_up"), (ladder.must_escalate, "escalate"), *_RETRY],
    "escalate": _RETRY,
    "redesign": [(failed, "ladder"), (always, "validate")],
    "rewrite": [(failed, "ladder"), (always, "validate")],
    "repair": [(failed, "ladder"), (always, "validate")],
    "emit": [(always, END)],
    "give_up": [(always, END)],
}


def next_node(state: RunState) -> str:
    return next(target for holds, target in EDGES[state.node] if holds(state))


def step_limit(state: RunState) -> int:
    return max(LEAST_STEP_LIMIT, STEPS_PER_ATTEMPT * state.request.give_up_after)


def mermaid() -> str:
    """The diagram in the docs."""
    arrows = (
        f"    {node} -->{'' if holds is always else f'|{holds.__name__}|'} {target}"
        for node, edges in EDGES.items()
        for holds, target in edges
        if target != END
    )
    return "\n".join(["flowchart TD", *arrows])
