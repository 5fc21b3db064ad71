"""`playproof serve`: the application on a private Ray."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from playproof.actors.embedded import EMBEDDED
from playproof.contracts.errors import BadInput, Blocked
from playproof.runtime import toolchain
from playproof.studio.settings import Settings, is_loopback
from playproof.studio.store import Store

_SHORTEST_TOKEN = 16


def _free_port(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise Blocked(
            "port_unusable", f"Cannot listen on {host}, port {port} ({error.strerror}): choose another."
        ) from None


@contextmanager
def serving(given: dict[str, Any]) -> Iterator[str]:
    """Gives the service's URL once it answers. Runs that are cut off at the end go on at the next start."""
    settings = Settings.load(given)
    token = settings.token.get_secret_value() if settings.token else ""
    if not is_loopback(settings.host) and len(token) < _SHORTEST_TOKEN:
        cure = f"set PLAYPROOF_TOKEN to {_SHORTEST_TOKEN} or more random characters"
        raise BadInput("needs_token", f"Other machines could reach {settings.host} and spend your money: {cure}.")
    port = _free_port(settings.host, settings.port)
    Store(settings.home).close()
    toolchain.packages()
    EMBEDDED.acquire()
    try:
        from ray import serve

        from playproof.serve.app import application, pinned_by

        quiet = {"log_level": logging.ERROR, "enable_access_log": False}
        logging.getLogger("ray.serve").setLevel(logging.ERROR)
        serve.start(proxy_location="HeadOnly", http_options={"host": settings.host, "port": port}, logging_config=quiet)
        handle = serve.run(application({}, (settings, pinned_by(given))), name="playproof", logging_config=quiet)
        try:
            yield f"http://{f'[{settings.host}]' if ':' in settings.host else settings.host}:{port}"
        finally:
            with suppress(Exception):  # a browser that is asked to close removes its own profile
                handle.close.remote().result(timeout_s=5)
    finally:
        EMBEDDED.release()
