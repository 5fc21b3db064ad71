"""Each feature timed through the command and Python, with the composer: `python -m playproof.bench.latency`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

REPEATS = 5
SMALL = "a cat catches falling fish and dodges bombs, 3 lives"
LARGE = (f"{SMALL}. " + "The weather turns as the seasons pass, and a crow heckles from the fence. " * 500)[:32_000]
# Users' code is timed from outside, in a process of its own, as they would run it.
_PYTHON = """
import statistics, sys, time
from playproof import Studio
with Studio() as studio:
    studio.make("a match-3 game")
    for call in (lambda: studio.make(sys.argv[1]), lambda: studio.make(sys.argv[2]),
                 lambda: studio.check("game0"), lambda: studio.sql("FROM success"),
                 lambda: studio.modify("game0", f"{4 + len(times)} lives")):
        times = []
        for _ in range(int(sys.argv[3])):
            started = time.perf_counter()
            call()
            times.append(time.perf_counter() - started)
        print(statistics.median(times))
"""


def _median(action: Callable[[int], object]) -> float:
    times = []
    for index in range(REPEATS):
        started = time.perf_counter()
        action(index)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PLAYPROOF_HOME": str(Path(folder, "home")), "PLAYPROOF_MODEL": "composer"}

        def run(*command: str) -> str:
            return subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True, check=True
            ).stdout

        playproof = str(Path(sys.executable).with_name("playproof"))
        by_command = {
            "make, one sentence": _median(lambda n: run(playproof, "make", SMALL, "--out", f"game{n}")),
            "make, 32,000 characters": _median(lambda _: run(playproof, "make", LARGE)),
            "check": _median(lambda _: run(playproof, "check", "game0")),
            "sql": _median(lambda _: run(playproof, "sql", "FROM success")),
            "modify": _median(lambda n: run(playproof, "modify", "game0", f"{4 + n} lives")),
            "export": _median(lambda n: run(playproof, "export", "game0", "--out", f"export{n}")),
            "build": _median(lambda _: run(playproof, "build", "game0")),
            "--help": _median(lambda _: run(playproof, "--help")),
        }
        warm = [
            f"{float(line):.2f} s" for line in run(sys.executable, "-c", _PYTHON, SMALL, LARGE, str(REPEATS)).split()
        ]
    print("| | command | warm `Studio` |\n|---|---|---|")
    for index, (name, seconds) in enumerate(by_command.items()):
        print(f"| {name} | {seconds:.2f} s | {warm[index] if index < len(warm) else ''} |")


if __name__ == "__main__":
    main()
