"""What servers leave in a reply's content: thinking, and tool calls that they did not parse."""

import json
import re
from contextlib import suppress
from typing import Any

import pyjson5

from playproof.contracts.trace import Reply

# A chat template may open the thought itself, so that only its end is in the reply.
_THINKING = re.compile(r"\A\s*<(think|thinking)>.*?(</\1>|\Z)|\A(?:(?!```|<think>|\{\s*\").)*?</think>", re.S)
_NAMESPACE = r"(?:\w+:|[|｜]+DSML[|｜]+ ?)?"
_CALLS = re.compile(
    rf"<({_NAMESPACE}(?:tool_calls?|function_calls))>(?P<body>.*?)(?:</\1>|\Z)"
    r"|<[|｜]tool.calls.begin[|｜]>.*?(?:<[|｜]tool.calls.end[|｜]>|\Z)",
    re.S,
)
_INVOKE = re.compile(rf'<({_NAMESPACE}invoke|function)(?: name="|=)(?P<name>\w+)"?>(?P<body>.*?)</\1>', re.S)
_PARAMETER = re.compile(rf'<({_NAMESPACE}parameter)(?: name="|=)(?P<name>\w+)[^>]*>(?P<value>.*?)</\1>', re.S)


def _unthinking(text: str) -> str:
    return _THINKING.sub("", text.replace("\r\n", "\n"), count=1)


def spoken(text: str) -> str:
    """The reply itself."""
    return _CALLS.sub("", _unthinking(text))


def native_calls(reply: Reply) -> list[tuple[str, str, str]]:
    """Each as its id, its name and its arguments."""
    given: Any = reply.extras.get("tool_calls")
    calls = [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []
    functions: list[Any] = [each["function"] if isinstance(each.get("function"), dict) else {} for each in calls]
    return [
        (str(call.get("id")), str(function.get("name")), _as_json(function.get("arguments")))
        for call, function in zip(calls, functions, strict=True)
    ]


def _as_json(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments or {})


def leaked_calls(text: str) -> list[tuple[str, str]]:
    """Each tool call written in the content, as its name and its arguments in JSON."""
    calls = []
    for body in (block["body"] or "" for block in _CALLS.finditer(_unthinking(text))):
        if body.lstrip().startswith("{"):
            call: Any = {"name": "(unreadable)"}
            with suppress(pyjson5.Json5Exception):
                call = pyjson5.decode(body)
            arguments = call.get("arguments", {})
            calls.append((str(call.get("name")), arguments if isinstance(arguments, str) else json.dumps(arguments)))
            continue
        for invoke in _INVOKE.finditer(body):
            given = {each["name"]: each["value"].strip("\n") for each in _PARAMETER.finditer(invoke["body"])}
            calls.append((invoke["name"], json.dumps(given)))
    return calls
