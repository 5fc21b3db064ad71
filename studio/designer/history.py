"""What a model is sent of a thread: a summary of its past, once there is need, and the rest word for word."""

from playproof.contracts.designer import Entry
from playproof.contracts.trace import Message
from playproof.studio.designer.log import SUPERVISOR, Log, steps_of

FULL = 0.75
"""The share of the window at which a thread is summarised. The rest is for the reply."""
_BYTES_A_TOKEN = 3  # one Chinese character; English runs to four
_TOKENS_A_MESSAGE = 8
Block = list[Entry]
"""A message with the results of its calls, which are never parted from it."""


def tokens(text: str) -> int:
    return len(text.encode()) // _BYTES_A_TOKEN


def size(messages: list[Message]) -> int:
    return sum(tokens(f"{each.content}{each.extras or ''}") + _TOKENS_A_MESSAGE for each in messages)


def clipped(text: str, most: int) -> str:
    return text if tokens(text) <= most else f"{text.encode()[: most * _BYTES_A_TOKEN].decode(errors='ignore')} [cut]"


def _messages(block: Block, model: str = "") -> list[Message]:
    first, *results = block
    text = first.told or first.content or ("" if first.extras else "(nothing)")
    said = [Message(role="user" if first.role == "user" else "assistant", content=text)]
    # One provider's fields mean nothing to another.
    said[0].extras = {key: each for key, each in first.extras.items() if first.model == model or key == "tool_calls"}
    for call, result in zip(first.calls, results, strict=True):
        text = result.told or result.content
        native = Message(role="tool", content=text, extras={"tool_call_id": call.id})
        said.append(native if call.id else Message(role="user", content=f"[Result of {call.name}] {text}"))
    return said


class History:
    def __init__(self, log: Log, thread: str, window: int) -> None:
        self._log, self._thread, self._window = log, thread, window
        summaries = [each for each in log.entries if each.thread == thread and each.role == "summary"]
        self.summary = summaries[-1] if summaries else None
        self._blocks: list[Block] = [
            [entry, *(log.results[step] for step, _ in steps_of(entry))]
            for entry in log.spoken(thread)
            if entry.number > (self.summary.covers if self.summary else 0)
        ]

    def _decisions(self) -> list[str]:
        """They are kept apart from the summary, which may forget. Of too many, the first and the latest stay."""
        every, room = self._log.decisions() if self._thread == SUPERVISOR else [], self._window // 8
        kept: set[int] = set()
        for at in sorted(range(len(every)), key=lambda at: min(at, len(every) - 0.5 - at)):
            if (room := room - tokens(every[at]) - 1) < 0:
                break
            kept.add(at)
        missing = [f"({len(every) - len(kept)} others are left out: recall finds them.)"] * (len(kept) < len(every))
        return [*(every[at] for at in sorted(kept)), *missing]

    def messages(self, now: str, model: str) -> list[Message]:
        """`now` goes last, so that all before it stays in the provider's cache."""
        said = [message for block in self._blocks for message in _messages(block, model)]
        if self.summary:
            decided = "".join(f"\n- {each}" for each in self._decisions())
            past = f"[Summary of what came before]\n{self.summary.content}"
            said.insert(
                0, Message(role="user", content=past + (decided and f"\n\n[The user's answers so far]{decided}"))
            )
        return [*said[:-1], said[-1].model_copy(update={"content": f"{said[-1].content}\n\n{now}".rstrip()})]

    def oldest(self) -> tuple[str, int] | None:
        """The part to summarise next, as text, and its last entry. The latest block always stays."""
        parts: list[str] = []
        room, keep, spare = self._window // 2, 1, self._window // 8
        while keep + 1 < len(self._blocks) and (spare := spare - size(_messages(self._blocks[-keep]))) > 0:
            keep += 1
        for block in self._blocks[:-keep]:
            calls = "".join(f"\n{call.name}({call.arguments})" for call in block[0].calls if call.id)
            first, *results = (f"{each.role}: {each.told or each.content}" for each in block)
            text = clipped("\n".join([first + calls, *results]), self._window // 2)
            if (room := room - tokens(text)) < 0 and parts:
                break
            parts.append(text)
        return ("\n".join(parts), self._blocks[len(parts) - 1][0].number) if parts else None
