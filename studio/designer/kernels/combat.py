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
    histogram,
    typical,
    varied,
)

_LEAST_BLOW = 0.05
_TINY = 1e-9


class Fighter(Contract):
    hp: Positive
    damage: Positive
    spread: Chance = 0
    hit_chance: float = Field(1, ge=0.001, le=1)
    crit_chance: Chance = 0
    crit_multiplier: float = Field(2, ge=1, le=100)
    armor: Amount = 0
    interval: Positive = 1

    def blows(self, dice: Dice, count: int, armor: float) -> Array:
        luck = dice.random(count, np.float32)
        force = np.where(luck < self.hit_chance * self.crit_chance, self.crit_multiplier, 1.0)
        force *= varied(dice, self.damage, self.spread, count)
        landed: Array = np.maximum(force - armor, force * _LEAST_BLOW) * (luck < self.hit_chance)
        return landed

    def blows_to_fell(self, other: "Fighter") -> float:
        return 1 + other.hp / (max(self.damage - other.armor, self.damage * _LEAST_BLOW) * self.hit_chance)


class Combat(Kernel):
    """The player fights `enemies` (1) alike, one after another, and regains `heal` (0) hp between them. `player` and
    `enemy` are each {hp, damage, spread (0: varies evenly by this share), hitChance (1), critChance (0), critMultiplier
    (2), armor (0: taken off each blow, down to a twentieth of it), interval (1: seconds a blow)}. On a tie the player
    strikes first. Figures: winRate, enemiesBeatenMean, and Mean, Median and P90 of seconds and of hpLeft (in wins)."""

    player: Fighter
    enemy: Fighter
    enemies: int = Field(1, ge=1, le=200)
    heal: Amount = 0

    def work(self) -> float:
        player, enemy = self.player, self.enemy
        seconds = min(player.blows_to_fell(enemy) * player.interval, enemy.blows_to_fell(player) * enemy.interval)
        return 3 * self.enemies * (1 + seconds / player.interval + seconds / enemy.interval)

    def _fight(self, dice: Dice, hp: Array) -> tuple[Array, Array]:
        """The player's hp after it, and its length. Blows fall at the same times in every trial."""
        player, enemy, seconds = self.player, self.enemy, np.zeros(len(hp))
        left, going, mine, theirs = hp.copy(), np.arange(len(hp)), hp.copy(), np.full(len(hp), enemy.hp)
        dealt = taken = 0
        while len(going):
            if (now := (dealt + 1) * player.interval) <= (taken + 1) * enemy.interval + _TINY:
                theirs -= player.blows(dice, len(going), enemy.armor)
                dealt, over = dealt + 1, theirs <= _TINY
            else:
                mine -= enemy.blows(dice, len(going), player.armor)
                taken, now, over = taken + 1, (taken + 1) * enemy.interval, mine <= _TINY
            if over.any():
                left[going[over]], seconds[going[over]] = mine[over], now
                going, mine, theirs = going[~over], mine[~over], theirs[~over]
        return left, seconds

    def run(self, dice: Dice, trials: int) -> Found:
        hp, seconds, beaten = np.full(trials, self.player.hp), np.zeros(trials), 0
        for _ in range(self.enemies):
            alive = hp > _TINY
            hp[alive], took = self._fight(dice, np.minimum(hp[alive] + self.heal, self.player.hp))
            seconds[alive] += took
            beaten += int((hp > _TINY).sum())
        rate = float((won := hp > _TINY).mean())
        figures = {"winRate": rate, "enemiesBeatenMean": beaten / trials}
        problems = [f"The player wins only {rate:.1%} of the time."] * (rate < 0.2)
        problems += ["The player never loses, and keeps most of their hp."] * bool(
            rate > 0.995 and hp.mean() > self.player.hp / 2
        )
        chart = histogram("seconds", {"won": seconds[won], "lost": seconds[~won]}, trials)
        return Found(figures | dict([*typical("seconds", seconds), *typical("hpLeft", hp[won])]), problems, chart)
