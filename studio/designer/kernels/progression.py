import numpy as np
from pydantic import Field

from playproof.studio.designer.kernels.kernel import Dice, Found, Kernel, Positive, bands, typical, varied

_CHARTED_TRIALS = 4000
_MOST_ACTIONS = 1e12


class Progression(Kernel):
    """The player gains `levels` levels. The first takes `xp`, and each takes `xpGrowth` (1.2) times the last. An action
    takes `seconds` (1), works with `successChance` (1) and then gives `reward` xp, times `rewardGrowth` (1) each level.
    Players' rewards differ by the share `skillSpread` (0). Spare xp carries over. Figures: firstLevelSeconds,
    lastLevelSeconds, and Mean, Median and P90 of seconds (for all levels)."""

    levels: int = Field(ge=1, le=200)
    xp: Positive
    reward: Positive
    xp_growth: float = Field(1.2, ge=0.5, le=10)
    reward_growth: float = Field(1, ge=0.5, le=10)
    success_chance: float = Field(1, ge=0.001, le=1)
    seconds: Positive = 1
    skill_spread: float = Field(0, ge=0, le=0.9)

    def work(self) -> float:
        return 12 * self.levels

    def run(self, dice: Dice, trials: int) -> Found:
        skill, spare, total = varied(dice, 1, self.skill_spread, trials), np.zeros(trials), np.zeros(trials)
        rows, lengths = {}, []
        for level in range(self.levels):
            needed, reward = self.xp * self.xp_growth**level - spare, self.reward * self.reward_growth**level * skill
            successes = np.clip(np.ceil(needed / reward - 1e-9), 0, _MOST_ACTIONS)
            spare, actions = np.maximum(0, successes * reward - needed), successes.copy()
            if self.success_chance < 1:
                actions += dice.negative_binomial(np.maximum(successes, 1), self.success_chance) * (successes > 0)
            total += actions * self.seconds
            rows[level + 1] = actions[:_CHARTED_TRIALS] * self.seconds
            lengths.append(actions.mean() * self.seconds)
        figures = {"firstLevelSeconds": lengths[0], "lastLevelSeconds": lengths[-1], **dict(typical("seconds", total))}
        times = lengths[-1] / max(lengths[0], self.seconds)
        problems = [f"The last level takes {times:,.0f} times as long as the first."] * bool(times > 20)
        return Found(figures, problems, bands("level", "seconds for the level", rows))
