"""From a place in the bundle back to a file and line of the source."""

import json
import string
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

_DIGITS = {char: value for value, char in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")}


def _numbers(segment: str) -> Iterator[int]:
    value = shift = 0
    for char in segment:
        value |= (_DIGITS[char] & 31) << shift
        shift += 5
        if _DIGITS[char] < 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0


class SourceMap:
    def __init__(self, text: str) -> None:
        data = json.loads(text)
        self._sources: list[str] = data["sources"]
        self._lines: list[tuple[list[int], list[tuple[int, int]]]] = []
        source = line = 0
        for encoded in data["mappings"].split(";"):
            segments, origins = [[*_numbers(each), 0, 0] for each in encoded.split(",") if each], []
            for segment in segments:
                source, line = source + segment[1], line + segment[2]
                origins.append((source, line))
            self._lines.append((list(accumulate(segment[0] for segment in segments)), origins))

    def origin(self, line: int, column: int) -> tuple[str, int] | None:
        """The bundle's line and column count from 0; the source's line counts from 1."""
        columns, origins = self._lines[line] if 0 <= line < len(self._lines) else ([], [])
        if not (index := bisect_right(columns, column)):
            return None
        source, source_line = origins[index - 1]
        return self._sources[source], source_line + 1
