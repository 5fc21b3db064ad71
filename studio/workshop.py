"""Repair as a bounded tool loop. The coder works on a copy, and the gates judge the result outside the loop."""

import re
from typing import Any

from pydantic import BaseModel, ValidationError

from playproof.contracts.source import GAME_JSON, Source
from playproof.contracts.trace import Message, Reply
from playproof.contracts.verdict import Invalid, unusable
from playproof.runtime.suggest import no_such
from playproof.studio import tools
from playproof.studio.edits import edited, require_unweakened
from playproof.studio.feedback import listed
from playproof.studio.prompts import compact
from playproof.studio.replies.code import written
from playproof.studio.replies.markup import leaked_calls, native_calls, spoken
from playproof.studio.replies.reading import path_of
from playproof.studio.roles.logic import RepairStep, repaired
from playproof.studio.run import Run

MOST_CALLS_A_TURN = 12


class Workshop:
    def __init__(self, run: Run, source: Source) -> None:
        self._run, self._source = run, source
        self._passed: Source | None = None

    async def loop(self, turn: Message, steps: int) -> Source:
        run, role = self._run, RepairStep()
        opening = [*run.turns(role), turn]
        turns = list(opening)
        for step in range(1, steps + 1):
            answer = await run.answer(role, turns, self._source, step)
            reply = answer.reply
            if reply.truncated:
                turns += [
                    Message(role="assistant", content="(cut off)"),
                    Message(role="user", content=answer.findings[0].message),
                ]
                continue
            results = await self._act(reply)
            if self._passed or not results:
                break
            turns += [Message(role="assistant", content=reply.text, extras=reply.extras), *results]
        # Only the outcome stays in the conversation, since the next repair is shown the source anyway.
        run.state.draft.turns[role.pool] = [
            *opening,
            Message(role="assistant", content="I made changes with the tools."),
        ]
        return self._passed or self._source

    async def _act(self, reply: Reply) -> list[Message]:
        """What to tell the coder next. Nothing, if it has finished."""
        told = []
        if "```" in spoken(reply.text):
            try:
                self._source = repaired(self._source, reply.text)
            except Invalid as invalid:
                told.append(f"The fenced blocks were not applied. {invalid}")
        results = [
            Message(role="tool", content=await self._call(name, arguments, index), extras={"tool_call_id": key})
            for index, (key, name, arguments) in enumerate(native_calls(reply))
        ]
        for index, (name, arguments) in enumerate([] if results else leaked_calls(reply.text)):
            told.append(f"{name}: {await self._call(name, arguments, index)}")
        return [*results, *([Message(role="user", content="\n\n".join(told))] if told else [])]

    async def _call(self, name: str, arguments: str, index: int) -> str:
        if index >= MOST_CALLS_A_TURN:
            return f"Not run: a turn may have {MOST_CALLS_A_TURN} calls."
        if name not in tools.TOOLS:
            return no_such("tool", name, tools.TOOLS)
        try:
            return await self._use(tools.TOOLS[name].model_validate_json(arguments or "{}"))
        except ValidationError as error:
            return "The arguments are wrong: " + "; ".join(f"{each['loc']} {each['msg']}" for each in error.errors())
        except Invalid as invalid:
            return "\n".join(listed(((name, each) for each in invalid.findings), self._source))

    async def _use(self, tool: BaseModel) -> str:
        source = self._source
        match tool:
            case tools.Read(path=path):
                return self._read(path)
            case tools.Write(path=path) if path.endswith(".js"):
                path = path_of(path)
                self._change({}, {path: written(path, tool.content, source.files.get(path), tool.patch)})
            case tools.Write():
                raise unusable("Only .js files can be written. For game.json, send an edits block with your message.")
            case tools.SetConfig(key=key) if key in source.game.config:
                self._change({f"/config/{key}/value": tool.value}, {})
            case tools.SetConfig(key=key):
                raise unusable(no_such("config key", key, source.game.config))
            case tools.SetAsset(id=name):
                self._change({f"/assets/{re.sub('[/~]', ' ', name)}": tool.spec}, {})
            case tools.Build():
                from playproof.runtime.gates.f_wiring import unresolved  # the gates bring Playwright with them

                await self._run.built(source)
                if findings := unresolved(source):
                    raise Invalid(findings)
                return "It builds."
            case _:
                verdict = (await self._run.proof(source)).verdict
                self._passed = source if verdict.passed else None
                return "\n".join(listed(verdict.errors(), source)) or "All nine gates pass."
        return "Done."

    def _read(self, path: str) -> str:
        if path == GAME_JSON:
            return compact(self._source.game)
        if (text := self._source.files.get(path_of(path))) is None:
            return no_such("file", path, [GAME_JSON, *self._source.files])
        return "\n".join(f"{number} {line}" for number, line in enumerate(text.splitlines(), 1))

    def _change(self, edits: dict[str, Any], files: dict[str, str]) -> None:
        self._source = require_unweakened(self._source, edited(self._source, edits, files))
