"""How fast the gates are, over every recipe: `python -m playproof.bench.gate_speed [--checks N]`."""

import asyncio
import statistics
import time
from contextlib import suppress
from itertools import cycle, islice

import psutil
import typer

from playproof.bench.checking import on_browsers, recipes
from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.source import Source
from playproof.contracts.verdict import Verdict
from playproof.runtime.build import build
from playproof.runtime.inspector import Inspector

Game = tuple[Source, BuildResult]
_MEMORY_EVERY = 20


def _megabytes() -> float:
    """Of this process and its browsers, counting shared pages once where the system can say."""
    total = 0
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total / 2**20


async def _alone(inspector: Inspector, game: Game) -> Verdict:
    await inspector.warm()
    await asyncio.sleep(0.3)  # the next tab opens while a pool is idle
    return (await inspector.check(*game)).verdict


async def _measure(checks: int) -> None:
    games = {name: (source, build(BuildRequest(source=source))) for name, source in recipes().items()}
    alone = dict(zip(games, await on_browsers(list(games.values()), _alone, browsers=1), strict=True))
    seconds = {name: verdict.seconds for name, verdict in alone.items()}
    slowest = max(seconds, key=seconds.__getitem__)
    ratio = statistics.median(verdict.played_seconds / verdict.seconds for verdict in alone.values())
    print(f"One at a time: a median of {statistics.median(seconds.values()):.2f} s.")
    print(f"The slowest is {slowest}, at {seconds[slowest]:.2f} s.")
    print(f"That is a median of {ratio:.0f} times as fast as playing the proof in real time.")

    memory: list[float] = []

    async def crowded(inspector: Inspector, job: tuple[int, str]) -> bool:
        index, name = job
        verdict = (await inspector.check(*games[name])).verdict
        if index % _MEMORY_EVERY == _MEMORY_EVERY - 1:
            memory.append(await asyncio.to_thread(_megabytes))
        return (verdict.passed, verdict.win_state_hash) == (alone[name].passed, alone[name].win_state_hash)

    # One more than the cores, since a check spends part of its time waiting on input events and screenshots.
    browsers, started = (psutil.cpu_count() or 2) + 1, time.perf_counter()
    same = await on_browsers(list(enumerate(islice(cycle(games), checks))), crowded, browsers=browsers)
    print(f"With {browsers} browsers: {checks / (time.perf_counter() - started) * 60:.0f} games a minute.")
    print(f"{sum(same)} of {checks} checks gave the same verdict and final state as the same game did alone.")
    fifths = [memory[len(memory) * part // 5 : len(memory) * (part + 1) // 5] for part in range(5)]
    print(
        f"Memory in each fifth of the run: {', '.join(f'{statistics.median(each):.0f}' for each in fifths if each)} MB."
    )


def main(checks: int = 1000) -> None:
    asyncio.run(_measure(checks))


if __name__ == "__main__":
    typer.run(main)
