"""A blind trial of the prompts: `python -m playproof.bench.trial BRIEFS.json DIR [DESKS]`.

BRIEFS.json maps a name to a brief. Prompts appear as files in DIR/desk-N, for a model to answer with no other help.
A game's design, its code and its levels go to three different desks, so no one sees another role's reasoning.
"""

import json
import subprocess
import sys
from pathlib import Path

_DESK_OF_ROLE = {"classify": 0, "design": 0, "logic": 1, "config": 2, "asset": 2, "review": 3}
_SEED = 7
# A user's program, since a benchmark may not import the client.
_MAKE = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from playproof import Studio
def make(job):
    def show(event):
        if event.kind in ("failure", "warning", "note"):
            print(job["out"].rpartition("/")[2], event.kind, event.node, event.message[:500], flush=True)
    return studio.make(**job, on_event=show)
jobs = json.load(sys.stdin)
with Studio(home=sys.argv[1]) as studio, ThreadPoolExecutor(len(jobs)) as threads:
    list(threads.map(make, jobs))
"""


def main(briefs_file: str, folder: str, desk_count: str = "8") -> None:
    root, briefs = Path(folder).absolute(), json.loads(Path(briefs_file).read_bytes())
    desks = [root / f"desk-{number}" for number in range(1, int(desk_count) + 1)]
    for desk in desks:
        desk.mkdir(parents=True)
    jobs = [
        {
            "brief": brief,
            "out": (root / "games" / name).as_posix(),
            "seed": _SEED,
            "model": f"folder:{desks[index % len(desks)]}",
            "role_models": {role: f"folder:{desks[(index + on) % len(desks)]}" for role, on in _DESK_OF_ROLE.items()},
        }
        for index, (name, brief) in enumerate(briefs.items())
    ]
    try:
        subprocess.run([sys.executable, "-c", _MAKE, root / "home"], input=json.dumps(jobs), text=True, check=True)
    finally:
        for desk in desks:
            (desk / "DONE").write_text("No more prompts will come.\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
