"""A batch: many briefs, made under one or more variants of the settings."""

from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from playproof.contracts.base import Contract, digest
from playproof.contracts.orders import Name
from playproof.contracts.run import Status

MAX_BRIEFS = 100_000
MAX_TRIALS = 1_000_000
MAX_VARIANTS = 32
BatchStatus = Literal["running", "finished", "blocked", "cancelled"]
Label = Annotated[str, Field(max_length=200)]


class Brief(Contract):
    brief: str
    id: Label | None = None
    archetype: Label | None = None
    """The right classification. Where several are right, "|" joins them."""
    tick_model: Label | None = None
    tier: Label | None = None
    """Any label of yours to group by, as is the language."""
    language: Label | None = None


class BatchOrder(Contract):
    """The same order gives the same batch, which goes on from where it stopped."""

    briefs: Annotated[list[str | Brief], Field(min_length=1)] | Literal["suite"]
    variants: dict[Name, dict[str, JsonValue]] = Field(default_factory=dict)
    """By name, the settings that each changes. The first is the baseline."""
    vary: dict[Name, Annotated[list[JsonValue], Field(min_length=1)]] = Field(default_factory=dict)
    """Settings, each with its values. Every combination is a variant."""
    repeats: int = Field(1, ge=1, le=100)
    pilot: int | None = Field(None, ge=1, le=MAX_BRIEFS)
    """Run only this many briefs, drawn at random. The whole batch reuses their runs."""
    max_cost: float | None = Field(None, gt=0, allow_inf_nan=False)
    """USD, for the whole batch."""
    seed: int = Field(0, ge=0, lt=2**32)
    name: Label = ""
    """Another name makes the same experiment afresh."""


class Manifest(Contract):
    """Everything that affects the results."""

    name: str
    seed: int
    briefs: int
    briefs_hash: str
    variants: dict[str, dict[str, Any]]
    """Each one's settings, with the hashes of its prompts and skills. No key."""
    code: dict[str, str]
    """Playproof's version, and hashes of its pipeline, runtime and recipes."""

    @property
    def batch_id(self) -> str:
        return f"batch-{digest(self.model_dump(mode='json'))[:12]}"


class BatchInfo(Contract):
    batch_id: str
    status: BatchStatus
    error_code: str | None
    reason: str | None
    created_at: str
    total: int
    """Runs asked for: briefs, times repeats, times variants."""
    counts: dict[Status, int]
    """The runs that have begun."""
    repeats: int
    pilot: int | None
    max_cost: float | None
    spent: float
    """USD, with what calls in flight have reserved."""
    seconds: float
    """For which it has been running."""
    manifest: Manifest

    @property
    def done(self) -> int:
        return sum(count for status, count in self.counts.items() if status not in ("queued", "running"))


class Failure(Contract):
    gate: str
    signature: str
    message: str


class Outcome(Contract):
    """A run's figures. They outlast its game."""

    run_id: str
    status: Status
    error_code: str | None = None
    reason: str | None = None
    game_id: str | None = None
    title: str | None = None
    archetype: str | None = None
    """As it was classified, like the tick model."""
    tick_model: str | None = None
    fail_count: int = 0
    escalated: bool = False
    unmet: list[str] = Field(default_factory=list)
    cost: float | None = None
    calls: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    seconds: float = 0
    """With the waits for a browser and for the provider's queue."""
    model_seconds: float = 0
    """In model calls. Of those that are made at once, the longest counts."""
    gate_seconds: float = 0
    source_hash: str | None = None
    first_gates: dict[str, bool] = Field(default_factory=dict)
    """The gates that judged the first game to be played."""
    failures: list[Failure] = Field(default_factory=list)
    dump_path: str | None = None


class Trial(Contract):
    """One brief, in one repeat, under one variant."""

    row: int
    """The brief's place in the input, from 1."""
    repeat: int
    variant: str
    seed: int
    brief: Brief
    outcome: Outcome
