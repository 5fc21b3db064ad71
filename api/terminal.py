"""What the command line shows. Text from users and models is printed as text, never as markup or escape codes."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from playproof.contracts.designer import Pending, Simulation
from playproof.contracts.run import RunResult
from playproof.contracts.trace import Event
from playproof.contracts.verdict import Verdict

if TYPE_CHECKING:
    from playproof.actors.office import Listener
    from playproof.contracts.library import GameHistory
    from playproof.runtime.recipe import Recipe
    from playproof.studio.skills import Skill

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

_DOING = {
    "classify": "Reading the brief",
    "design": "Designing",
    "fill": "Writing logic, levels and art",
    "validate": "Validating",
    "build": "Building",
    "play": "Playing through the nine gates",
    "repair": "Repairing",
    "modify": "Changing the game",
    "rewrite": "Writing the code afresh",
    "review": "Reviewing the story",
    "polish": "Asking a player",
    "redesign": "Correcting the claims",
    "tune": "Tuning the numbers",
    "talk": "Thinking",
    "drop_seeds": "Dropping unproven seeds",
}


def plain(value: object) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(value))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


@contextmanager
def progress() -> Iterator["Listener"]:
    with err.status("Starting") as status:

        def show(event: Event) -> None:
            doing = _DOING.get(event.node)
            if event.kind in ("note", "warning"):
                err.print(plain(event.message), style="yellow" if event.kind == "warning" else "dim")
            elif event.kind in ("step", "step_failed"):
                sign = f"→ {event.name} " if event.kind == "step" else "  ✗ "
                err.print(
                    plain(f"{'  ' * bool(event.parent)}{sign}{event.message}"),
                    style="dim",
                    soft_wrap=False,
                    no_wrap=True,
                    overflow="ellipsis",
                )
            elif event.kind == "build":
                status.update("Building the game")
            elif doing and event.kind == "started":
                status.update(doing)
            elif doing and event.kind in ("finished", "failure") and event.node != "talk":
                mark = Text("✗ ", "red") if event.kind == "failure" else Text("✓ ", "green")
                why = f": {plain(event.message)[:300]}" if event.message else ""
                err.print(Text.assemble(mark, doing, (f" {event.seconds:.1f} s", "dim"), why))

        yield show


def show_verdict(verdict: Verdict) -> None:
    for name, gate in verdict.gates.items():
        word, style = ("not run", "dim") if gate.skipped else ("pass", "green") if gate.passed else ("FAIL", "red")
        out.print(Text.assemble(f"{name:<11}", (word, style)))
        for finding in gate.findings:
            out.print(f"  {finding.severity}: {plain(finding)}")
    if verdict.passed:
        out.print(f"Passed in {verdict.seconds:.1f} s, with a proof of {verdict.played_seconds:.0f} s of play.")
        if found := verdict.difficulty:
            out.print(f"Difficulty: {found.level}. Bots with human reactions got through {found.ease:.0%} of it.")
    else:
        out.print("Failed.", style="red")


def show_simulation(found: Simulation) -> None:
    figures = ", ".join(f"{name} {value:g}" for name, value in found.figures.items())
    out.print(plain(f"{found.id}, in {found.trials:,} trials: {figures}"))
    for problem in found.problems:
        out.print(plain(f"Problem: {problem}"), style="yellow")


def show_lines(text: str) -> None:
    for line in text.splitlines():
        out.print(plain(line))


def _show_turn(result: RunResult) -> None:
    for found in result.simulations:
        show_simulation(found)
    pending = result.pending
    if not pending or result.reply != pending.text:
        show_lines(result.reply or "")
    for ref in result.file_refs:
        out.print(f"{ref.change}: {ref.id}", style="dim")
    if pending:
        show_pending(pending)


def show_pending(pending: Pending) -> None:
    out.print(plain(pending.text), style="bold")
    for number, option in enumerate(pending.options, 1):
        out.print(plain(f"  {number}. {option}"))
    how = {"question": "", "decision": ": a number, or your own words", "plan": ': "yes", or what to change'}
    out.print(f"Your next message is the answer{how[pending.kind]}.", style="dim")


def show_result(result: RunResult) -> None:
    if result.kind == "talk" and result.status == "succeeded":
        _show_turn(result)
        return
    if result.status in ("queued", "running") or (result.status == "succeeded" and not result.verdict):
        out.print(f"{result.status}: a {result.kind} run, for {plain(result.brief)}")
        return
    if result.status != "succeeded":
        err.print(f"{result.status}: {plain(result.reason)}", style="red")
        if result.giveup_dump_path:
            err.print(f"Every prompt, reply, source and verdict is in {result.giveup_dump_path}")
        elif result.status not in ("refused", "failed"):
            err.print(f"To go on from here: playproof resume {result.run_id}", style="dim")
        return
    assert result.verdict
    cost = "" if not result.cost else f" for ${result.cost:.4f}"
    made = f"({result.archetype}), made by {plain(result.model)} in {result.seconds:.1f} s{cost}"
    if result.kind != "make":
        made = f"is now at version {result.version}, after {result.seconds:.1f} s{cost}"
    out.print(Text.assemble(("succeeded", "bold green"), f": {plain(result.title)} {made}"))
    for change in result.changes:
        out.print(plain(change))
    out.print(f"All nine gates passed, with a proof of {result.verdict.played_seconds:.0f} s of play.")
    if result.verdict.difficulty:
        out.print(f"Difficulty: {result.verdict.difficulty.level}.")
    for demand in result.unmet:
        out.print(f"Not done: {plain(demand)}", style="yellow")
    if result.path:
        out.print(f"Play it: open {shlex.quote(str(Path(result.path, 'dist', 'index.html')))}")
    else:
        out.print(f"Play it: playproof play {result.game_id}{f' --version {result.version}' * (result.version != 1)}")
    if result.version == 1:
        out.print(f"Change it: playproof modify {result.game_id} 'your request'", style="dim")
    else:
        out.print(f"It is a preview. To make it current: playproof accept {result.game_id}", style="dim")


def show_rows(columns: list[str], rows: list[dict[str, object]]) -> None:
    table = Table(box=None)
    for name in columns:
        table.add_column(Text(plain(name)), overflow="fold", no_wrap=name in ("game", "batch"))  # an id is for copying
    for row in rows:
        table.add_row(*(Text("NULL" if row[name] is None else plain(row[name])) for name in columns))
    out.print(table, soft_wrap=False)


def show_skills(folder: Path, skills: "list[Skill]", recipes: "list[Recipe]", as_json: bool) -> None:
    own: list[dict[str, object]] = [{"name": each.name, "about": each.notes.about} for each in recipes]
    if as_json:
        print_json(
            {"folder": folder, "skills": [{"name": each.name, **each.model_dump()} for each in skills], "recipes": own}
        )
        return
    out.print(f"In {folder}:")
    if skills:
        show_rows(
            ["gate", "finding", "runs"],
            [{"gate": each.gate, "finding": each.signature, "runs": len(each.runs)} for each in skills],
        )
    else:
        out.print("No debug skills. `playproof skills curate` learns them from runs that needed a repair.")
    if own:
        show_rows(["name", "about"], own)
    else:
        out.print("No recipes of your own. `playproof skills promote GAME NAME` keeps a game as one.")


def show_game(game: "GameHistory") -> None:
    out.print(f"{plain(game.title)} ({game.game_id})", style="bold")
    if game.project:
        out.print(f"Built from the project {game.project}{', whose document has changed since' * game.stale}.")
    marks = {"current": game.version, "published": game.published_version}
    rows: list[dict[str, object]] = [
        {
            "version": each.version,
            "from": each.base_version or "",
            "state": ", ".join(mark for mark, version in marks.items() if version == each.version),
            "made (UTC)": each.created_at[:16].replace("T", " "),
            "asked": each.note[:200],
        }
        for each in game.versions
    ]
    show_rows(list(rows[0]), rows)
    for review in game.reviews:
        outcome = "passed" if review.passed else " ".join(review.objections)
        out.print(plain(f"Review of version {review.version} by {review.reviewer}: {outcome}"))


def show_diff(diff: str) -> None:
    for line in diff.split("\n")[:-1]:
        out.print(
            re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", line),
            style={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]),
        )
