"""Each balance kernel on a usual case and a large one: `python -m playproof.bench.kernel_speed`."""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from playproof.studio.designer.kernels import simulate
from playproof.studio.designer.workspace import Workspace

_FIGHTER = {"damage": 6, "spread": 0.3, "hitChance": 0.8, "critChance": 0.1}
_FLOWS = {"sources": {"sales": {"amount": 10, "spread": 0.5}, "luck": {"amount": 40, "chance": 0.1}}}
_SHOP = {
    "sinks": {"rent": {"amount": 6}},
    "upgrades": {"a": {"cost": 50, "income": 3}, "b": {"cost": 400, "income": 30}},
}


def _cases(size: int) -> dict[str, dict[str, Any]]:
    return {
        "combat": {"player": {"hp": 100, **_FIGHTER}, "enemy": {"hp": 25, **_FIGHTER}, "enemies": 4 * size, "heal": 20},
        "economy": {"steps": 60 * size, "goal": 500, **_FLOWS, **_SHOP},
        "drops": {"table": {str(item): 0.1 / (item + 1) for item in range(10 * size)}, "copies": 3, "pity": 90},
        "progression": {
            "levels": 20 * size,
            "xp": 100,
            "xpGrowth": 1.03,
            "reward": 9,
            "successChance": 0.7,
            "skillSpread": 0.3,
        },
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(Path(home), "speed")
        for size, kernel, params in [(each, *case) for each in (1, 10) for case in _cases(each).items()]:
            item, _ = workspace.patch(
                f"balance/{kernel}{size}", {"title": "t", "kernel": kernel, "params": params}, None
            )
            times = []
            for _ in range(5):
                began, found = time.perf_counter(), simulate(workspace, item.id)
                times.append(time.perf_counter() - began)
            print(f"{kernel}, {size} times the usual size: {found.trials:,} trials in {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main()
