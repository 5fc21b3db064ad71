"""A run: what was asked, the state that is checkpointed after every node, and the result."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, JsonValue

from playproof.contracts.assets import ImageFile
from playproof.contracts.base import Contract, digest
from playproof.contracts.design import Art, Design, Levels
from playproof.contracts.designer import Binding, FileRef, Pending, Simulation, Talk, Turn
from playproof.contracts.errors import BadInput
from playproof.contracts.library import version_url
from playproof.contracts.profile import Profile
from playproof.contracts.source import Source
from playproof.contracts.trace import Message, Span, Tier
from playproof.contracts.verdict import Finding, Level, Verdict

MAX_BRIEF = 32_000
COMPOSER = "composer"
PROMPT_VERSION = "v2"
Status = Literal["queued", "running", "succeeded", "failed", "refused", "blocked", "cancelled"]
FINAL: tuple[Status, ...] = ("succeeded", "failed", "refused")
"""A run that stopped in any other way can be resumed."""
RoleName = Literal[
    "classify", "design", "logic", "repair", "config", "asset", "review", "player", "modify", "safety", "designer"
]
RunKind = Literal["make", "draft", "modify", "extend", "safety", "talk"]
RepairMode = Literal["reply", "tools"]
Advisor = Literal["off", "text", "vision"]
Thinking = Literal["never", "escalated", "always"]


def checked_brief(brief: str, what: str = "brief") -> str:
    if len(brief) > MAX_BRIEF:
        raise BadInput("brief_too_long", f"The {what} has {len(brief):,} characters, and the limit is {MAX_BRIEF:,}.")
    if not brief.strip():
        raise BadInput("brief_empty", f"The {what} is empty: describe the game in a sentence.")
    if re.search("[\ud800-\udfff]", brief):
        raise BadInput("brief_not_text", f"The {what} is not valid UTF-8 text.")
    return brief.strip()


class Change(Contract):
    """What a modify or an extend asks of a game."""

    base_version: int | None = None
    """None for a source that no stored version has."""
    request: str = ""
    edits: dict[str, JsonValue] = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict)
    module: str | None = None
    """The only file that the request may change."""


class InBatch(Contract):
    batch_id: str
    number: int
    """Its place in the order of running, from 0."""
    row: int
    repeat: int
    variant: str


class Prompts(Contract):
    version: str = PROMPT_VERSION
    own: dict[str, str] = Field(default_factory=dict)
    """The user's templates, which stand in for the version's of the same name."""

    @property
    def name(self) -> str:
        return f"{self.version}+{digest(self.own)[:8]}" if self.own else self.version


class RunRequest(Contract):
    """Holds no key, so it can be stored and dumped."""

    kind: RunKind = "make"
    brief: str
    change: Change | None = None
    metadata: dict[str, JsonValue] = Field(default_factory=dict)
    seed: int
    model: str
    strong_model: str | None = None
    role_models: dict[RoleName, str] = Field(default_factory=dict)
    strong_role_models: dict[RoleName, str] = Field(default_factory=dict)
    redraft: bool = True
    """There is no stronger model, so escalation starts a fresh draft."""
    thinking: Thinking = "escalated"
    repair_mode: RepairMode = "reply"
    tool_steps: int = 12
    advisor: Advisor = "off"
    difficulty: Level | None = None
    image_model: str | None = None
    assets: dict[str, ImageFile] = Field(default_factory=dict)
    """The user's own pictures."""
    escalate_after: int
    give_up_after: int
    max_cost: float
    max_tokens: int
    out: str | None = None
    wording: Prompts = Field(default_factory=Prompts)
    pinned_skills: str | None = None
    """The copy of the skills folder that its batch keeps to."""
    batch: InBatch | None = None
    talk: Talk | None = None
    document: Binding | None = None
    part_of: str | None = None
    """The designer's turn that this build belongs to."""

    @property
    def whole(self) -> str | None:
        """The batch or the turn that sees this run through."""
        return self.batch.batch_id if self.batch else self.part_of

    def model_for(self, tier: Tier, *roles: str) -> str:
        """`roles` are a role's names, the most specific first."""

        def own(table: Mapping[Any, str]) -> str | None:
            return next((table[role] for role in roles if role in table), None)

        strong = tier == "stage2" and (own(self.strong_role_models) or self.strong_model)
        return strong or own(self.role_models) or self.model


class Attempt(Contract):
    tier: Tier
    node: str
    """Where it failed."""
    findings: list[Finding]
    source: Source | None = None
    verdict: Verdict | None = None


class Mend(Contract):
    """A repair, as the hashes of the source before and after it."""

    before: str
    after: str


class Escalation(Contract):
    fail_count: int
    from_model: str
    to_model: str


class Draft(Contract):
    """The slots that the roles fill. An empty slot is still to be asked for."""

    design: Design | None = None
    files: dict[str, str] | None = None
    levels: Levels | None = None
    assets: Art | None = None
    source: Source | None = None
    turns: dict[str, list[Message]] = Field(default_factory=dict)
    """Each role's turns after its first prompt. Repair only appends, so that providers' caches keep hitting."""
    last_owner: str = ""
    """The role that made the last repair."""
    tuned: list[str] = Field(default_factory=list)
    """Hashes of the sources that the tuner has had or made."""
    first_attempt: int = 0
    """Earlier attempts belong to an abandoned design."""
    reviewed: bool = False
    """The narrative reviewer's last reply could be read."""
    rewritten: bool = False
    """Repair went round in circles, and the coder has started again."""


class RunState(Contract):
    run_id: str
    game_id: str
    request: RunRequest
    status: Status = "queued"
    node: str = "classify"
    seq: int = 0
    tier: Tier = "stage1"
    profile: Profile | None = None
    given_design: Design | None = None
    """From the user, so even a fresh draft keeps it."""
    base: Source | None = None
    """The game that is being changed or reviewed."""
    asks_model: bool = False
    """The change needs a model, so a failure can be repaired."""
    changes: list[str] = Field(default_factory=list)
    objections: list[str] = Field(default_factory=list)
    """Those of the safety review."""
    turn: Turn | None = None
    pending: Pending | None = None
    spans: list[Span] = Field(default_factory=list)
    draft: Draft = Field(default_factory=Draft)
    verdict: Verdict | None = None
    findings: list[Finding] = Field(default_factory=list)
    """Why the last node failed; empty if it did not."""
    failed_node: str = ""
    unproven_seeds: list[int] = Field(default_factory=list)
    attempts: list[Attempt] = Field(default_factory=list)
    mends: list[Mend] = Field(default_factory=list)
    escalations: list[Escalation] = Field(default_factory=list)
    redesigned: bool = False
    unmet: list[str] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    reason: str | None = None
    error_code: str | None = None
    seconds: float = 0

    @property
    def model(self) -> str:
        return self.request.model_for(self.tier)

    @property
    def is_composed(self) -> bool:
        return self.request.model == COMPOSER


class RunResult(Contract):
    run_id: str
    kind: RunKind = "make"
    brief: str = ""
    """Its first 500 characters."""
    game_id: str | None
    version: int | None
    status: Status
    reason: str | None
    error_code: str | None
    title: str | None
    archetype: str | None
    unmet: list[str]
    warnings: list[str]
    model: str
    model_tier: Tier
    fail_count: int
    escalation_events: list[Escalation]
    giveup_dump_path: str | None
    cache_hit: int | None
    """Input tokens that the provider served from its cache."""
    cost: float | None
    """USD, or None where a price is unknown."""
    seconds: float
    verdict: Verdict | None
    path: str | None = None
    """The source project's folder, if one was asked for."""
    base_version: int | None = None
    changes: list[str] = Field(default_factory=list)
    """What a modify or an extend did."""
    design: Design | None = None
    """What a draft made."""
    metadata: dict[str, JsonValue] = Field(default_factory=dict)
    url: str | None = None
    thumbnail_url: str | None = None
    batch: InBatch | None = None
    reply: str | None = None
    """The designer's, as are the next three."""
    file_refs: list[FileRef] = Field(default_factory=list)
    pending: Pending | None = None
    simulations: list[Simulation] = Field(default_factory=list)
    _html: str | None = None

    def _repr_html_(self) -> str | None:
        """In a notebook, the game itself."""
        return self._html

    def link(self, version: int) -> None:
        assert self.game_id
        self.version = version
        self.url, self.thumbnail_url = (version_url(self.game_id, version, part) for part in ("play", "thumbnail"))
