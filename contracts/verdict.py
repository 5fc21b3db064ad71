"""What the gates conclude about a game, and the evidence."""

import re
from typing import Literal, Self

from pydantic import Field, JsonValue, ValidationError

from playproof.contracts.base import Contract

GATE_NAMES = (
    "A_boot",
    "B_stable",
    "C_replay",
    "D_render",
    "E_brief",
    "F_wiring",
    "G_outcome",
    "H_progress",
    "I_control",
)
Level = Literal["easy", "normal", "hard"]
# The least and most ease of each level.
BANDS: dict[Level, tuple[float, float]] = {"easy": (0.75, 1), "normal": (0.45, 0.749), "hard": (0.15, 0.449)}
Inputs = list[tuple[int, dict[str, JsonValue]]]


class Recording(Contract):
    """Everything needed to play a game again exactly: its seeds, then (ticks, input) pairs at 60 ticks a second."""

    seed: int
    luck: int
    inputs: Inputs


class Finding(Contract):
    message: str
    severity: Literal["error", "warning"] = "error"
    file: str | None = None
    line: int | None = None
    pointer: str | None = None
    """A JSON pointer into game.json."""
    reproduce: Recording | None = None
    tune: Literal["easier", "harder"] | None = None
    """Which way the numbers might move to mend it."""
    ill_formed: bool = False
    """The fault is in a frozen claim or rule itself, so no repair of the code can meet it."""

    @property
    def signature(self) -> str:
        """The message without what is particular to one game, so that like failures group."""
        message = self.message.partition(" The nearest is ")[0]
        return re.sub(
            r"""  "[^"]*" | \B'[^']*'\B | \{.*\} | \[.*\] | \$[\w.]*\w | -?\d+(\.\d+)?  """, "_", message, flags=re.X
        )[:120]

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else " ".join(filter(None, [self.file, self.pointer]))
        return f"{place}: {self.message}" if place else self.message


class GateResult(Contract):
    passed: bool = Field(alias="pass")
    skipped: bool = False
    """The game did not get far enough for this gate to judge it."""
    findings: list[Finding] = Field(default_factory=list)
    seconds: float = 0

    @classmethod
    def of(cls, findings: list[Finding], seconds: float = 0) -> Self:
        passed = all(finding.severity == "warning" for finding in findings)
        return cls(passed=passed, findings=findings, seconds=round(seconds, 3))


class Difficulty(Contract):
    ease: float
    """The mean share of the game that bots get through, with a person's reactions and slips."""
    level: Level | Literal["brutal"]

    @classmethod
    def of(cls, ease: float) -> Self:
        ease = round(ease, 3)
        return cls(ease=ease, level=next((name for name, (least, _) in BANDS.items() if ease >= least), "brutal"))


class Verdict(Contract):
    passed: bool = Field(alias="pass")
    seconds: float = 0
    played_seconds: float = 0
    win_state_hash: str | None = None
    source_hash: str | None = None
    difficulty: Difficulty | None = None
    gates: dict[str, GateResult]

    @classmethod
    def of(cls, results: dict[str, GateResult]) -> Self:
        gates = {name: results.get(name, GateResult(passed=False, skipped=True)) for name in GATE_NAMES} | results
        return cls(passed=all(gate.passed for gate in gates.values()), gates=gates)

    def errors(self) -> list[tuple[str, Finding]]:
        return [(name, f) for name, gate in self.gates.items() for f in gate.findings if f.severity == "error"]


class Curve(Contract):
    bot: Literal["proof", "random", "idle"]
    points: list[tuple[float, float]]
    """Seconds, and progress gained."""


class Proof(Contract):
    verdict: Verdict
    recording: Recording | None = None
    screenshots: dict[str, bytes] = Field(default_factory=dict)
    film: list[tuple[float, bytes]] = Field(default_factory=list)
    """Stills of the replay, each with its time."""
    curves: list[Curve] = Field(default_factory=list)
    unproven_seeds: list[int] = Field(default_factory=list)
    texts: list[str] = Field(default_factory=list)
    """What the game showed in play."""
    machine: str | None = Field(None, exclude=True)

    @classmethod
    def unbuilt(cls, invalid: "Invalid") -> Self:
        """What cannot be built does not boot."""
        return cls(verdict=Verdict.of({"A_boot": GateResult.of(invalid.findings)}))


class Invalid(Exception):
    """A source, or a model's reply, that cannot be used as it stands."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings)
        self.findings = findings

    def __str__(self) -> str:
        return "; ".join(map(str, self.findings))

    @classmethod
    def from_validation(cls, error: ValidationError, data: object, file: str | None = None) -> "Invalid":
        """One finding for each place in `data` that broke its schema."""
        problems: dict[str, list[str]] = {}
        for problem in error.errors():
            pointer, node = "", data
            for index, part in enumerate(problem["loc"], 1):
                # A location also holds the names of union members, which are not places in the data.
                if (isinstance(node, dict) and part in node) or (isinstance(node, list) and part in range(len(node))):
                    pointer, node = f"{pointer}/{part}", node[part]  # type: ignore[index]
                elif problem["type"] == "missing" and index == len(problem["loc"]):
                    pointer = f"{pointer}/{part}"
            problems.setdefault(pointer, []).append(problem["msg"].removeprefix("Value error, "))
        return cls(
            [
                Finding(message=", or: ".join(dict.fromkeys(messages)), file=file, pointer=pointer or None)
                for pointer, messages in list(problems.items())[:12]
            ]
        )


def unusable(message: str) -> Invalid:
    return Invalid([Finding(message=message)])
