"""Debug skills: a finding's signature, and a change that was seen to turn its gate green. One file each."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import Field, ValidationError

from playproof.contracts.base import Contract, digest
from playproof.contracts.errors import BadInput
from playproof.contracts.run import RunState
from playproof.contracts.verdict import Finding
from playproof.studio.diffs import diff_lines
from playproof.studio.ladder import gated_findings

MOST_IN_A_PROMPT = 3
# A longer change is a rewrite, which teaches nothing and costs every prompt that it joins.
MOST_LINES = 40
MOST_CHARACTERS = 2400
_RUNS_KEPT = 20


class Skill(Contract):
    gate: str
    signature: str
    finding: str
    fix: list[str] = Field(min_length=1, max_length=MOST_LINES)
    """The lines of a unified diff."""
    runs: list[str] = Field(default_factory=list)
    """Where a fix for this finding was seen to work."""

    @property
    def name(self) -> str:
        return skill_name(self.gate, self.signature)


def skill_name(gate: str, signature: str) -> str:
    words = re.findall(r"[a-z]+", signature.lower())[:6]
    return "-".join([gate, *words, digest(signature)[:8]])


def learnt_from(state: RunState) -> Iterator[Skill]:
    """A gate that was skipped or still fails after the change verifies nothing."""
    failed = {each.source.hash: each for each in state.attempts if each.source}
    judged = {key: (each.source, each.verdict) for key, each in failed.items()}
    if state.status == "succeeded" and state.draft.source:
        judged[state.draft.source.hash] = state.draft.source, state.verdict
    for mend in state.mends if not state.is_composed else []:
        before, (after, verdict) = failed.get(mend.before), judged.get(mend.after, (None, None))
        if not (before and before.source and after and verdict):
            continue
        fix = diff_lines(before.source, after, context=2)
        if not 0 < len(fix) <= MOST_LINES or sum(map(len, fix)) > MOST_CHARACTERS:
            continue
        findings = gated_findings(before)
        # A crash fails other gates as well, and its fix says nothing about those.
        for gate, finding in [each for each in findings if each[0] in ("A_boot", "B_stable")] or findings:
            if gate in verdict.gates and verdict.gates[gate].passed:
                yield Skill(
                    gate=gate, signature=finding.signature, finding=finding.message, fix=fix, runs=[state.run_id]
                )


class Skills:
    """A folder of skills. Only the curator writes to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, name: str) -> Skill | None:
        path = self.folder / f"{name}.json"
        try:
            return Skill.model_validate_json(path.read_text(encoding="utf-8-sig")) if path.is_file() else None
        except (ValidationError, UnicodeDecodeError) as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "it is not UTF-8"
            raise BadInput("bad_skill", f"{path} is not a skill ({cause}): mend it or delete it.") from None

    def all(self) -> list[Skill]:
        return list(filter(None, (self.read(path.stem) for path in sorted(self.folder.glob("*.json")))))

    def matching(self, findings: Iterable[tuple[str, Finding]]) -> list[Skill]:
        names = dict.fromkeys(skill_name(gate, finding.signature) for gate, finding in findings)
        by_fix = {tuple(skill.fix): skill for skill in filter(None, map(self.read, names))}
        return list(by_fix.values())[:MOST_IN_A_PROMPT]

    def curate(self, runs: Iterable[RunState]) -> list[Skill]:
        """Returns the new skills, each with the shortest fix seen. An existing file keeps its fix, edited or not."""
        seen: dict[str, list[Skill]] = {}
        for skill in (skill for state in runs for skill in learnt_from(state)):
            seen.setdefault(skill.name, []).append(skill)
        added = []
        for name, sightings in seen.items():
            known = self.read(name)
            skill = known or min(sightings, key=lambda each: len(each.fix))
            runs_seen = sorted({*skill.runs, *(each.runs[0] for each in sightings)})[:_RUNS_KEPT]
            if not known or runs_seen != skill.runs:
                skill.runs = runs_seen
                self.folder.mkdir(parents=True, exist_ok=True)
                draft = self.folder / f"{name}.tmp"  # a run may be reading
                draft.write_text(skill.model_dump_json(indent=2) + "\n", encoding="utf-8")
                draft.replace(self.folder / f"{name}.json")
            added += [] if known else [skill]
        return added
