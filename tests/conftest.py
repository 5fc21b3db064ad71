import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from scripted import Scripted

from playproof import Studio
from playproof.contracts.build import BuildRequest
from playproof.runtime.build import build
from playproof.runtime.inspector import Inspector

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

PLAYPROOF = str(Path(sys.executable).with_name("playproof"))


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """No test sees the developer's own settings, keys or games."""
    path = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("PLAYPROOF_", "OPENAI_")) and name != "PLAYPROOF_BROWSER":
                patch.delenv(name)
        patch.setenv("PLAYPROOF_HOME", str(path))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield path


@pytest.fixture(scope="session")
def studio(home):
    with Studio() as shared:
        yield shared


@pytest.fixture
def scripted():
    servers = []

    def start(**replies):
        servers.append(Scripted(**replies))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture(scope="session")
def prove():
    """Builds a source and runs the gates on it, in one warm browser."""
    inspector = Inspector(os.environ.get("PLAYPROOF_BROWSER"))
    loop = asyncio.new_event_loop()
    yield lambda source, built=None: loop.run_until_complete(
        inspector.check(source, built or build(BuildRequest(source=source)))
    )
    loop.run_until_complete(inspector.close())
    loop.close()


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, **environment):
        command = [PLAYPROOF, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True, timeout=120
        )

    return run
