"""Joining a Ray cluster of the user's own. This process must be on one of its nodes, which then holds the home."""

import socket
from urllib.parse import urlsplit

from playproof.contracts.errors import BadInput, Blocked

_KNOCK_SECONDS = 5


def require_reachable(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    if address == "auto":
        return
    try:
        host, port = (place := urlsplit(f"//{address}")).hostname, place.port
    except ValueError:
        host = port = None
    if not host or not port or "/" in address:
        cure = "To use a cluster from elsewhere, run `playproof serve` on it"
        raise BadInput("bad_setting", f'ray_address is "auto" or the head\'s HOST:PORT, as seen from a node. {cure}.')
    try:
        socket.create_connection((host, port), _KNOCK_SECONDS).close()
    except OSError as error:
        raise Blocked("no_cluster", f"No Ray cluster answers at {address} ({error}): see `ray status`.") from None


def refusal(address: str, error: Exception) -> Blocked:
    cause = " ".join(str(error).split())[:300]
    return Blocked("no_cluster", f"Cannot join the Ray cluster at {address}. Run this on one of its nodes. ({cause})")
