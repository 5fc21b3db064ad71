import re

from playproof.contracts.errors import BadInput
from playproof.contracts.source import Source
from playproof.studio.changes import apply_edits, rebuilt
from playproof.studio.replies.markup import spoken
from playproof.studio.replies.reading import code_blocks
from playproof.studio.roles.role import Role, Task


class Modifier(Role[Source]):
    """Changes a finished game as a request asks, in as few places as it can."""

    name = pool = "modify"
    answers_in_json = False

    def __init__(self, base: Source, module: str | None, extending: bool) -> None:
        self._base, self._module, self._extending = base, module, extending

    def context(self, task: Task) -> dict[str, object]:
        return {
            "game": self._base.game,
            "files": self._base.files,
            "module": self._module,
            "extending": self._extending,
        }

    def read(self, text: str, task: Task) -> Source:
        assert task.source
        if "```" not in text and (refusal := re.match(r"\W*cannot:\W*(.+)", spoken(text), re.I | re.S)):
            raise BadInput("cannot_change", f"The model declined: {' '.join(refusal[1].split())[:400]}")
        expected = [self._module] if self._module else list(task.source.files)
        files, edits = code_blocks(text, expected, task.source.files, mending=True)
        apply_edits(game := task.source.game.model_dump(mode="json"), edits)
        return rebuilt(task.source, game, files)
