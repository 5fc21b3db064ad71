"""The turn that tells a role what went wrong."""

import json
from collections.abc import Sequence

from playproof.contracts.run import Attempt
from playproof.contracts.source import GAME_JSON, Source
from playproof.contracts.trace import Message
from playproof.contracts.verdict import Finding
from playproof.studio.assembly import parts
from playproof.studio.prompts import user_turn

_LAST_INPUTS = 4


def _described(finding: Finding, source: Source | None) -> str:
    text = str(finding)
    lines = source.files.get(finding.file or "", "").split("\n") if source else []
    if finding.line and finding.line <= len(lines):
        text += f"\n  Line {finding.line} is: {lines[finding.line - 1].strip()[:300]}"
    if finding.reproduce and (inputs := [each for _, each in finding.reproduce.inputs if each]):
        text += f"\n  The last inputs were: {json.dumps(inputs[-_LAST_INPUTS:], ensure_ascii=False)}"
    return text


def _listed(attempt: Attempt) -> list[str]:
    found = attempt.verdict.errors() if attempt.verdict else [(attempt.node, each) for each in attempt.findings]
    return [f"[{name}] {_described(finding, attempt.source)}" for name, finding in found]


def rejection(findings: list[Finding]) -> Message:
    return user_turn("findings.md", setback=findings, undone=False, current=None, findings=None, pointers=None)


def findings_turn(role: str, best: Attempt, latest: Attempt, pointers: Sequence[str] = ()) -> Message:
    """Shows the role its part of the best attempt so far, that attempt's findings, and any setback since."""
    assert best.source
    levels, assets = parts(best.source)
    owned = {"config": levels, "asset": assets}.get(role, best.source.game)
    current = {GAME_JSON: json.dumps(owned.brief_json(), ensure_ascii=False, separators=(",", ":"))}
    return user_turn(
        "findings.md",
        setback=None if latest == best else _listed(latest),
        undone=latest.source is not None,
        current=current | (best.source.files if owned is best.source.game else {}),
        findings=_listed(best),
        pointers=pointers,
    )
