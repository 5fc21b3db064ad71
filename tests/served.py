"""`playproof serve` in a process of its own, and a server that takes its callbacks and traces."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import psutil

PLAYPROOF = str(Path(sys.executable).with_name("playproof"))
CAT = "a cat catches falling fish and dodges bombs, 3 lives"


def until(look, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Served:
    def __init__(self, home, **settings):
        self.home, self.log = home, home.with_suffix(".log")
        self.environment = {
            f"PLAYPROOF_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items()
        }

    def __enter__(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [PLAYPROOF, "serve", "--port", "0"], env=os.environ | self.environment, stderr=log
            )
        until(lambda: "http://" in self.log.read_text() or self.process.poll() is not None)
        self.url = re.search(r"Playproof is at (\S+)", self.log.read_text())[1]
        self.http = httpx2.Client(base_url=self.url, timeout=90)
        return self

    def __exit__(self, *_):
        family = self.family()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        kill(family)

    def family(self):
        with suppress(psutil.NoSuchProcess):
            return [psutil.Process(self.process.pid), *psutil.Process(self.process.pid).children(recursive=True)]
        return []

    def named(self, part):
        found = []
        for process in self.family():
            with suppress(psutil.Error):
                found += [process] * (part in " ".join(process.cmdline()))
        return found

    def use(self, server, **more):
        choice = (
            {"model": "cheap", "baseUrl": server.url}
            if server
            else {"model": "composer", "baseUrl": "http://127.0.0.1:1/v1"}
        )
        return self.http.put("/settings", json=choice | more).raise_for_status()

    def start(self, door="create", **body):
        response = self.http.post(f"/studio/{door}", json=body)
        assert response.status_code == 202, response.text
        return response.json()["runId"]

    def result(self, run):
        return until(
            lambda: (now := self.http.get(f"/runs/{run}").json())["status"] not in ("queued", "running") and now
        )


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Sink:
    SECRET = "whsec_c2VjcmV0IG9mIHRoZSB0ZXN0cw=="

    def __init__(self):
        self.posts, self.refuse = [], 0
        sink = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                sink.posts.append((self.path, dict(self.headers), self.rfile.read(int(self.headers["content-length"]))))
                refusing = self.path == "/done" and sink.refuse > 0 and b"please retry" in sink.posts[-1][2]
                sink.refuse -= refusing
                self.send_response(500 if refusing else 200)
                self.send_header("content-length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def about(self, path, run):
        return [(headers, body) for at, headers, body in self.posts if at == path and run.encode() in body]
