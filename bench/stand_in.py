"""A scripted OpenAI-compatible server for the batch benchmarks, with replies that the composer wrote beforehand."""

import json
import re
import threading
import time
from collections import Counter
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from random import Random

from playproof.studio.composer import composed_reply
from playproof.studio.composer.composition import compose
from playproof.studio.composer.retrieval import guides
from playproof.studio.prompts import fenced, prefix

ROLES = ("classify", "design", "logic", "config", "asset")
_SUBJECTS = ("cat", "dog", "fox", "panda", "frog", "robot", "penguin", "rabbit", "tiger", "bee", "turtle", "ghost")
_CRASH = "if (arguments[0].time > 1) arguments[0].state.missing.part += 1;"


def _broken(files: dict[str, str]) -> dict[str, str]:
    """It builds and boots, and then crashes a second into play."""
    path, text = next(iter(files.items()))
    changed, count = re.subn(r"export function update\(.*\) \{", rf"\g<0> {_CRASH}", text)
    return files | {path: changed if count else f"{text}\nexport function update() {{ {_CRASH} }}\n"}


def script(count: int, seed: int, recipes: Sequence[str]) -> dict[str, dict[str, str]]:
    """Briefs that go round the recipes, each with its replies. Every third game's first code is broken."""
    dice, found, owed = Random(seed), {}, 0
    for number, name in zip(range(count), cycle(recipes)):
        brief = f'{guides()[name].genre[0]} with a {dice.choice(_SUBJECTS)}, called "Game {seed}-{number}"'
        replies = {role: composed_reply(role, brief, number, False) for role in ROLES}
        replies["repair"], files = replies["logic"], compose(brief, number)[0].source.files
        owed += (number + number // 30) % 3 == 0  # so that every recipe has its turn
        if files and owed:
            replies["logic"], owed = fenced(_broken(files)), owed - 1
        found[brief] = replies
    return found


class StandIn(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, replies: dict[str, dict[str, str]], latency: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.latency, self.asked = replies, latency, Counter[tuple[str, str]]()
        self.roles = {prefix(role).content: role for role in (*ROLES, "review")}
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A client that was killed has hung up."""


class _Handler(BaseHTTPRequestHandler):
    server: StandIn
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        role, brief = self.server.roles[messages[0]["content"]], json.loads(messages[1]["content"].split("\n")[-1])
        role = "repair" if role == "logic" and len(messages) > 2 else role
        self.server.asked[brief, role] += 1
        text = self.server.replies[brief].get(role, '{"problems": [], "verdict": "pass"}')
        usage = {"prompt_tokens": len(str(messages)) // 3, "completion_tokens": len(text) // 3 + 1}
        body = json.dumps({"choices": [{"message": {"content": text}, "finish_reason": "stop"}], "usage": usage})
        time.sleep(self.server.latency)
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object, **__: object) -> None:
        pass
