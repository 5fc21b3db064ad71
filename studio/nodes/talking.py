"""One turn of a conversation with the designer."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from playproof.contracts.designer import Pending, Talk
from playproof.contracts.errors import BadInput
from playproof.studio.designer.log import ASIDE, SUPERVISOR
from playproof.studio.designer.outside import connected
from playproof.studio.designer.router import routes
from playproof.studio.designer.turns import turn_of
from playproof.studio.run import Run
from playproof.studio.store import Store

if TYPE_CHECKING:
    from playproof.studio.designer.workbench import Workbench

_YES = re.compile(r"(yes|y|ok(ay)?|accept(ed)?|approved?|go( ahead)?|do it|好的?|可以|同意|接受|确认)[\s.!。！]*", re.I)


def _as_answer(pause: Pending, text: str, is_accepted: bool) -> str:
    if pause.kind == "plan":
        return (
            f"The user accepts the plan: carry it out. {text}"
            if is_accepted
            else f"Not accepted. The user says: {text}"
        )
    chosen = {str(number): option for number, option in enumerate(pause.options, 1)}
    return f"The user chose: {chosen[text]}" if text in chosen else text


def _hear(bench: Workbench, talk: Talk, text: str) -> None:
    """The message is the result of a pause if one is waiting. Work that an earlier turn left half done is closed."""
    log = bench.log
    planning = log.is_planning() if talk.plan is None else talk.plan
    if waiting := log.pending():
        step, pause = waiting
        is_accepted = pause.kind == "plan" and (talk.accept or bool(_YES.fullmatch(text)))
        planning = not is_accepted and talk.plan is not False if pause.kind == "plan" else planning
        bench.add(role="user", content=text, told=_as_answer(pause, text, is_accepted), answers=step, planning=planning)
        return
    for step, _ in log.open_steps(SUPERVISOR):
        bench.add(role="tool", answers=step, content="This was interrupted, and may be partly done.", failed=True)
    bench.add(role="user", content=text, planning=planning)


async def _aside(bench: Workbench, talk: Talk) -> None:
    fields = await (bench.paint(talk.target or "") if talk.action == "paint" else bench.build(ASIDE))
    bench.add(thread=ASIDE, role="assistant", **fields)


async def talk(run: Run) -> None:
    from playproof.studio.designer.loop import Loop  # no other run needs the kernels
    from playproof.studio.designer.workbench import Workbench

    state, (home, skills_folder, servers) = run.state, await run.home.surroundings()
    asked, store = state.request.talk, Store(home)
    assert asked
    log = (bench := Workbench(run, store)).log
    mine = [each for each in log.entries if each.run_id == state.run_id]
    if mine and log.entries[-1].run_id != state.run_id:
        raise BadInput("turn_overtaken", "The conversation has moved on since this turn, so say it again.")
    if asked.action != "say":
        if not mine:
            bench.add(thread=ASIDE, role="user", content=state.request.brief)
        if len(mine) < 2:
            await _aside(bench, asked)
    else:
        if not any(each.role == "user" for each in mine):
            _hear(bench, asked, state.request.brief)
        async with connected(servers, run.warn) as outside:
            await Loop(bench, routes(skills_folder), outside).supervise()
    state.turn = turn_of(log, [each for each in log.entries if each.run_id == state.run_id], None)
    state.pending = waiting[1] if (waiting := log.pending()) else None
    store.designs.touch(asked.project)
    state.status = "succeeded"
    if asked.action == "build" and (built := store.result(state.turn.builds[0])) and built.status != "succeeded":
        run.stop(built.status, built.error_code or "gave_up", state.turn.reply)
