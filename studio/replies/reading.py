"""Reading a model's reply: one JSON object, or files in fenced blocks."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, TypeVar

import pyjson5
from jsonpointer import JsonPointer, JsonPointerException
from pydantic import BaseModel, ValidationError

from playproof.contracts.verdict import Finding, Invalid, unusable
from playproof.studio.replies.code import written
from playproof.studio.replies.markup import spoken

Shape = TypeVar("Shape", bound=BaseModel)
_BLOCK = re.compile(
    r"^[ \t]*(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<body>.*?)(?P<end>^[ \t]*(?P=fence)[ \t]*$|\Z)", re.M | re.S
)
_FILE_NAME = re.compile(r"(?:[\w.-]+/)*[\w-]+\.[jt]s\b")
_LONGEST_HEADING = 300
_OBJECT = re.compile(r"""\{\s*(["'}]|//|/\*|[A-Za-z_]\w*\s*:)""")
_COMMENTARY = re.compile(r"_?(description|comments?|notes?|about|name|id|label|unit|step|reason(ing)?|\$schema)")


def _decoded(text: str) -> Any:
    """Comments, trailing commas and bare keys are let through. Nothing that was cut short is."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(text)[0]
    except json.JSONDecodeError as error:
        with suppress(pyjson5.Json5Exception):
            return pyjson5.decode(text, some=True)
        near = text[max(0, error.pos - 60) : error.pos + 20]
        raise unusable(f"The reply is not valid JSON: {error.msg}, near {near!r}.") from None


def json_object(text: str, list_key: str | None = None) -> dict[str, Any]:
    """The object in a reply, bare or fenced, with or without prose around it. A bare list goes under `list_key`."""
    text = spoken(text)
    fenced = [match["body"] for match in _BLOCK.finditer(text) if match["body"].lstrip().startswith(("{", "[", "//"))]
    text = max(fenced, key=len) if fenced else text
    if list_key and re.match(r"\s*\[\s*\{", text):
        text = f'{{"{list_key}": {text[: text.rfind("]") + 1]}}}'
    if not (start := _OBJECT.search(text)):
        raise unusable("The reply holds no JSON object.")
    try:
        value = _decoded(text[start.start() :])
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # NaN and half a surrogate pair are not JSON
    except (ValueError, RecursionError) as error:
        raise unusable(f"The reply is not valid JSON: {error}.") from None
    return dict(value)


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


def code_blocks(text: str, expected: list[str], base: Mapping[str, str]) -> tuple[dict[str, str], dict[str, Any]]:
    """The files in a reply, and its edits to game.json.

    `expected` are the paths that the game has or needs, and `base` the files that a patch applies to.
    """
    text = spoken(text)
    is_bare_code = "```" not in text and "export " in text and re.match(r"\s*(//|(export|const|function) )", text)
    if is_bare_code and len(expected) == 1:
        text = f"```\n{text}\n```"
    files: dict[str, str] = {}
    edits: dict[str, Any] = {}
    position = 0
    for block in _BLOCK.finditer(text):
        heading = text[position : block.start()].strip().rpartition("\n")[2]
        body, position = block["body"], block.end()
        if not block["end"]:
            raise unusable("The reply stops inside a fenced block.")
        if body.lstrip().startswith("{"):
            edits |= json_object(body)
            continue
        places = (block["info"], heading, body.partition("\n")[0] if body.startswith("//") else "")
        name = next((found[-1] for place in places if (found := _FILE_NAME.findall(place[-_LONGEST_HEADING:]))), None)
        is_patch = any(re.search(r"(?i)(?<![\w/])patch\b(?!\.js)", place) for place in places)
        if not name and not (len(expected) == 1 and (is_patch or "export " in body)):
            continue
        path = path_of(name or expected[0])
        files[path] = written(path, body, files.get(path) or base.get(path), is_patch)
    if not files and not edits:
        raise unusable("The reply holds no file. Give each as its path on a line, then one fenced block.")
    return files, edits
