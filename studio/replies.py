"""Reading a model's reply: one JSON object, or files in fenced blocks."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from playproof.contracts.verdict import Finding, Invalid

Shape = TypeVar("Shape", bound=BaseModel)
_BLOCK = re.compile(
    r"^[ \t]*(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<body>.*?)(?P<end>^[ \t]*(?P=fence)[ \t]*$|\Z)", re.M | re.S
)
_FILE_NAME = re.compile(r"(?:[\w.-]+/)*[\w-]+\.js\b")
_ELISION = re.compile(
    r"^\s*(//|/\*).*(\.\.\.|…).*\b(unchanged|same as before|existing code|rest of)\b"
    r"|^\s*(//|/\*)\s*(the )?rest\b.*\b(unchanged|the same)\b",
    re.I | re.M,
)


def unusable(message: str) -> Invalid:
    return Invalid([Finding(message=message)])


def _without_thinking(text: str) -> str:
    return re.sub(r"\A\s*<think>.*?(</think>|\Z)", "", text.replace("\r\n", "\n"), flags=re.S)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


def json_object(text: str) -> dict[str, Any]:
    """The object in a reply, bare or fenced, with or without prose around it."""
    text = _without_thinking(text)
    fenced = [match["body"] for match in _BLOCK.finditer(text) if match["body"].lstrip().startswith("{")]
    text = max(fenced, key=len) if fenced else text
    if not (start := re.search(r'\{\s*["}]', text)):
        raise unusable("The reply holds no JSON object.")
    try:
        value = json.JSONDecoder(strict=False, parse_constant=_refuse_constant).raw_decode(text, start.start())[0]
        json.dumps(value, ensure_ascii=False).encode()  # half of a surrogate pair cannot be stored
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 60) : error.pos + 20]
        raise unusable(f"The reply is not valid JSON: {error.msg}, near {near!r}.") from None
    except (ValueError, RecursionError) as error:
        raise unusable(f"The reply is not valid JSON: {error}.") from None
    return dict(value)


def shaped(shape: type[Shape], data: object) -> Shape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        raise Invalid.from_validation(error, data) from None


def code_blocks(text: str, expected: list[str]) -> tuple[dict[str, str], dict[str, Any]]:
    """The files in a reply, and its edits to game.json. `expected` are the paths that the game has or needs."""
    text = _without_thinking(text)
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
        comment = body.partition("\n")[0] if body.startswith("//") else ""
        name = next(
            (found[-1] for place in (block["info"], heading, comment) if (found := _FILE_NAME.findall(place))), None
        )
        if not name and not (len(expected) == 1 and "export " in body):
            continue
        name = (name or expected[0]).removeprefix("./")
        path = name if name.startswith("src/") else f"src/{name}" if "/" in name else f"src/behaviors/{name}"
        if _ELISION.search(body):
            raise unusable(f"{path} leaves out code with a comment. Send every line of the file.")
        files[path] = body
    if not files and not edits:
        raise unusable("The reply holds no file. Give each as its path on a line, then one fenced block.")
    return files, edits
