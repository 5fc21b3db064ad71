"""The nine gates. Each file holds a gate's rule in words, its check and its findings."""

from typing import Protocol

from playproof.contracts.verdict import Finding
from playproof.runtime.gates import (
    a_boot,
    b_stable,
    c_replay,
    d_render,
    e_brief,
    f_wiring,
    g_outcome,
    h_progress,
    i_control,
)
from playproof.runtime.playtest import Playtest


class Gate(Protocol):
    NAME: str
    RULE: str
    """Shown to the coder, word for word."""

    async def check(self, play: Playtest) -> list[Finding]: ...


# Claims, wiring and stability judge all that was seen before them. The outcome is last, as it reloads the page.
RUN_ORDER: list[Gate] = [a_boot, h_progress, c_replay, i_control, d_render, e_brief, f_wiring, b_stable, g_outcome]
GATES = sorted(RUN_ORDER, key=lambda gate: gate.NAME)
