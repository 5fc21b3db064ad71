"""One game in one tab: the facts that the gates ask for, and where in the source each one points."""

import re
from functools import cached_property
from typing import Any

from playproof.contracts.build import BuildResult
from playproof.contracts.source import GAME_JSON, Source
from playproof.contracts.verdict import Finding
from playproof.runtime.page import bundle_line
from playproof.runtime.script import read_script
from playproof.runtime.sourcemap import SourceMap
from playproof.runtime.tab import URL, Tab

Facts = dict[str, Any]


def in_json(pointer: str, message: str, **more: Any) -> Finding:
    return Finding(message=message, file=GAME_JSON, pointer=pointer, **more)


class Playtest:
    def __init__(self, source: Source, build: BuildResult, tab: Tab) -> None:
        self.source, self.build, self.tab = source, build, tab
        self.profile = source.game.profile
        self.definition = source.game.game_definition
        self.screenshots: dict[str, bytes] = {}
        self.film: list[tuple[float, bytes]] = []
        self.unproven_seeds: list[int] = []
        self.texts: list[str] = []
        self._facts: dict[str, Any] = {}

    async def facts(self, question: str) -> Any:
        if question not in self._facts:
            self._facts[question] = await self.tab.ask(question)
        return self._facts[question]

    async def boot(self) -> Facts:
        """Loads the shipped page afresh."""
        await self.tab.load(self.build.html)
        return dict(await self.tab.ask("boot", self.source.game.model_dump(mode="json", include={"claims"})["claims"]))

    async def proof(self) -> Facts:
        """The first attempt at the goal, whether or not it got there."""
        return dict((await self.facts("goal"))["attempts"][0])

    def in_code(self, message: str, *clues: str, **more: Any) -> Finding:
        """Points at the first line that matches a clue, taking the clues in order, or else at the first own file."""
        for clue in clues:
            for path, text in self.source.files.items():
                if match := re.search(clue, text):
                    return Finding(message=message, file=path, line=text.count("\n", 0, match.start()) + 1, **more)
        own = next((each.path for each in self.definition.behaviors if not each.use), GAME_JSON)
        return Finding(message=message, file=own, **more)

    def in_hook(self, message: str, *hooks: str, **more: Any) -> Finding:
        for hook in hooks:
            for path, text in self.source.files.items():
                if line := read_script(text).exports.get(hook):
                    return Finding(message=message, file=path, line=line, **more)
        return self.in_code(message, **more)

    def at_stack(self, message: str, stack: str, **more: Any) -> Finding:
        """Points at the innermost frame in the game's own code, or at the standard behaviour that was running."""
        first = bundle_line(self.build.html) + 1
        frames = re.findall(rf"{re.escape(URL)}:(\d+):(\d+)", stack)
        origins = [origin for row, col in frames if (origin := self._map.origin(int(row) - first, int(col) - 1))]
        for path, line in origins:
            if path in self.source.files:
                return Finding(message=message, file=path, line=line, **more)
        for index, behavior in enumerate(self.definition.behaviors):
            if any(path.endswith(f"/behaviors/{behavior.use}.ts") for path, _ in origins):
                return in_json(f"/gameDefinition/behaviors/{index}", message, **more)
        # The runtime found a bad value after the fact; its message names the field.
        named = re.search(r"([A-Za-z_]\w*)[.\d]* (?:became|is a function|grows)", message)
        clues = [rf"\.{named[1]}\b(\[.*\])* *([-+*/]?=(?!=)|\+\+|--|\.push)", rf"\b{named[1]}\b"] if named else []
        return self.in_code(message, *clues, **more)

    def fault(self, fault: Facts, **more: Any) -> Finding:
        when = f"{fault['seconds']:.1f} s into level {fault['level'] + 1}, under {fault['bot']}"
        message = f"{fault['message'].rstrip('.')} ({when})."
        return self.at_stack(message, fault["stack"], reproduce=fault["recording"], **more)

    @cached_property
    def _map(self) -> SourceMap:
        return SourceMap(self.build.source_map)
