"""Requests for a change, each against a fresh game: `python -m playproof.bench.edits EDITS.jsonl DIR [DESKS]`.

Each row has a `request` and a `base_game`: a folder, or a genre for the composer. With no DESKS there is no model. With
them, prompts appear in DIR/desk-N for a blind trial. Each changed game is written to DIR/games/ROW.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from playproof.actors.office import Office
from playproof.contracts.orders import Create, Modify, Order
from playproof.contracts.run import COMPOSER, RunResult
from playproof.contracts.source import Source
from playproof.runtime.project import read_project, write_proof, write_source
from playproof.studio.settings import Settings


def main(edits: str, folder: str, desk_count: str = "0") -> None:
    root, rows = Path(folder).absolute(), [json.loads(line) for line in Path(edits).read_bytes().splitlines()]
    desks = [root / f"desk-{number}" for number in range(1, int(desk_count) + 1)]
    for desk in desks:
        desk.mkdir(parents=True)
    settings = Settings.load({"home": root / "home", "model": COMPOSER})

    def run(order: Order, model: str = COMPOSER) -> RunResult:
        return office.run(order, settings.model_copy(update={"model": model}), None, lambda _: None)

    def base_game(name: str) -> Source:
        if Path(name).is_dir():
            return read_project(Path(name))
        return office.library.source(run(Create(brief=name.replace("_", " "), seed=1)).game_id or name)

    def change(index: int) -> str:
        base, request = rows[index]["base_game"], rows[index]["request"]
        model = f"folder:{desks[index % len(desks)]}" if desks else COMPOSER
        result = run(Modify(source=games[base], request=request), model)
        if result.game_id and result.version:
            made = office.library.version(result.game_id, result.version)
            write_source(root / "games" / str(index), made.source)
            write_proof(root / "games" / str(index), made.proof, made.source, made.build)
        said = " ".join([*result.changes, *result.warnings]) or (result.reason or "")[:200]
        outcome = result.error_code or result.status
        return (
            f"{index} {base}: {request} -> {outcome}, {result.fail_count} failures. {said * (outcome != 'needs_model')}"
        )

    with closing(Office(settings)) as office, ThreadPoolExecutor(len(rows)) as threads:
        names = dict.fromkeys(row["base_game"] for row in rows)
        games = {name: base_game(name) for name in names}
        print(*threads.map(change, range(len(rows))), sep="\n")
    for desk in desks:
        (desk / "DONE").write_text("No more prompts will come.\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
