"""The report and the page of a run that gave no game. They hold no script, and load nothing."""

from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from playproof.bench.experiments import words
from playproof.contracts.batch import Trial
from playproof.contracts.run import RunState
from playproof.contracts.summary import Summary
from playproof.contracts.trace import Call
from playproof.studio.ladder import gated_findings

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals |= {"words": words, "policy": POLICY, "gated_findings": gated_findings}


@dataclass(frozen=True)
class Card:
    trial: Trial
    link: str | None
    image: str | None


def report(summary: Summary, cards: list[Card]) -> str:
    return _PAGES.get_template("report.html").render(summary=summary, cards=cards)


def overview(summary: Summary) -> str:
    """The top of the report, for a notebook's cell."""
    return _PAGES.get_template("overview.html").render(summary=summary)


def dump(state: RunState, calls: list[Call], is_playable: bool) -> str:
    return _PAGES.get_template("dump.html").render(state=state, calls=calls, is_playable=is_playable)
