"""What is done at each node of the graph. A node changes the run's state, or raises Invalid."""

from collections.abc import Awaitable, Callable

from playproof.studio.nodes.changing import modify
from playproof.studio.nodes.drafting import classify, design, fill
from playproof.studio.nodes.finishing import emit, give_up, polish, review, safety
from playproof.studio.nodes.mending import escalate, ladder, redesign, repair, rewrite
from playproof.studio.nodes.proving import build, drop_seeds, play, tune, validate
from playproof.studio.nodes.talking import talk
from playproof.studio.run import Run

NODES: dict[str, Callable[[Run], Awaitable[None]]] = {
    node.__name__: node
    for group in (
        (classify, design, fill, modify),
        (validate, build, play, tune, drop_seeds),
        (ladder, escalate, redesign, rewrite, repair),
        (review, safety, polish, emit, give_up, talk),
    )
    for node in group
}
