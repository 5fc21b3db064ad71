"""The turns that tell a role how its work did."""

import json
from collections.abc import Iterable, Sequence

from playproof.contracts.run import Attempt
from playproof.contracts.source import GAME_JSON, Source
from playproof.contracts.trace import Message
from playproof.contracts.verdict import Finding, Proof
from playproof.studio.assembly import parts
from playproof.studio.ladder import gated_findings
from playproof.studio.prompts import compact, fenced, user_turn

_LAST_INPUTS = 4
_POINTS_OF_A_CURVE = 10


def _described(finding: Finding, source: Source | None) -> str:
    text = str(finding)
    lines = source.files.get(finding.file or "", "").split("\n") if source else []
    if finding.line and finding.line <= len(lines):
        text += f"\n  Line {finding.line} is: {lines[finding.line - 1].strip()[:300]}"
    if finding.reproduce and (inputs := [each for _, each in finding.reproduce.inputs if each]):
        text += f"\n  The last inputs were: {json.dumps(inputs[-_LAST_INPUTS:], ensure_ascii=False)}"
    return text


def listed(findings: Iterable[tuple[str, Finding]], source: Source | None) -> list[str]:
    return [f"[{gate}] {_described(finding, source)}" for gate, finding in findings]


def rejection(findings: list[Finding]) -> Message:
    return user_turn("findings.md", setback=findings)


def _was_last_shown(path: str, text: str, earlier: Sequence[Message]) -> bool:
    shown = (turn.content for turn in reversed(earlier) if turn.role == "user" and f"\n{path}\n```" in turn.content)
    return fenced({path: text}) in next(shown, "")


def _current(role: str, source: Source, earlier: Sequence[Message], code_may_be_known: bool) -> dict[str, str]:
    levels, assets = parts(source)
    views = {"config": levels, "logic": levels, "asset": assets}
    files = {} if role in views else source.files
    return {
        path: text
        for path, text in {GAME_JSON: compact(views.get(role, source.game)), **files}.items()
        if not ((path == GAME_JSON or code_may_be_known) and _was_last_shown(path, text, earlier))
    }


def findings_turn(
    role: str, best: Attempt, latest: Attempt, earlier: Sequence[Message] = (), **more: object
) -> Message:
    """Shows the role its part of the best attempt so far, that attempt's findings, and any setback since."""
    assert best.source
    return user_turn(
        "findings.md",
        setback=None if latest == best else listed(gated_findings(latest), latest.source),
        undone=latest.source is not None,
        current=_current(role, best.source, earlier, code_may_be_known=latest.source is None),
        findings=listed(gated_findings(best), best.source),
        **more,
    )


def advice_turn(source: Source, advice: list[str], earlier: Sequence[Message]) -> Message:
    return user_turn("findings.md", current=_current("repair", source, earlier, False), advice=advice)


def play_log(proof: Proof, with_screenshots: bool) -> Message:
    curves = [
        (
            curve.bot,
            [[round(x), round(y)] for x, y in curve.points[:: -(len(curve.points) // _POINTS_OF_A_CURVE + 1)][::-1]],
        )
        for curve in proof.curves
    ]
    warnings = [each.message for gate in proof.verdict.gates.values() for each in gate.findings]
    turn = user_turn("play-log.md", verdict=proof.verdict, curves=curves, warnings=warnings)
    turn.images = list(proof.screenshots.values()) if with_screenshots else []
    return turn
