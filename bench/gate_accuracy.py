"""How often the gates are right, beside a smoke check: `python -m playproof.bench.gate_accuracy [--seed N]`."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from random import Random

import typer

from playproof.bench.checking import on_browsers, recipes
from playproof.bench.mutations import MUTATIONS, Mutant
from playproof.bench.smoke import smoke
from playproof.bench.variants import good_games
from playproof.contracts.build import BuildRequest
from playproof.contracts.verdict import Finding, Invalid, Proof, Verdict
from playproof.runtime.build import build
from playproof.runtime.inspector import Inspector


@dataclass(frozen=True)
class Case:
    name: str
    mutant: Mutant
    kind: str = ""


async def _judge(inspector: Inspector, case: Case) -> tuple[Verdict, bool]:
    """The gates' verdict, and whether the smoke check passed."""
    try:
        built = await asyncio.to_thread(build, BuildRequest(source=case.mutant.source))
    except Invalid as invalid:
        return Proof.unbuilt(invalid).verdict, False  # the smoke check is given the credit for our build, too
    built.html = built.html.replace(*case.mutant.page_edit)
    verdict = (await inspector.check(case.mutant.source, built)).verdict
    return verdict, await inspector.in_tab(lambda tab: smoke(tab, built.html))


def _errors(verdict: Verdict) -> list[str]:
    return [f"{gate} {finding}"[:300] for gate, finding in verdict.errors()]


def _points_at(finding: Finding, mutant: Mutant) -> bool:
    return finding.file == mutant.place or (finding.pointer or "").startswith(mutant.place)


def _faulty(each: int, seed: int) -> list[Case]:
    cases = []
    for kind, (_, mutate) in MUTATIONS.items():
        fitting = [Case(name, mutant, kind) for name, source in recipes().items() if (mutant := mutate(source))]
        cases += Random(f"{kind} {seed}").sample(fitting, min(each, len(fitting)))
    return cases


def _report_faulty(cases: list[Case], results: list[tuple[Verdict, bool]]) -> None:
    rows: defaultdict[str, list[list[bool]]] = defaultdict(list)
    lines = []
    for case, (verdict, smoked) in zip(cases, results, strict=True):
        found = [finding for gate, finding in verdict.errors() if gate == MUTATIONS[case.kind][0]]
        placed = any(_points_at(finding, case.mutant) for finding in found)
        row = [True, not verdict.passed, bool(found), placed, not smoked]
        rows[case.kind].append(row)
        if case.mutant.line:
            lines.append(any(finding.line == case.mutant.line for finding in found))
        if not placed:
            print(f"missed: {case.kind} in {case.name}: {_errors(verdict)}")
    rows["**all**"] = [row for each in rows.values() for row in each]
    print("\n| fault | games | rejected | right gate | right place | smoke check |\n|---|---|---|---|---|---|")
    for kind, each in rows.items():
        print(f"| {kind} | {' | '.join(str(sum(column)) for column in zip(*each, strict=True))} |")
    print(f"\nOf {len(lines)} faults that sit on one line, the finding named that line for {sum(lines)}.")


def _report_good(cases: list[Case], results: list[tuple[Verdict, bool]]) -> None:
    for case, (verdict, _) in zip(cases, results, strict=True):
        if not verdict.passed:
            print(f"rejected: {case.name}: {_errors(verdict)}")
    gates, smoked = sum(not verdict.passed for verdict, _ in results), sum(not passed for _, passed in results)
    print(f"\nOf {len(cases)} good games, the gates rejected {gates}, and the smoke check {smoked}.")


def main(seed: int = 1, faulty: int = 10, good: int = 10) -> None:
    """FAULTY is games for each kind of fault, and GOOD is variants of each recipe."""
    if faulty:
        cases = _faulty(faulty, seed)
        _report_faulty(cases, asyncio.run(on_browsers(cases, _judge)))
    if good:
        cases = [Case(name, Mutant(source, "")) for name, source in good_games(good, seed)]
        _report_good(cases, asyncio.run(on_browsers(cases, _judge)))


if __name__ == "__main__":
    typer.run(main)
