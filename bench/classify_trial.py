"""A blind trial of classify alone: `python -m playproof.bench.classify_trial LABELS.jsonl DIR`.

Each row has a `brief`, and `tickModel` and `archetype` as lists of right answers, the best first. The first run writes
the prompts into DIR. Once each has a reply beside it, the next run scores them.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from playproof.studio.prompts import transcript
from playproof.studio.roles.classify import Classify
from playproof.studio.roles.role import Task


def main(labels: str, folder: str) -> None:
    rows = [json.loads(line) for line in Path(labels).read_bytes().splitlines()]
    right: Counter[str] = Counter()
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, row in enumerate(rows):
        task, reply = Task(row["brief"]), Path(folder, f"{number:03d}.reply.md")
        Path(folder, f"{number:03d}.prompt.md").write_text(transcript(Classify().prompt(task)), encoding="utf-8")
        if not reply.exists():
            continue
        answer = Classify().read(reply.read_text(encoding="utf-8-sig"), task).model_dump()
        right["answered"] += 1
        for field in ("tickModel", "archetype"):
            right[field] += answer[field] in row[field]
            right[f"{field}, best label only"] += answer[field] == row[field][0]
            if answer[field] != row[field][0]:
                print(f"{number}: {answer[field]}, where the labels are {row[field]}: {row['brief'][:60]!r}")
    print(f"Of {len(rows)}:", dict(right))


if __name__ == "__main__":
    main(*sys.argv[1:])
