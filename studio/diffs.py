"""What differs between two sources."""

import difflib

from playproof.contracts.source import Source
from playproof.runtime.project import source_texts


def diff_lines(before: Source, after: Source, context: int = 3) -> list[str]:
    """A unified diff."""
    old, new = source_texts(before), source_texts(after)
    lines = [
        line
        for path in old | new
        for line in difflib.unified_diff(
            old.get(path, "").splitlines(),
            new.get(path, "").splitlines(),
            f"a/{path}",
            f"b/{path}",
            n=context,
            lineterm="",
        )
    ]
    pictures = (path for path in before.media | after.media if before.media.get(path) != after.media.get(path))
    return [*lines, *(f"Binary files a/{path} and b/{path} differ" for path in pictures)]


def diff(before: Source, after: Source) -> str:
    return "".join(f"{line}\n" for line in diff_lines(before, after))
