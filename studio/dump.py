"""The dump of a run that gave up: every prompt, reply, source and verdict, as plain files."""

import shutil
from pathlib import Path

from playproof.contracts.build import BuildResult
from playproof.contracts.run import RunState
from playproof.contracts.trace import Call
from playproof.runtime.project import write_build, write_source
from playproof.studio.ladder import best
from playproof.studio.prompts import transcript


def write_dump(folder: Path, state: RunState, calls: list[Call], best_build: BuildResult | None) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # left by this same run, if it died while dumping
    (folder / "calls").mkdir(parents=True)
    (folder / "run.json").write_text(state.model_dump_json(indent=2), encoding="utf-8")
    (folder / "calls.jsonl").write_text(
        "".join(f"{call.model_dump_json(exclude_defaults=True)}\n" for call in calls), encoding="utf-8"
    )
    for call in calls:
        (folder / "calls" / f"{call.key}.prompt.md").write_text(transcript(call.messages), encoding="utf-8")
        if call.reply:
            (folder / "calls" / f"{call.key}.reply.md").write_text(call.reply.text, encoding="utf-8")
    for number, attempt in enumerate(state.attempts, 1):
        place = folder / "attempts" / str(number)
        place.mkdir(parents=True)
        if attempt.source:
            write_source(place, attempt.source)
        (place / "attempt.json").write_text(attempt.model_dump_json(indent=2, exclude={"source"}), encoding="utf-8")
    if (chosen := best(state.attempts)) and chosen.source:
        write_source(folder / "best", chosen.source)
        if best_build:
            write_build(folder / "best", chosen.source, best_build)
