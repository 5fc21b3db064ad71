"""A scripted designer: replies by speaker, on a server that insists, as real ones do, on whole tool calls."""

import re

from scripted import BRIEF, Raw, calling

VISION = {"title": "Hive Run", "text": BRIEF}
FIGHT = {"title": "The fight", "text": "Trade blows.", "numbers": {"playerHp": 10, "spiderHp": 30}}
BALANCE = {
    "title": "One fight",
    "kernel": "combat",
    "params": {
        "player": {"hp": "$mechanics/fight.playerHp", "damage": 5, "hitChance": 0.8},
        "enemy": {"hp": "$mechanics/fight.spiderHp", "damage": 4, "hitChance": 0.7},
    },
    "expect": {"winRate": [0.5, 0.9]},
}
_SPEAKERS = {
    "summary": "You keep the notes",
    "supervisor": "You are a game designer",
    "specialist": "You are a specialist",
}


def speaker(request):
    return next(name for name, start in _SPEAKERS.items() if request.messages[0]["content"].startswith(start))


def is_whole(messages):
    """Each call is followed by its result, and each result follows its call."""
    owed = []
    for message in messages:
        if message["role"] == "tool":
            if not owed or owed.pop(0) != message["tool_call_id"]:
                return False
        elif owed:
            return False
        else:
            owed = [call["id"] for call in message.get("tool_calls", [])]
    return not owed


def results(request):
    """Of the last calls, without the supervisor's note on the document."""
    last = max(at for at, message in enumerate(request.messages) if message["role"] == "assistant")
    return [
        re.sub(r"\n\n\[The document now\].*", "", each["content"], flags=re.S) for each in request.messages[last + 1 :]
    ]


def write(name, **patch):
    return "write", {"id": name, "patch": patch}


def designer(scripted, **replies):
    """Each speaker's replies are used in order. A list is a message of tool calls."""

    def reply(request):
        if not is_whole(request.messages):
            return Raw(400, "A tool call has no result.")
        own = replies[speaker(request)]
        given = own(request) if callable(own) else own.pop(0)
        given = given(request) if callable(given) else given
        return calling(*given, reasoning_content="hm") if isinstance(given, list) else given

    return scripted(other=[reply])
