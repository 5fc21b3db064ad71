"""Reading briefs from a file, as people and spreadsheets really save one."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from pydantic import ValidationError

from playproof.contracts.batch import MAX_BRIEFS, Brief
from playproof.contracts.errors import BadInput
from playproof.contracts.run import checked_brief

SUITE = Path(__file__).parent / "suite.jsonl"
# By how a column is named, without case, spaces or punctuation. The first name of each is preferred.
_NAMES = {
    "brief": ("brief", "briefs", "prompt", "prompts", "request"),
    "id": ("id",),
    "archetype": ("archetype",),
    "tick_model": ("tickmodel",),
    "tier": ("tier",),
    "language": ("language", "lang"),
}
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_LINES_ABOVE_A_HEADER = 50
_LONGEST_LINE = 1_000_000
Placed = Iterator[tuple[str, object]]
"""Each brief as it was given, after the words for where it stands."""


def _bad(message: str) -> BadInput:
    return BadInput("bad_briefs", message)


def _plain(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).lower())


@lru_cache(maxsize=256)
def _columns(*names: object) -> dict[str, list[int]]:
    """Where each field stands."""
    plain = list(map(_plain, names))
    places = {
        field: [at for at, name in enumerate(plain) if name in (known[:1] if known[0] in plain else known)]
        for field, known in _NAMES.items()
    }
    return {field: found for field, found in places.items() if found}


def _label(name: str, text: str) -> str:
    """In one spelling, so that a group is not split in two."""
    return text.strip() if name == "id" else unicodedata.normalize("NFKC", text).strip().rstrip(".").casefold()


def _brief(given: object) -> Brief:
    if isinstance(given, Brief | str):
        fields = dict(given) if isinstance(given, Brief) else {"brief": given}
    elif isinstance(given, Mapping):
        fields = _fields(list(given), list(given.values()))
    else:
        raise _bad('A brief is text, or an object with a "brief".')
    if not isinstance(text := fields.pop("brief") or "", str):
        raise _bad("The brief is not text.")
    labels = {name: "|".join(map(str, each)) if isinstance(each, list) else each for name, each in fields.items()}
    labels = {name: _label(name, str(each)) or None for name, each in labels.items() if each is not None}
    try:
        return Brief(brief=checked_brief(text.replace("\r\n", "\n").replace("\xa0", " ")), **labels)
    except ValidationError as error:
        raise BadInput.of(error.errors()) from None


def _fields(names: Sequence[object], cells: Sequence[object]) -> dict[str, object]:
    columns = _columns(*names)
    if "brief" not in columns:
        raise _bad(f'There is no "brief" among: {", ".join(map(str, names))[:300]}.')
    if twice := next((found for found in columns.values() if len(found) > 1), None):
        raise _bad(f'"{names[twice[0]]}" and "{names[twice[1]]}" could be the same column: rename one.')
    return {field: cells[at] if at < len(cells) else None for field, (at,) in columns.items()}


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
            if "\0" in line:
                raise _bad(f"{path} is not in UTF-8, or is no text: line {number} has a NUL. Save it again as UTF-8.")
            if len(line) >= _LONGEST_LINE:
                raise _bad(f"{path}, line {number}, has over {_LONGEST_LINE:,} characters.")
            yield line.replace("\ufeff", "").removesuffix("\x1a")  # from files that were joined, or ended as in DOS


def _text(path: Path) -> Placed:
    for number, line in enumerate(_lines(path), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield f"line {number}", line


def _plain_text(path: Path) -> Placed:
    lines = _text(path)
    for place, line in islice(lines, 1):
        if "brief" in _columns(*re.split(f"[{_SEPARATORS}]", str(line))):  # as Excel saves "Text (Tab delimited)"
            raise _bad(f"{path} looks like a table, since {place} is a header: rename it to .tsv or .csv.")
        yield place, line
    yield from lines


def _json_lines(path: Path) -> Placed:
    for place, line in _text(path):
        try:
            yield place, json.loads(str(line))
        except (ValueError, RecursionError) as error:
            raise _bad(f"{path}, {place}, is not one whole JSON value ({error}).") from None


def _header(path: Path, top: list[str]) -> tuple[int, str, list[str]]:
    """Its line, the separator and the names. A title may hold the word "brief" too, but fewer of the other names."""
    found = []
    for at, line in enumerate(top):
        for separator in _SEPARATORS:
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if "brief" in (columns := _columns(*names)):
                rank = len(columns), sum(map(bool, names)), "brief" in map(_plain, names), len(names), -at
                found.append((rank, at, separator if len(names) > 1 else _NO_SEPARATOR, names))
    if not found:
        cure = "Add that header or, for one brief a line with no header, save the file as .txt"
        raise _bad(f'{path} has no column named "brief" in its first {_LINES_ABOVE_A_HEADER} lines. {cure}.')
    return max(found)[1:]


def _table(path: Path) -> Placed:
    top = list(islice(lines := _lines(path), _LINES_ABOVE_A_HEADER))
    at, separator, names = _header(path, top)
    reader = csv.reader(chain(top[at + 1 :], lines), delimiter=separator, skipinitialspace=True, strict=True)
    width, start = max(index for index, name in enumerate(names, 1) if name.strip()), at + 2
    try:
        for cells in reader:
            place, start = f"line {start}", at + 2 + reader.line_num
            if not "".join(cells).strip() or cells == names:  # files that were joined repeat the header
                continue
            if any(cell.strip() for cell in cells[width:]):
                cure = f"put quotes around a brief that holds {separator!r}"
                raise _bad(f"{path}, {place}, has more cells than the header: {cure}.")
            yield place, _fields(names, cells)
    except csv.Error as error:
        cure = 'A cell that starts with " must end with it, and any " inside is doubled'
        raise _bad(f"{path}, line {start}, cannot be read ({error}). {cure}.") from None


def _parquet(path: Path) -> Placed:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(path)
        _require_within_limit(file.metadata.num_rows, str(path))
        columns = _columns(*(names := file.schema_arrow.names))
        wanted = [names[at] for found in columns.values() for at in found] if "brief" in columns else None
        rows = (row for part in file.iter_batches(1024, columns=wanted) for row in part.to_pylist())
        yield from ((f"row {at}", row) for at, row in enumerate(rows, 1) if any(row.values()))
    except pyarrow.ArrowException as error:
        raise _bad(f"{path} is not a whole Parquet file ({error}).") from None


_READERS = {".txt": _plain_text, ".csv": _table, ".tsv": _table, ".jsonl": _json_lines, ".ndjson": _json_lines}
_READERS |= {".parquet": _parquet}


def _require_within_limit(count: int, source: str) -> None:
    if count > MAX_BRIEFS:
        raise BadInput("batch_too_large", f"{source} has over {MAX_BRIEFS:,} briefs, which is the limit for a batch.")


def _checked(placed: Placed, source: str) -> list[Brief]:
    given = list(islice(placed, MAX_BRIEFS + 1))
    _require_within_limit(len(given), source)
    if not given:
        raise _bad(f"{source} holds no brief.")
    briefs = []
    for place, each in given:
        try:
            briefs.append(_brief(each))
        except BadInput as error:
            raise BadInput(error.code, f"{source}, {place}: {error}") from None
    return briefs


def from_file(path: Path) -> list[Brief]:
    if not path.is_file():
        raise _bad(f'There is no file {path}. Name a file of briefs, or "suite" for the built-in ones.')
    if not (reader := _READERS.get(path.suffix.lower())):
        raise _bad(f'{path} is not one of {", ".join(_READERS)}. From a spreadsheet, save it as "CSV UTF-8".')
    try:
        return _checked(reader(path), str(path))
    except UnicodeError:
        raise _bad(f'{path} is not in UTF-8: save it again as "UTF-8", or in a spreadsheet as "CSV UTF-8".') from None


def from_list(given: Iterable[object]) -> list[Brief]:
    return _checked(((f"item {at}", each) for at, each in enumerate(given, 1)), "The list")
