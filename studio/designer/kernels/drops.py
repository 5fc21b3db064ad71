from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from playproof.studio.designer.kernels.kernel import Array, Dice, Found, Kernel, histogram, typical


class Drops(Kernel):
    """Each roll gives one item of `table`, {item: chance}, or with what is left of 1, nothing. The player wants
    `copies` (1) of `target` (the rarest item), and has `rolls` (100). With `pity` (none), the target is certain at
    that many rolls since the last. Figures: shareWithinRolls, and Mean, Median and P90 of rollsForTarget and of
    rollsForAll (one of every item, without pity)."""

    table: dict[str, Annotated[float, Field(ge=1e-9, le=1)]] = Field(min_length=1, max_length=100)
    target: str | None = None
    copies: int = Field(1, ge=1, le=1000)
    rolls: int = Field(100, ge=1, le=10**9)
    pity: int | None = Field(None, ge=1, le=10**9)

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if (total := sum(self.table.values())) > 1 + 1e-6:
            raise ValueError(f"the chances add up to {total:g}, which is over 1")
        if self.target is not None and self.target not in self.table:
            raise ValueError(f'the target "{self.target}" is not in the table')
        return self

    def work(self) -> float:
        return 4 * self.copies + 12 * len(self.table)

    def _for_all(self, dice: Dice, trials: int) -> Array:
        """Items first appear in the order of exponential clocks. Each wait is geometric in what is still missing."""
        chances, total = np.array(list(self.table.values())), np.zeros(trials)
        for start in range(0, trials, 10_000):
            count = min(10_000, trials - start)
            last_first = np.argsort(-dice.standard_exponential((count, len(chances))) / chances)
            total[start : start + count] = dice.geometric(np.minimum(chances[last_first].cumsum(axis=1), 1)).sum(axis=1)
        return total

    def run(self, dice: Dice, trials: int) -> Found:
        target, waits = self.target or min(self.table, key=self.table.__getitem__), np.zeros(trials)
        for _ in range(self.copies):
            waits += np.minimum(dice.geometric(self.table[target], trials), self.pity or np.inf)
        figures = {"shareWithinRolls": float((waits <= self.rolls).mean())}
        figures |= dict([*typical("rollsForTarget", waits), *typical("rollsForAll", self._for_all(dice, trials))])
        missed = 1 - figures["shareWithinRolls"]
        problems = [f"{missed:.0%} of players do not get {target} in {self.rolls:,} rolls."] * (missed > 0.25)
        return Found(figures, problems, histogram(f"rolls for {target}", {"players": waits}, trials))
