"""The tool loop of the supervisor, and of each specialist that it hands work to.

Every step is written to the log before the next begins, and the loop only ever looks at the log's end. So going on
after a pause, a crash or a restart is the same as going on after any other step.
"""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any

from playproof.contracts.designer import Entry, ToolCall
from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.trace import Message, Reply
from playproof.runtime.suggest import no_such
from playproof.studio import prompts
from playproof.studio.designer import history, kernels, tools
from playproof.studio.designer.log import SUPERVISOR, net_changes, steps_of
from playproof.studio.designer.outside import OutsideTool
from playproof.studio.designer.router import OUTSIDE, Route
from playproof.studio.designer.workbench import Workbench
from playproof.studio.replies.markup import leaked_calls, native_calls, spoken
from playproof.studio.roles.designer import Speaker
from playproof.studio.tools import schemas

MOST_MESSAGES = 12
"""In one turn, for the supervisor and for each hand-off."""
MOST_CALLS = 20
_LEAST_WINDOW = 4000


@dataclass(frozen=True)
class _Agent:
    thread: str
    speaker: Speaker
    route: Route | None = None


class Loop:
    def __init__(self, bench: Workbench, routes: dict[str, Route], outside: dict[str, OutsideTool]) -> None:
        self._bench, self._run, self._log = bench, bench.run, bench.log
        self._routes, self._outside = routes, outside

    async def supervise(self) -> None:
        """Until the supervisor has answered the user, or waits for them."""
        system = prompts.user_turn("supervisor.md", routes=self._routes).content
        await self._converse(_Agent(SUPERVISOR, Speaker("supervisor", system, self._schemas([*tools.ALL, OUTSIDE]))))

    def _model(self) -> str:
        return self._run.state.request.model_for("stage1", Speaker.pool)

    def _schemas(self, names: list[str]) -> list[dict[str, Any]]:
        own = schemas({name: tool for name, tool in tools.ALL.items() if name in names})
        return own + [tool.schema for tool in self._outside.values() if OUTSIDE in names]

    async def _converse(self, agent: _Agent) -> Entry | None:
        """Its last word, or None if it has paused."""
        while True:
            said = self._log.spoken(agent.thread)
            if said[-1].role == "assistant" and not said[-1].calls:
                return said[-1]
            for step, call in self._log.open_steps(agent.thread):
                if not await self._step(agent, said[-1], step, call):
                    return None
            if sum(each.run_id == self._run.state.run_id and bool(each.usage) for each in said) >= MOST_MESSAGES:
                text = f"I stopped after {MOST_MESSAGES} steps, with the work unfinished. Tell me to go on."
                return self._bench.add(thread=agent.thread, role="assistant", content=text)
            await self._speak(agent)

    async def _speak(self, agent: _Agent) -> None:
        while True:
            window, past = self._bench.window, history.History(self._log, agent.thread, self._bench.window)
            messages = past.messages("" if agent.route else self._bench.situation(), self._model())
            fixed = history.tokens(agent.speaker.system + json.dumps(agent.speaker.schemas))
            try:
                if fixed + history.size(messages) > window * history.FULL and (oldest := past.oldest()):
                    await self._summarise(agent.thread, past.summary, *oldest)
                    continue
                reply, fields = await self._ask(agent.speaker, messages, fixed)
            except Blocked as blocked:
                if blocked.code != "context_too_small" or window // 2 < _LEAST_WINDOW:
                    raise
                self._bench.window = min(window, fixed + history.size(messages)) * 3 // 4
                continue
            return self._note(agent.thread, reply, fields)

    async def _ask(self, speaker: Speaker, messages: list[Message], fixed: int) -> tuple[Reply, dict[str, Any]]:
        """With its usage, for the log. The step is counted from that, so a resumed run asks for the same one."""
        step = 1 + sum(each.run_id == self._run.state.run_id and bool(each.usage) for each in self._log.entries)
        reply = (await self._run.answer(speaker, messages, None, step)).reply
        if reply.usage.input_tokens and reply.usage.output_tokens:
            return reply, {"usage": reply.usage}
        answer = history.size([Message(role="assistant", content=reply.text, extras=reply.extras)])
        guess = {"input_tokens": fixed + history.size(messages), "output_tokens": answer}
        return reply, {"usage": reply.usage.model_copy(update=guess), "is_estimate": True}

    async def _summarise(self, thread: str, earlier: Entry | None, text: str, covers: int) -> None:
        room = min(self._bench.window // 8, 2000)
        speaker = Speaker("summary", prompts.user_turn("summary.md", words=room // 2).content, [])
        asked = f"[The summary so far]\n{earlier.content if earlier else '(none)'}\n\n[What followed]\n{text}"
        reply, fields = await self._ask(speaker, [Message(role="user", content=asked)], history.tokens(speaker.system))
        summary = history.clipped(spoken(reply.text).strip() or asked, room)
        self._bench.add(thread=thread, role="summary", content=summary, covers=covers, **fields)
        self._run.say("note", "The earlier conversation was summarised for the model. All of it stays stored.")

    def _note(self, thread: str, reply: Reply, fields: dict[str, Any]) -> None:
        if reply.truncated:  # its calls may parse, but what they hold is wrong
            cut = [ToolCall(id=None, name="(cut off)", arguments="")]
            self._bench.add(thread=thread, role="assistant", content="", told="(cut off)", calls=cut, **fields)
            return
        calls = [ToolCall(id=key, name=name, arguments=given) for key, name, given in native_calls(reply)]
        if calls and all(map(tools.is_well_formed, calls)):
            fields |= {"calls": calls, "extras": reply.extras, "model": self._model()}
        else:  # a server would refuse to be sent a broken call, in this turn and every later one
            written = [(each.name, each.arguments) for each in calls] or leaked_calls(reply.text)
            fields["calls"] = [ToolCall(id=None, name=name, arguments=given) for name, given in written]
        told = reply.text if fields["calls"] else None
        self._bench.add(thread=thread, role="assistant", content=spoken(reply.text).strip(), told=told, **fields)

    async def _step(self, agent: _Agent, asking: Entry, step: str, call: ToolCall) -> bool:
        """False if it is a pause."""
        earlier = [self._log.results.get(each) for each, _ in steps_of(asking)]
        is_overtaken = any(each and each.role == "user" for each in earlier)
        if tools.pause_of(call) and not agent.route and not is_overtaken:
            return False
        say = partial(self._run.say, name=call.name, step=step, parent=agent.thread)
        say("step", tools.about(call))
        try:
            if is_overtaken or sum(map(bool, earlier)) >= MOST_CALLS:
                raise BadInput("not_run", f"Not run: it came after a pause, or after {MOST_CALLS} calls in a message.")
            if sum(history.tokens(each.content) for each in earlier if each) > self._bench.window // 4:
                raise BadInput("not_run", "Not run: the results so far are as much as you can take in at once.")
            fields = await self._use(agent, asking, step, call)
        except BadInput as error:
            fields = {"content": error.message, "failed": True}
        fields["content"] = history.clipped(fields["content"], self._bench.window // 5)
        result = self._bench.add(thread=agent.thread, role="tool", answers=step, **fields)
        say("step_failed" if result.failed else "step_done", result.content[:400])
        return True

    async def _use(self, agent: _Agent, asking: Entry, step: str, call: ToolCall) -> dict[str, Any]:
        known = [each["function"]["name"] for each in agent.speaker.schemas]
        if call.name == "(cut off)":
            raise BadInput(
                "cut_off", "Your reply was cut off at the output limit, and nothing was done. Do less at once."
            )
        if call.name not in known:
            raise BadInput("no_tool", no_such("tool", call.name, known))
        outside = self._outside.get(call.name)
        tool = None if outside else tools.parsed(call)
        if self._log.is_planning() and (isinstance(tool, tools.CHANGING) or (outside and not outside.only_reads)):
            raise BadInput("planning", "In plan mode nothing may change until the user has accepted a plan.")
        if outside:
            return {"content": await outside.call(tools.arguments_of(call))}
        if isinstance(tool, tools.Delegate):
            return await self._hand_off(tool, step)
        return await self._bench.use(tool, asking, step, agent.route.writes if agent.route else None)

    async def _hand_off(self, order: tools.Delegate, step: str) -> dict[str, Any]:
        if not (route := self._routes.get(order.capability)):
            raise BadInput("no_capability", no_such("capability", order.capability, self._routes))
        if not self._log.spoken(step):
            document, seen = self._bench.shown_to(route.writes)
            planning = "\n\nThis is plan mode: change nothing, and say what you would do." * self._log.is_planning()
            task = f"[The document]\n{document}\n\n[Your task]\n{order.task}{planning}"
            self._bench.add(thread=step, role="user", content=task, seen=seen)
        system = prompts.user_turn("specialist.md", route=route, kernels=kernels.reference()).content
        last = await self._converse(_Agent(step, Speaker(route.specialist, system, self._schemas(route.tools)), route))
        done = [each for each in self._log.entries if each.thread == step]
        changes = ", ".join(f"{ref.id} ({ref.change})" for ref in net_changes(done)) or "nothing"
        return {"content": f"{last.content if last else ''}\n[Changed: {changes}]"}
