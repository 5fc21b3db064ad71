"""Balance simulations: four fixed, seeded kernels. A document gives them numbers, and never code."""

import re
from typing import Any

import numpy as np
from pydantic import Field, ValidationError

from playproof.contracts.base import Contract
from playproof.contracts.designer import Simulation
from playproof.contracts.errors import BadInput
from playproof.runtime.suggest import no_such
from playproof.studio.designer.kernels.combat import Combat
from playproof.studio.designer.kernels.drawing import svg
from playproof.studio.designer.kernels.drops import Drops
from playproof.studio.designer.kernels.economy import Economy
from playproof.studio.designer.kernels.kernel import Kernel
from playproof.studio.designer.kernels.progression import Progression
from playproof.studio.designer.patching import patched
from playproof.studio.designer.workspace import Workspace

KERNELS: dict[str, type[Kernel]] = {"economy": Economy, "combat": Combat, "drops": Drops, "progression": Progression}
TRIALS = 100_000
MOST_WORK = 150_000_000
_LEAST_TRIALS = 1000
_REFERENCE = re.compile(r"\$([^.]+)\.(?:numbers\.)?(.+)")


class _Setup(Contract, extra="ignore"):
    kernel: str
    params: dict[str, Any]
    expect: dict[str, tuple[float | None, float | None]] = Field(default_factory=dict)
    """The least and the most that a figure should be."""
    seed: int = Field(0, ge=0, lt=2**32)
    trials: int = Field(TRIALS, ge=1, le=1_000_000)


def reference() -> dict[str, str]:
    return {name: " ".join((kernel.__doc__ or "").split()) for name, kernel in KERNELS.items()}


def _resolved(value: Any, workspace: Workspace) -> Any:
    """ "$mechanics/fight.playerHp" is that object's number, so that a simulation follows the document."""
    if isinstance(value, dict):
        return {key: _resolved(each, workspace) for key, each in value.items()}
    if not isinstance(value, str) or not (match := _REFERENCE.fullmatch(value)):
        return value
    if match[2] not in (numbers := workspace.read(match[1]).content.get("numbers", {})):
        raise BadInput("bad_simulation", f"{match[1]}: {no_such('number', match[2], numbers)}")
    return numbers[match[2]]


def _missed(figures: dict[str, float], expect: dict[str, tuple[float | None, float | None]]) -> list[str]:
    problems = []
    for name, (least, most) in expect.items():
        if name not in figures:
            problems.append(no_such("figure", name, figures))
        elif least is not None and figures[name] < least:
            problems.append(f"{name} is {figures[name]:g}, and should be at least {least:g}.")
        elif most is not None and figures[name] > most:
            problems.append(f"{name} is {figures[name]:g}, and should be at most {most:g}.")
    return problems


def simulate(workspace: Workspace, name: str, what_if: dict[str, Any] | None = None) -> Simulation:
    """A long trial is run fewer times, so that no simulation takes more than a few seconds."""
    item = workspace.read(name)
    try:
        setup = _Setup.model_validate(item.content)
        if setup.kernel not in KERNELS:
            raise BadInput("bad_simulation", no_such("kernel", setup.kernel, KERNELS))
        kernel = KERNELS[setup.kernel].model_validate(_resolved(patched(setup.params, what_if or {}), workspace))
    except ValidationError as error:
        raise BadInput("bad_simulation", f"{item.id}: {BadInput.of(error.errors())}") from None
    if (most := int(MOST_WORK / kernel.work())) < _LEAST_TRIALS:
        raise BadInput("bad_simulation", f"One trial of {item.id} is too long to simulate: use fewer, larger steps.")
    found = kernel.run(np.random.default_rng(setup.seed), trials := min(setup.trials, most))
    figures = {figure: float(f"{value:.6g}") for figure, value in found.figures.items()}
    return Simulation(
        id=item.id,
        kernel=setup.kernel,
        trials=trials,
        seed=setup.seed,
        figures=figures,
        problems=_missed(figures, setup.expect) if setup.expect else found.problems,
        chart=found.chart,
        svg=svg(found.chart),
    )
