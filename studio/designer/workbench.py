"""What the tools do to a project in the course of one turn."""

import asyncio
import base64
import json
from typing import Any

from pydantic import BaseModel

from playproof.contracts.designer import DesignObject, Entry
from playproof.contracts.errors import BadInput
from playproof.studio.designer import building, history, kernels, pictures, tools
from playproof.studio.designer.log import SUPERVISOR, Log
from playproof.studio.designer.workspace import Workspace, kind_of, object_id
from playproof.studio.prompts import compact
from playproof.studio.roles.designer import Illustrator
from playproof.studio.run import Run
from playproof.studio.store import Store

_RECALLED = 8
Fields = dict[str, Any]
"""Of a tool's entry in the log."""


def _line(item: DesignObject) -> str:
    return f"{item.id} {compact(item.content)}"


class Workbench:
    def __init__(self, run: Run, store: Store) -> None:
        assert run.state.request.talk
        self.run, self._store, self.window = run, store, run.state.request.talk.window
        self._workspace = Workspace(store.home, run.state.request.talk.project)
        self.log: Log = store.designs.log(self._workspace.name)

    def add(self, **fields: Any) -> Entry:
        return self.log.add(Entry(run_id=self.run.state.run_id, **fields))

    def situation(self) -> str:
        """The user and other processes change the document too, so the supervisor is told afresh each time."""
        (objects, unreadable), builds = self._workspace.survey(), self._store.designs.builds(self._workspace.name)
        seen = {name: at for each in self.log.entries if each.thread == SUPERVISOR for name, at in each.seen.items()}
        moved = {each.id for each in objects if seen.get(each.id, each.revision) != each.revision}
        listed = [f"{each.id}: {each.content['title']}{' (read it again)' * (each.id in moved)}" for each in objects]
        outline = "; ".join([*listed, *(f"{name}: unreadable" for name in unreadable)]) or "empty"
        lines = [f"[The document now] {history.clipped(outline, self.window // 10)}"]
        for build in builds[:1]:
            stale = " The document has changed since." * build.stale
            lines.append(f"[The latest build] {history.clipped(build.report, self.window // 16)}{stale}")
        if self.log.is_planning():
            lines.append("[Plan mode] Nothing can be changed. Read what you need, then call propose_plan.")
        return "\n".join(lines)

    def _shown(self, objects: list[DesignObject], room: int) -> tuple[str, dict[str, str]]:
        """As many as fit whole. Only those count as read."""
        lines, seen, left_out = [], {}, []
        for item in objects:
            if history.tokens(line := _line(item)) <= room:
                lines.append(line)
                room, seen[item.id] = room - history.tokens(line) - 1, item.revision
            else:
                left_out.append(item.id)
        more = [f"Too long to show with these: {', '.join(left_out[:40])}"] * bool(left_out)
        return "\n".join([*lines, *more]) or "It is empty.", seen

    def shown_to(self, kinds: list[str]) -> tuple[str, dict[str, str]]:
        objects = sorted(self._workspace.survey()[0], key=lambda each: kind_of(each) not in ("vision", *kinds))
        return self._shown(objects, self.window // 4)

    def _read(self, ids: list[str]) -> Fields:
        content, seen = self._shown([self._workspace.read(each) for each in ids], self.window // 6)
        return {"content": content, "seen": seen}

    async def use(self, tool: BaseModel | None, asking: Entry, step: str, kinds: list[str] | None) -> Fields:
        match tool:
            case tools.Read(ids=ids):
                return self._read(ids)
            case tools.Write() | tools.Remove():
                return self._change(tool, asking, kinds)
            case tools.Simulate():
                found = await asyncio.to_thread(kernels.simulate, self._workspace, tool.id, tool.what_if)
                told = compact({"trials": found.trials, **found.figures, "problems": found.problems})
                return {"content": told, "simulation": None if tool.what_if else found}
            case tools.Recall(words=words):
                return {"content": self._recall(words)}
            case tools.Paint():
                return await self.paint(tool.id)
            case _:
                if any(each.build and each.run_id == asking.run_id for each in self.log.entries):
                    raise BadInput("built_already", "A turn may build once. Tell the user how it went.")
                return await self.build(step)

    def _change(self, tool: tools.Write | tools.Remove, asking: Entry, kinds: list[str] | None) -> Fields:
        name = object_id(tool.id)
        if kinds is not None and kind_of(name) not in kinds:
            raise BadInput("not_yours", f"You may change only {', '.join(kinds)}. Say in your answer what else should.")
        revision = self.log.revision_seen(asking, name)
        try:
            if isinstance(tool, tools.Remove):
                return {"content": "Removed.", "refs": [self._workspace.remove(name, revision)], "seen": {name: ""}}
            now, ref = self._workspace.patch(name, tool.patch, revision)
        except BadInput as error:
            if error.code != "stale_revision":
                raise
            now_is = self._read([name]) if self._workspace.find(name) else {"content": "", "seen": {name: ""}}
            content = (
                f"Nothing was written, since {name} is not as you last saw it. If your change still holds, send it"
            )
            return now_is | {"content": f"{content} again. It is now: {now_is['content'] or 'removed'}", "failed": True}
        return {
            "content": "Done." if ref else "It was so already.",
            "refs": [ref] * bool(ref),
            "seen": {name: now.revision} if ref else {},
        }

    def _recall(self, words: str) -> str:
        said = [
            each.content
            for each in self.log.entries
            if each.thread == SUPERVISOR and each.role in ("user", "assistant")
        ]
        wanted = words.casefold().split()
        hits = {text: sum(word in text.casefold() for word in wanted) for text in [*self.log.decisions(), *said]}
        best = sorted(filter(hits.get, hits), key=lambda text: -hits[text])[:_RECALLED]
        return "\n".join(json.dumps(text[:600], ensure_ascii=False) for text in best) or "Nothing has those words."

    async def paint(self, given: str) -> Fields:
        item = self._workspace.read(given)
        if kind_of(item) != "art":
            raise BadInput("not_art", "Only an object under art/ has a picture.")
        if self.run.state.request.image_model:
            style = self._workspace.find(pictures.STYLE)
            painted = (
                await self.run.answer(Illustrator(*pictures.order_for(item, style)), [], None, len(self.log.entries))
            ).value
            if not painted:
                raise BadInput("not_painted", "The images endpoint gave no picture for it.")
            patch, how = {"picture": self._workspace.keep_picture(base64.b64decode(painted))}, "was painted"
        else:
            patch = {"emoji": await asyncio.to_thread(pictures.built_in_for, item), "picture": "built-in"}
            how = f"has the built-in sprite {patch['emoji']}. For a painted one, set image_model"
        # It may have been edited while it was being painted, and the picture is all that changes here.
        ref = self._workspace.patch(item.id, patch, self._workspace.read(item.id).revision)[1]
        return {"content": f"{item.content['title']} {how}.", "refs": [ref] * bool(ref)}

    async def build(self, step: str) -> Fields:
        result, report = await building.build(self.run, self._store, self._workspace, step)
        return {"content": report, "build": result.run_id, "failed": result.status != "succeeded"}
