"""A turn as the user sees it: their message, the tree of what was done, and the reply."""

from playproof.contracts.designer import Entry, Step, Turn
from playproof.contracts.run import RunResult
from playproof.studio.designer import tools
from playproof.studio.designer.log import ASIDE, SUPERVISOR, Log, net_changes, steps_of

_LONGEST_RESULT = 2000


def _steps(log: Log, entries: list[Entry], thread: str) -> list[Step]:
    return [
        Step(
            id=step,
            name=call.name,
            about=tools.about(call),
            result=result.content[:_LONGEST_RESULT] if (result := log.results.get(step)) else None,
            failed=bool(result and result.failed),
            steps=_steps(log, entries, step),
        )
        for entry in entries
        if entry.thread == thread
        for step, call in steps_of(entry)
        if not tools.pause_of(call)
    ]


def turn_of(log: Log, entries: list[Entry], result: RunResult | None) -> Turn:
    """`entries` are those of one run."""
    said = [each for each in entries if each.role == "assistant" and each.thread in (SUPERVISOR, ASIDE)]
    pause = next(filter(None, (tools.pause_of(call) for last in said[-1:] for call in last.calls)), None)
    last = said[-1].content if said and (pause or not said[-1].calls) else ""
    return Turn(
        run_id=entries[0].run_id,
        status=result.status if result else "running",
        reason=result.reason if result else None,
        message=next((each.content for each in entries if each.role == "user"), ""),
        reply=last,
        file_refs=net_changes(entries),
        pause=pause,
        steps=_steps(log, entries, SUPERVISOR),
        simulations=list({each.simulation.id: each.simulation for each in entries if each.simulation}.values()),
        builds=[each.build for each in entries if each.build],
    )
