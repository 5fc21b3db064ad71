import numpy as np
from pydantic import Field

from playproof.contracts.base import Contract
from playproof.studio.designer.kernels.kernel import (
    Amount,
    Array,
    Chance,
    Dice,
    Found,
    Kernel,
    Positive,
    bands,
    typical,
    varied,
)

_POINTS = 60
_CHARTED_TRIALS = 4000
_CHUNK = 20_000


class Flow(Contract):
    amount: Amount
    chance: Chance = 1
    spread: Chance = 0
    growth: float = Field(1, ge=0, le=2)

    def at(self, dice: Dice, step: int, count: int) -> Array | float:
        amount = varied(dice, min(self.amount * self.growth ** min(step, 900), 1e100), self.spread, count)
        return amount if self.chance == 1 else amount * (dice.random(count, np.float32) < self.chance)


class Upgrade(Contract):
    cost: Positive
    income: Amount
    cost_growth: float = Field(1.15, ge=1, le=100)
    most: int = Field(100, ge=1, le=100)


class Economy(Kernel):
    """One currency, from `start` (0), over `steps`. `sources` and `sinks` are {name: {amount, chance (1), spread (0),
    growth (1: a factor each step)}}. `upgrades` is {name: {cost, income, costGrowth (1.15), most (100)}}: after each
    step the player buys one of each that they can afford, in that order. `goal` (none) is a balance to reach.
    Figures: brokeShare (ever below 0), goalShare, NAMEBoughtMean, and Mean, Median and P90 of balance (at the end)
    and stepsToGoal."""

    steps: int = Field(ge=1, le=10_000)
    start: Amount = 0.0
    sources: dict[str, Flow] = Field(default_factory=dict, max_length=20)
    sinks: dict[str, Flow] = Field(default_factory=dict, max_length=20)
    upgrades: dict[str, Upgrade] = Field(default_factory=dict, max_length=20)
    goal: Positive | None = None

    def work(self) -> float:
        return self.steps * (1 + len(self.sources) + len(self.sinks) + len(self.upgrades))

    def _play(self, dice: Dice, count: int, rows: dict[int, Array] | None) -> list[Array]:
        """Each trial's balance, whether it went broke, its step of reaching the goal, and what it bought."""
        balance, income, broke = np.full(count, self.start), np.zeros(count), np.zeros(count, bool)
        reached, bought = np.zeros(count), np.zeros((len(self.upgrades), count))
        prices = [np.full(count, each.cost) for each in self.upgrades.values()]
        for step in range(1, self.steps + 1):
            balance += income
            for sign, flows in ((np.add, self.sources), (np.subtract, self.sinks)):
                for flow in flows.values():
                    sign(balance, flow.at(dice, step - 1, count), out=balance)
            broke |= balance < 0
            if self.goal:
                reached[(balance >= self.goal) & (reached == 0)] = step
            for upgrade, price, owned in zip(self.upgrades.values(), prices, bought, strict=True):
                buying = np.flatnonzero(balance >= price)
                balance[buying] -= price[buying]
                income[buying] += upgrade.income
                owned[buying] += 1
                price[buying] = np.where(owned[buying] < upgrade.most, price[buying] * upgrade.cost_growth, np.inf)
            if rows is not None and (self.steps - step) % (self.steps // _POINTS + 1) == 0:
                rows[step] = balance[:_CHARTED_TRIALS].copy()
        return [balance, broke, reached, *bought]

    def run(self, dice: Dice, trials: int) -> Found:
        rows = {0: np.full(min(trials, _CHARTED_TRIALS), self.start)}
        # A chunk's arrays stay in the processor's cache.
        chunks = [self._play(dice, min(_CHUNK, trials - at), None if at else rows) for at in range(0, trials, _CHUNK)]
        balance, broke, reached, *bought = map(np.concatenate, zip(*chunks, strict=True))
        owned = {name: each.mean() for name, each in zip(self.upgrades, bought, strict=True)}
        figures = {"brokeShare": broke.mean(), **dict(typical("balance", balance))}
        figures |= {f"{name}BoughtMean": mean for name, mean in owned.items()}
        problems = [f"{broke.mean():.0%} of players go broke."] * bool(broke.mean() > 0.25)
        problems += [f"Almost nobody can afford {name}." for name, mean in owned.items() if mean < 0.1]
        if self.goal:
            figures |= {
                "goalShare": (share := (reached > 0).mean()),
                **dict(typical("stepsToGoal", reached[reached > 0])),
            }
            problems += [f"Only {share:.0%} of players reach the goal."] * bool(share < 0.2)
        return Found(figures, problems, bands("step", "balance", rows))
