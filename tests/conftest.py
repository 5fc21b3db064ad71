import asyncio
import os
import subprocess

import pytest
from hypothesis import settings
from scripted import Scripted
from served import PLAYPROOF, Served, Sink

from playproof import Studio
from playproof.contracts.build import BuildRequest
from playproof.runtime.build import build
from playproof.runtime.inspector import Inspector

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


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
    """Its runs have seed 1 unless a test gives another, so that they repeat."""
    with Studio() as shared, pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbelow", lambda _: 1)
        shared._office.company("a model")
        yield shared


@pytest.fixture(scope="session")
def sink():
    return Sink()


@pytest.fixture(scope="module")
def running_service(tmp_path_factory, sink):
    settings = {"callback_url": f"{sink.url}/done", "callback_secret": sink.SECRET, "otlp_endpoint": sink.url}
    settings |= {"max_running": "2", "max_queued": "2", "allowed_hosts": "games.example"}
    with Served(tmp_path_factory.mktemp("served"), embed_origins="https://blog.example", **settings) as served:
        yield served


@pytest.fixture
def service(running_service):
    """Each test finds it with no model."""
    yield running_service
    running_service.use(None)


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
