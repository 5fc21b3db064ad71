"""What Playproof's processes do to the machine: their sockets, their sandbox, and their end."""

import ipaddress
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import playwright
import psutil
import pytest
from scripted import BRIEF, Raw
from served import PLAYPROOF

linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's own records")

NOTEBOOK = """
import ray  # before Playproof has had a say
from threading import Thread
from playproof import Studio
with Studio() as studio:
    first = Thread(target=studio.make, args=["a spreadsheet"])  # Ray must outlive the thread that needed it first
    first.start()
    first.join()
    assert studio.make("a word processor").status == "refused"
"""
SERVICE = """
from playproof import Studio
from playproof.serve.launch import serving
with serving({"port": 0}) as url:
    assert Studio(url).make("pong").status == "succeeded"
"""


@linux
@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
@pytest.mark.parametrize(
    "command",
    [[sys.executable, "-c", SERVICE], pytest.param([sys.executable, "-c", NOTEBOOK], marks=pytest.mark.slow)],
    ids=["service", "notebook"],
)
def test_every_socket_is_on_loopback(command, tmp_path):
    log = tmp_path / "strace.log"
    trace = ["strace", "-f", "--seccomp-bpf", "-qq", "-s0", "-e", "trace=bind,connect,listen,sendto", "-o", log]
    done = subprocess.run(
        [*trace, *command],
        env=os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": cache_home()},
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    calls = re.findall(
        r'(bind|connect|sendto)\(.*?port=htons\((\d+)\).*?(?:inet_addr\(|AF_INET6, )"([^"]+)"', log.read_text()
    )
    addresses = {(call, ipaddress.ip_address(text.removeprefix("::ffff:")), port) for call, port, text in calls}
    assert sum(call == "bind" for call, _, _ in addresses) > 0
    assert sum(call == "connect" for call, _, _ in addresses) > 5
    assert [each for each in addresses if not each[1].is_loopback or each[2] == "53"] == []


def cache_home():
    return os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))


def marked(mark):
    """Live processes that inherited the mark, or that descend from one that did."""
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("TEST_MARK") == mark:
                found |= {process, *process.children(recursive=True)}
    return found


def alive(processes):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if runs(process)]


@linux
@pytest.mark.parametrize(
    ("moment", "sent"),
    [
        ("starting", signal.SIGINT),
        ("running", signal.SIGINT),
        pytest.param("running", signal.SIGTERM, marks=pytest.mark.slow),
    ],
)
def test_an_interrupt_leaves_no_process(moment, sent, scripted, cli, tmp_path):
    server, mark = scripted(design=[Raw(delay=60)]), uuid.uuid4().hex
    environment = {"TEST_MARK": mark, "PLAYPROOF_HOME": str(tmp_path / "home")}
    command = [PLAYPROOF, "make", BRIEF, "--model", "cheap", "--base-url", server.url]
    process = subprocess.Popen(
        command,
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    )
    try:
        deadline = time.monotonic() + 60
        while not (server.asked("design") if moment == "running" else len(marked(mark)) > 2):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        family = marked(mark)
        assert moment == "starting" or any(
            "chrom" in each.name() or "headless" in each.name() for each in alive(family)
        )
        os.killpg(process.pid, sent) if sent == signal.SIGINT else process.send_signal(sent)  # Ctrl-C goes to the group
        process.wait(20)
        deadline = time.monotonic() + 1
        while alive(family | marked(mark)) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert alive(family | marked(mark)) == []
    finally:
        for left in alive(marked(mark)):
            left.kill()
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    if moment == "running":
        assert json.loads(cli("sql", "SELECT status FROM runs", "--json", **environment).stdout) == [
            {"status": "cancelled"}
        ]


ORDINARY_USER = """
import asyncio, json, os, sys
sys.path.insert(0, sys.argv[1])
import psutil
from playproof.runtime.inspector import Inspector, check_once
from playproof.runtime.recipe import example

source = example().source
built, _ = check_once(source, None)  # loads all that lives in root's own folders
if os.geteuid() == 0:
    os.setgroups([]); os.setgid(65534); os.setuid(65534)
    os.environ["HOME"] = os.environ["TMPDIR"] = sys.argv[1]

async def main():
    async with Inspector() as inspector:
        proof = await inspector.check(source, built)
        await asyncio.sleep(1)
        family = {child: " ".join(child.cmdline()) for child in psutil.Process().children(recursive=True)}
        renderers = [open(f"/proc/{p.pid}/status").read() for p, line in family.items() if "--type=renderer" in line]
        print(json.dumps([os.geteuid(), proof.verdict.passed, list(family.values()), renderers]))

asyncio.run(main())
"""


@linux
def test_the_gates_run_sandboxed_for_an_ordinary_user():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        shutil.copytree(Path(playwright.__file__).parent, Path(folder, "playwright"))  # where that user can run it
        done = subprocess.run(
            [sys.executable, "-c", ORDINARY_USER, folder], cwd=folder, capture_output=True, text=True, timeout=120
        )
    assert done.returncode == 0, done.stderr
    user, passed, commands, renderers = json.loads(done.stdout)
    assert user != 0
    assert passed
    assert not any("--no-sandbox" in command for command in commands)
    assert renderers
    assert all("Seccomp:\t2" in status for status in renderers)
