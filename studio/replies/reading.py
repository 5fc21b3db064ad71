"""Reading a model's reply: one JSON object, or files in fenced blocks."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, TypeVar

import pyjson5
from jsonpointer import JsonPointer, JsonPointerException
from pydantic import BaseModel, ValidationError

from playproof.contracts.verdict import Finding, Invalid, unusable
from playproof.studio.replies.code import is_a_part_of, is_declarations, written
from playproof.studio.replies.markup import spoken

Shape = TypeVar("Shape", bound=BaseModel)
_BLOCK = re.compile(
    r"^[ \t]*(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<body>.*?)(?P<end>^[ \t]*(?P=fence)[ \t]*$|\Z)", re.M | re.S
)
_FILE_NAME = re.compile(r"(?:[\w.-]+/)*[\w-]+\.[jt]s\b")
_LONGEST_HEADING = 300
_LINES_OF_A_HEADING = 4
_JSON_BLOCK = re.compile(r"(\s*//.*\n)*+\s*[{\[]")
_OBJECT = re.compile(r"""\{\s*(["'}]|//|/\*|[A-Za-z_]\w*\s*:)""")
_COMMENTARY = re.compile(r"_?(description|comments?|notes?|about|name|id|label|unit|step|reason(ing)?|\$schema)")


def _objects(text: str) -> Iterator[Any]:
    """Comments, trailing commas and bare keys are let through. Nothing that was cut short is."""
    position = longest = 0
    while start := _OBJECT.search(text, position):
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            with suppress(pyjson5.Json5Exception):
                yield pyjson5.decode(text[start.start() :], some=True)
                return
            if len(text) - start.start() < longest:  # a remark after the answer
                return
            near = text[max(0, error.pos - 60) : error.pos + 20]
            raise unusable(f"The reply is not valid JSON: {error.msg}, near {near!r}.") from None
        if re.compile(r'\s*,\s*"').match(text, position):
            raise unusable(f"The reply is not valid JSON: a brace closes it early, after {text[:position][-60:]!r}.")
        longest = max(longest, position - start.start())
        yield value


def json_object(text: str, list_key: str | None = None) -> dict[str, Any]:
    """The longest object in a reply, bare or fenced, with any prose around it. A bare list goes under `list_key`."""
    text = spoken(text)
    fenced = [match["body"] for match in _BLOCK.finditer(text) if _JSON_BLOCK.match(match["body"])]
    text = max(fenced, key=len) if fenced else text
    if list_key and (listed := re.match(r"[^{\[]*(?=\[\s*\{)", text)):
        text = f'{{"{list_key}": {text[listed.end() : text.rfind("]") + 1]}}}'
    try:
        # NaN and half a surrogate pair are not JSON.
        found = [(len(json.dumps(each, ensure_ascii=False, allow_nan=False).encode()), each) for each in _objects(text)]
    except (ValueError, RecursionError) as error:
        raise unusable(f"The reply is not valid JSON: {error}.") from None
    if not found:
        raise unusable("The reply holds no JSON object.")
    return dict(max(found, key=lambda pair: pair[0])[1])


def _drop_if_idle(data: object, finding: Finding) -> bool:
    """Removes a null, or a remark under a key that the shape lacks."""
    with suppress(JsonPointerException):
        parent, key = JsonPointer(finding.pointer or "").to_last(data)
        if isinstance(parent, dict) and key in parent:
            is_remark = finding.message.startswith("Extra inputs") and _COMMENTARY.fullmatch(str(key))
            if is_remark or parent[key] is None:
                del parent[key]
                return True
    return False


def shaped(shape: type[Shape], data: object) -> Shape:
    data = deepcopy(data)
    while True:
        try:
            return shape.model_validate(data)
        except ValidationError as error:
            invalid = Invalid.from_validation(error, data)
        if not sum(_drop_if_idle(data, finding) for finding in invalid.findings):
            raise invalid


def path_of(name: str) -> str:
    name = re.sub(r"\.ts$", ".js", name.removeprefix("./"))
    return name if name.startswith("src/") else f"src/{name}" if "/" in name else f"src/behaviors/{name}"


def _label(block: re.Match[str], before: str) -> tuple[str | None, bool]:
    """The file that a block is said to be, if any, and whether it is said to be a patch."""
    lines = [line[-_LONGEST_HEADING:] for line in before.strip().split("\n")[-_LINES_OF_A_HEADING:]]
    comment = block["body"].partition("\n")[0][:_LONGEST_HEADING] if block["body"].startswith("//") else ""
    places = [block["info"][:_LONGEST_HEADING], lines[-1], comment, *reversed(lines[:-1])]
    named = next((place for place in places if _FILE_NAME.search(place)), "")
    is_patch = any(re.search(r"(?i)(?<![\w/])patch\b(?!\.js)", place) for place in [*places[:3], named])
    return (_FILE_NAME.findall(named)[-1] if named else None), is_patch


def code_blocks(
    text: str, expected: list[str], base: Mapping[str, str], mending: bool = False
) -> tuple[dict[str, str], dict[str, Any]]:
    """The files in a reply, and its edits to game.json.

    `expected` are the paths that the game has or needs, and `base` the files that a patch applies to. When `mending`,
    those are the game's own.
    """
    text = spoken(text)
    is_bare_code = "```" not in text and "export " in text and re.match(r"\s*(//|(export|const|function) )", text)
    if is_bare_code and len(expected) == 1:
        text = f"```\n{text}\n```"
    files: dict[str, str] = {}
    edits: dict[str, Any] = {}
    position, path = 0, expected[0] if len(expected) == 1 else None
    for block in _BLOCK.finditer(text):
        (name, is_patch), body, position = _label(block, text[position : block.start()]), block["body"], block.end()
        if not block["end"]:
            raise unusable("The reply stops inside a fenced block.")
        if _JSON_BLOCK.match(body):
            edits |= json_object(body)
            continue
        path = path_of(name) if name else path  # a block with no name goes on with the last file
        is_code = is_patch or is_declarations(body) or "export " in body
        if not path or not (is_code or (name and path not in files)):
            continue  # it only quotes a line or two
        is_patch |= path in files or (mending and path in base and is_a_part_of(body, base[path]))
        files[path] = written(path, body, files.get(path) or base.get(path), is_patch)
    if not files and not edits:
        raise unusable("The reply holds no file. Give each as its path on a line, then one fenced block.")
    return files, edits
