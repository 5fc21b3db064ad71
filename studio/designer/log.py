"""A project's conversation, in the store. It is only ever appended to."""

from collections.abc import Iterator

from playproof.contracts.designer import Entry, FileRef, Pending, Spending, Tokens, ToolCall
from playproof.studio.database import Database
from playproof.studio.designer.tools import pause_of

SUPERVISOR, ASIDE = "", "aside"
"""Threads. A build or a painting that the user asks for directly is an aside, which leaves a pause as it is."""


def steps_of(entry: Entry) -> Iterator[tuple[str, ToolCall]]:
    return ((f"{entry.number}.{index}", call) for index, call in enumerate(entry.calls))


class Log:
    def __init__(self, db: Database, project: str) -> None:
        self._db, self._project = db, project
        rows = db.execute("SELECT entry FROM entries WHERE project = ? ORDER BY number", project)
        self.entries = [Entry.model_validate_json(text) for (text,) in rows]
        self.results = {each.answers: each for each in self.entries if each.answers}

    def add(self, entry: Entry) -> Entry:
        """A second writer would collide on the number, and so could not spoil the log."""
        entry.number = len(self.entries) + 1
        self._db.execute(
            "INSERT INTO entries VALUES (?, ?, ?)",
            self._project,
            entry.number,
            entry.model_dump_json(exclude_defaults=True),
        )
        self.entries.append(entry)
        self.results |= {entry.answers: entry} if entry.answers else {}
        return entry

    def spoken(self, thread: str) -> list[Entry]:
        """A thread's messages, without their results and its summaries."""
        return [each for each in self.entries if each.thread == thread and not each.answers and each.role != "summary"]

    def open_steps(self, thread: str) -> list[tuple[str, ToolCall]]:
        return [each for last in self.spoken(thread)[-1:] for each in steps_of(last) if each[0] not in self.results]

    def pending(self) -> tuple[str, Pending] | None:
        return next(
            ((step, pause) for step, call in self.open_steps(SUPERVISOR)[:1] if (pause := pause_of(call))), None
        )

    def is_planning(self) -> bool:
        said = [each for each in self.entries if each.role == "user" and each.thread == SUPERVISOR]
        return bool(said) and said[-1].planning

    def decisions(self) -> list[str]:
        """Each pause with its answer, in the user's own words."""
        return [
            f"{pause.text[:200]} -> {(answer.told or answer.content)[:300]}"
            for entry in self.spoken(SUPERVISOR)
            for step, call in steps_of(entry)
            if (answer := self.results.get(step)) and answer.role == "user" and (pause := pause_of(call))
        ]

    def revision_seen(self, asking: Entry, name: str) -> str | None:
        """As the model knew it when it wrote that message, or as its own writes since have left it."""
        for entry in reversed(self.entries):
            if entry.thread == asking.thread and name in entry.seen and (entry.number < asking.number or entry.refs):
                return entry.seen[name] or None
        return None

    def spending(self) -> Spending:
        used = [(each.usage, each.is_estimate) for each in self.entries if each.usage]

        def total(estimates: bool) -> Tokens:
            own = [usage for usage, is_estimate in used if is_estimate == estimates]
            sent, received = sum(each.input_tokens or 0 for each in own), sum(each.output_tokens or 0 for each in own)
            return Tokens(calls=len(own), input=sent, output=received)

        costs = [usage.cost for usage, _ in used]
        return Spending(
            reported=total(False),
            estimated=total(True),
            cached=sum(usage.cached_tokens or 0 for usage, _ in used),
            cost=None if None in costs else sum(filter(None, costs)),
        )


def net_changes(entries: list[Entry]) -> list[FileRef]:
    """An object that was created and then changed was created."""
    found: dict[str, FileRef] = {}
    for ref in (ref for entry in entries for ref in entry.refs):
        if ref.id not in found or ref.change != "changed":
            found[ref.id] = ref
    return list(found.values())
