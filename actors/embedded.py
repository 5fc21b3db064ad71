"""Starting and stopping a private Ray that stays on loopback and calls nobody.

Ray's defaults do neither, and some of the switches are private. So Ray is pinned, every such switch is in this
file, and tests/test_processes.py watches the result under strace.
"""

import logging
import os
import secrets
import shutil
import site
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from playproof.actors import cluster
from playproof.contracts.errors import BadInput

_ON_ANY_RAY = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # that hook uploads the working directory, .env included
}
_ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on every system, this is the switch for "loopback only"
    "RAY_enable_metrics_collection": "0",
    "RAY_enable_worker_prestart": "0",
    "RAY_task_events_report_interval_ms": "0",
    "OPENBLAS_NUM_THREADS": "1",  # Ray loads numpy into every worker, and its idle threads spin
    "RAY_AUTH_MODE": "token",  # other users of this machine can reach loopback too
}
_SERVICE_SECRETS = ("PLAYPROOF_TOKEN", "PLAYPROOF_CALLBACK_SECRET")
_TOKEN = secrets.token_hex(32)
NODE: dict[str, Any] = {
    "include_dashboard": False,
    "num_gpus": 0,
    "resources": {"TPU": 0},  # looking for a TPU asks a metadata address
    "object_store_memory": 256 * 2**20,
}


@contextmanager
def _sharing_nothing(neutral: str) -> Iterator[None]:
    """Workers import from the driver's folders, where a user's own random.py or serve.py would shadow a module."""
    own = {"", str(Path.cwd()), os.path.dirname(os.path.realpath(sys.argv[0]))}  # noqa: PTH120
    own -= {*site.getsitepackages(), site.getusersitepackages()}  # where Jupyter's own script lives
    paths = [path for path in sys.path if path not in own]
    with patch.dict(os.environ, _ON_ANY_RAY), patch.object(sys, "path", paths), chdir(neutral):
        # In a notebook, importing Ray asks for widgets that Playproof never shows.
        logging.getLogger("ray.widgets.util").setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", "IProgress not found")
        from ray._private import ray_constants

        ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV = False  # a notebook may have imported Ray already
        yield


@contextmanager
def private_ray(neutral: str) -> Iterator[None]:
    """Everything here is undone once Ray's processes have started, and they keep what they inherited."""
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, {"RAY_AUTH_TOKEN": _TOKEN, **_ENVIRONMENT}))
        stack.enter_context(_sharing_nothing(neutral))
        # A key travels with its run, and no browser inherits it.
        for name in ("PLAYPROOF_API_KEY", "PLAYPROOF_IMAGE_API_KEY", "OPENAI_API_KEY", *_SERVICE_SECRETS):
            os.environ.pop(name, None)
        import ray
        from ray._private import node, ray_constants, utils

        # A notebook may have imported Ray before the variables were set.
        ray_constants.ENABLE_RAY_CLUSTER = False
        ray._raylet.Config.initialize("")  # type: ignore[attr-defined]
        # The API server probes cloud metadata addresses even with no dashboard. The two monitors only cost time.
        for starter in ("start_api_server", "start_monitor", "start_log_monitor"):
            stack.enter_context(patch.object(node.Node, starter))
        # Believing this, Ray starts its minimal agent, which opens no ports and loads no dashboard.
        stack.enter_context(patch.object(utils, "get_dashboard_dependency_error", return_value=ImportError()))
        yield


class EmbeddedRay:
    """Shared by every Studio in a process. A Ray that the user started is used as it is, and left running."""

    def __init__(self) -> None:
        self._users = 0
        self._lock = threading.RLock()
        self._folder: str | None = None
        self._address: str | None = None
        self._started: set[psutil.Process] = set()
        self._stopped = threading.Event()

    def acquire(self, address: str | None = None) -> None:
        """With an address, it joins that cluster instead."""
        with self._lock:
            if self._folder and address != self._address:
                raise BadInput("bad_setting", "One process can use one Ray: close the Studio with another ray_address.")
            if address:
                cluster.require_reachable(address)
            self._address = address
            self._users += 1
            if self._users > 1 or ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
                return
            # Ray's socket paths must be short, and macOS's own temporary folder is not.
            self._folder = tempfile.mkdtemp(prefix="playproof-", dir="/tmp" if os.name == "posix" else None)
            self._stopped = threading.Event()
            up: Future[None] = Future()
            threading.Thread(target=self._own, args=(self._folder, up, self._stopped), daemon=True).start()
            try:
                up.result()
            except BaseException:
                wait([up])  # after Ctrl-C, let it finish starting, so that all of it is stopped
                self.release()
                raise

    def _own(self, folder: str, up: Future[None], stopped: threading.Event) -> None:
        """Linux kills Ray's processes when the thread that started them ends, so this one outlives any caller."""
        before = set(psutil.Process().children())
        try:
            with (_sharing_nothing if self._address else private_ray)(folder):
                import ray

                own = {"address": self._address} if self._address else {"address": "local", "_temp_dir": folder, **NODE}
                try:
                    ray.init(**own, log_to_driver=False, logging_level=logging.ERROR)
                except Exception as error:
                    raise cluster.refusal(self._address, error) if self._address else error from None
                finally:
                    self._started = {each for each in set(psutil.Process().children()) - before if _is_rays(each)}
        except BaseException as error:
            up.set_exception(error)
        else:
            up.set_result(None)
        stopped.wait()

    def release(self) -> None:
        with self._lock:
            self._users -= 1
            if self._users or not self._folder:
                return
            # Browsers sit in their own process groups, so they are listed before their parents go.
            family = set(self._started)
            for process in self._started:
                with suppress(psutil.Error):
                    family.update(process.children(recursive=True))
            try:
                if "ray" in sys.modules:
                    sys.modules["ray"].shutdown()
            finally:
                for process in family:
                    with suppress(psutil.Error):
                        process.kill()
                psutil.wait_procs(self._started, timeout=5)
                self._stopped.set()
                shutil.rmtree(self._folder, ignore_errors=True)
                self._folder = None


def keep_replica_on_loopback() -> None:
    """Called as a Serve replica starts, which would otherwise open a gRPC port on every interface."""
    from ray._private import ray_constants
    from ray.serve._private import replica

    if not ray_constants.ENABLE_RAY_CLUSTER:
        bind: Any = replica.add_port_to_grpc_server  # type: ignore[attr-defined]
        patch.object(replica, "add_port_to_grpc_server", lambda server, _: bind(server, "127.0.0.1:0")).start()


def _is_rays(process: psutil.Process) -> bool:
    """Another thread of the user's may have started a process of its own meanwhile."""
    with suppress(psutil.Error):
        return f"{os.sep}ray{os.sep}" in " ".join(process.cmdline()[:3])
    return False


EMBEDDED = EmbeddedRay()
