"""`playproof serve`: the application on a private Ray, or on the user's cluster."""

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


def _claim_cluster() -> None:
    """Serve has one address for a whole cluster, which is set as it starts."""
    import ray
    from ray import serve

    here = ray.get_runtime_context().get_node_id()
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    if not any(node["NodeID"] == here and "node:__internal_head__" in node["Resources"] for node in nodes):
        raise BadInput("not_the_head", "The service and its home live on the cluster's head node, so start it there.")
    if running := serve.status().applications:
        cure = "stop that with `serve shutdown`, or add Playproof to its config file"
        raise BadInput("serve_in_use", f"The cluster is already serving {', '.join(running)}: {cure}.")
    serve.shutdown()  # type: ignore[no-untyped-call]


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
    EMBEDDED.acquire(settings.ray_address)
    try:
        from ray import serve

        from playproof.serve.app import application, pinned_by

        logging.getLogger("ray.serve").setLevel(logging.ERROR)
        if settings.ray_address:
            _claim_cluster()
        quiet = {"log_level": logging.ERROR, "enable_access_log": False}
        serve.start(proxy_location="HeadOnly", http_options={"host": settings.host, "port": port}, logging_config=quiet)
        handle = serve.run(application({}, (settings, pinned_by(given))), name="playproof", logging_config=quiet)
        try:
            yield f"http://{f'[{settings.host}]' if ':' in settings.host else settings.host}:{port}"
        finally:
            with suppress(Exception):  # a browser that is asked to close removes its own profile
                handle.close.remote().result(timeout_s=5)
            if settings.ray_address:  # a cluster would keep it running
                serve.shutdown()  # type: ignore[no-untyped-call]
    finally:
        EMBEDDED.release()
