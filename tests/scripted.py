"""A scripted OpenAI-compatible server on loopback, and the replies that make the example game."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playproof.runtime.recipe import example
from playproof.studio.assembly import parts
from playproof.studio.prompts import fenced, prefix

BRIEF = "a bee gathers nectar and blows spiders away, three lives"
GAME_JS = "src/behaviors/game.js"
CODE = example().source.files[GAME_JS]


def code(old="", new=""):
    assert old in CODE
    return fenced({GAME_JS: CODE.replace(old, new) if old else CODE})


HOOK = "export function update(rt, dt) {\n"
CRASH = 'if (rt.time > 1) rt.one("bee").wings.flap();'
BROKEN = code(HOOK, f"{HOOK}  {CRASH}\n")
ROLES = ("classify", "design", "logic", "config", "asset")
NONSENSE = {role: ["Purple monkey dishwasher."] for role in ROLES}


def edits(changes):
    return f"edits\n```json\n{json.dumps(changes)}\n```"


def rows(studio, query):
    return studio.sql(query).to_pylist()


def design(**changes):
    return json.dumps(example().design().brief_json() | changes)


def good_replies():
    levels, assets = parts(example().source)
    return {
        "classify": example().source.game.profile.model_dump_json(),
        "design": f"Here is the design:\n```json\n{design()}\n```",
        "logic": code(),
        "config": levels.model_dump_json(),
        "asset": assets.model_dump_json(),
        "review": '{"problems": [], "verdict": "pass"}',
        "modify": "cannot: nothing is scripted",
        "safety": '{"objections": [], "verdict": "safe"}',
        "player": '{"advice": []}',
    }


@dataclass
class Raw:
    """An HTTP response, where a plain string would be a completion's content."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0
    blank_lines: int = 0
    """Sent ten a second ahead of the body, as a queued request gets them."""


def completion(content, finish="stop", **usage):
    usage = {"prompt_tokens": 1000, "completion_tokens": 200, "prompt_tokens_details": {"cached_tokens": 600}} | usage
    return {
        "choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish}],
        "usage": usage,
    }


def streamed(*deltas, finish="stop", usage=()):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks += [{"choices": [{"delta": {}, "finish_reason": finish}]}] if finish else []
    chunks += [{"usage": each} for each in usage]
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return Raw(body=": keep-alive\n\n" + events + "data: [DONE]\n\n" * bool(finish))


def calling(*calls, **fields):
    """A reply that calls tools, each given as its name and its arguments."""
    listed = [
        {"id": f"call-{index}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for index, (name, arguments) in enumerate(calls)
    ]
    body = completion(None, "tool_calls")
    body["choices"][0]["message"] |= {"tool_calls": listed, **fields}
    return Raw(body=body)


@dataclass
class Request:
    role: str
    model: str
    messages: list
    key: str
    body: dict
    at: float = field(default_factory=time.monotonic)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class Scripted:
    """Give a role a list of replies. They are used in order, and the last is repeated.

    A reply may be a function of the request.
    """

    def __init__(self, **replies):
        self.replies = {role: [reply] for role, reply in good_replies().items()} | replies
        self.requests = []
        self.connections = 0
        roles = {prefix(role).content: role for role in good_replies()}
        scripted = self

        class Handler(BaseHTTPRequestHandler):
            def setup(self):
                scripted.connections += 1
                super().setup()

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                body.setdefault("messages", [{"role": "user", "content": body.get("prompt")}])
                is_image = self.path.endswith("/images/generations")
                role = "image" if is_image else roles.get(body["messages"][0]["content"], "other")
                key = self.headers["authorization"].removeprefix("Bearer ")
                scripted.requests.append(request := Request(role, body["model"], body["messages"], key, body))
                queue = scripted.replies[role]
                reply = queue.pop(0) if len(queue) > 1 else queue[0]
                reply = reply(request) if callable(reply) else reply
                reply = reply if isinstance(reply, Raw) else Raw(body=completion(reply))
                time.sleep(reply.delay)
                data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
                self.send_response(reply.status)
                for name, value in {"content-length": len(data) + reply.blank_lines, **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                for _ in range(reply.blank_lines):
                    self.wfile.write(b"\n")
                    time.sleep(0.1)
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        self.server = _Server(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None  # a client that timed out has hung up
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        self.settings = {"model": "cheap", "base_url": self.url}
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def asked(self, role):
        return [request for request in self.requests if request.role == role]

    def close(self):
        self.server.shutdown()
        self.server.server_close()
