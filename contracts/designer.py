"""The designer: a project's document, its conversation, its simulations and its builds."""

from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, StrictFloat, StrictInt

from playproof.contracts.base import Contract, Id
from playproof.contracts.trace import Usage

Exact = StrictInt | Annotated[StrictFloat, Field(allow_inf_nan=False)]


class Content(Contract, extra="allow"):
    """What an object's file holds. It may have any other fields too."""

    title: str = Field(min_length=1, max_length=120)
    text: str = ""
    numbers: dict[Id, Exact] = Field(default_factory=dict)
    """Each becomes a fixed value in the game, and a simulation can refer to it."""


class DesignObject(Contract):
    id: str
    """KIND/NAME, which with .json is its file."""
    revision: str
    content: dict[str, Any]


class FileRef(Contract):
    id: str
    file: str
    change: Literal["created", "changed", "removed"]


class Pending(Contract):
    """What the designer is waiting for."""

    kind: Literal["question", "decision", "plan"]
    text: str
    options: list[str] = Field(default_factory=list)
    """A decision's choices, or a plan's steps."""


class Chart(Contract):
    x_label: str
    y_label: str
    x: list[float]
    series: dict[str, list[float]]
    bars: bool = False


class Simulation(Contract):
    id: str
    kernel: str
    trials: int
    seed: int
    figures: dict[str, float]
    problems: list[str]
    chart: Chart
    svg: str = ""

    def _repr_svg_(self) -> str:
        return self.svg


class Binding(Contract):
    """What a build holds its game to."""

    project: str
    hash: str
    title: str | None
    emoji: dict[str, str]
    """By the name of an art object."""
    numbers: dict[str, Exact]


class Build(Contract):
    run_id: str
    status: str
    game_id: str | None
    report: str
    """The verdict and the bots' figures."""
    cost: float | None
    stale: bool
    """The document has changed since."""


class Talk(Contract):
    """One turn of the user's."""

    project: str
    action: Literal["say", "build", "paint"] = "say"
    target: str | None = None
    plan: bool | None = None
    accept: bool = False
    window: int


class ToolCall(Contract):
    id: str | None
    """None for one that the model wrote in its text."""
    name: str
    arguments: str


class Entry(Contract):
    """One line of a project's log. The log alone says where a conversation stands, so a restart loses nothing."""

    number: int = 0
    run_id: str
    thread: str = ""
    """Empty for the supervisor. A specialist's is the step that handed it the work."""
    role: Literal["user", "assistant", "tool", "summary"]
    content: str
    told: str | None = None
    """What the model is told, if that is more than the user typed."""
    extras: dict[str, JsonValue] = Field(default_factory=dict)
    model: str = ""
    """Whose extras they are."""
    calls: list[ToolCall] = Field(default_factory=list)
    answers: str | None = None
    """The step whose result this is. The user's answer to a pause is one."""
    failed: bool = False
    seen: dict[str, str] = Field(default_factory=dict)
    """The revisions that it shows to the model."""
    refs: list[FileRef] = Field(default_factory=list)
    simulation: Simulation | None = None
    build: str | None = None
    planning: bool = False
    covers: int = 0
    """A summary stands for its thread up to this entry."""
    usage: Usage | None = None
    is_estimate: bool = False


class Step(Contract):
    id: str
    name: str
    about: str
    result: str | None
    failed: bool
    steps: "list[Step]"


class Turn(Contract):
    run_id: str
    status: str
    reason: str | None
    message: str
    reply: str
    file_refs: list[FileRef]
    pause: Pending | None
    steps: list[Step]
    simulations: list[Simulation]
    builds: list[str]


class Tokens(Contract):
    calls: int = 0
    input: int = 0
    output: int = 0


class Spending(Contract):
    reported: Tokens
    estimated: Tokens
    """From the length of the text, for calls whose provider counted nothing."""
    cached: int
    cost: float | None


class ProjectInfo(Contract):
    name: str
    title: str
    label: str
    """Its status, in the user's own word."""
    updated_at: str


class Project(ProjectInfo):
    objects: list[DesignObject]
    unreadable: dict[str, str]
    """Files that are no objects, each with the reason."""
    pending: Pending | None
    planning: bool
    builds: list[Build]
    usage: Spending
