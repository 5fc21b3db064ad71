"""What the kernels share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from playproof.contracts.base import Contract
from playproof.contracts.designer import Chart

Array = np.ndarray[Any, Any]
Dice = np.random.Generator
Chance = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1e12)]
Positive = Annotated[float, Field(ge=1e-6, le=1e12)]
_BINS = 30


@dataclass(frozen=True)
class Found:
    figures: dict[str, float]
    problems: list[str]
    chart: Chart


class Kernel(Contract, ABC):
    """Its fields are its params, and its docstring is its reference for the model."""

    @abstractmethod
    def work(self) -> float:
        """About how many random numbers a trial takes."""

    @abstractmethod
    def run(self, dice: Dice, trials: int) -> Found: ...


def varied(dice: Dice, amount: float, spread: float, count: int) -> Array | float:
    """Evenly within `spread` of the amount, as a share of it."""
    return amount * (1 - spread) + 2 * amount * spread * dice.random(count) if spread else amount


def typical(name: str, values: Array) -> Iterator[tuple[str, float]]:
    if len(values):
        yield f"{name}Mean", values.mean()
        yield from zip((f"{name}Median", f"{name}P90"), np.percentile(values, [50, 90]), strict=True)


def histogram(label: str, groups: dict[str, Array], trials: int) -> Chart:
    """The longest hundredth goes in the last bar."""
    every = np.concatenate(list(groups.values()))
    low, high = every.min(), np.percentile(every, 99, method="higher")
    is_whole = bool((every == every.round()).all())
    width = np.ceil((high - low + 1) / _BINS) if is_whole else (high - low) / (_BINS - 1) or 1
    count = int((high - low) / width) + 1
    bins = {name: np.minimum((values - low) / width, count - 1).astype(int) for name, values in groups.items()}
    series = {name: (100 * np.bincount(each, minlength=count) / trials).tolist() for name, each in bins.items()}
    return Chart(
        x_label=label, y_label="% of trials", x=(low + width * np.arange(count)).tolist(), series=series, bars=True
    )


def bands(x_label: str, y_label: str, rows: dict[int, Array]) -> Chart:
    low, middle, high = np.percentile(list(rows.values()), [10, 50, 90], axis=1).tolist()
    series = {"median": middle, "lowest tenth": low, "highest tenth": high}
    return Chart(x_label=x_label, y_label=y_label, x=list(map(float, rows)), series=series)
