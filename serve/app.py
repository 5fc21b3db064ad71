"""The Ray Serve application. A Serve config file names `playproof.serve.app:build`, with settings as its `args`."""

import os
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from ray import serve

from playproof.actors.embedded import keep_replica_on_loopback
from playproof.serve import admin, batches, designer, games, runs
from playproof.serve.errors import Problem, answer_errors
from playproof.serve.guard import Guard
from playproof.serve.page import page_routes
from playproof.serve.service import Service
from playproof.studio.settings import Settings

_CHOICE = ("model", "strong_model", "base_url", "api_key", "provider")
_MOST_REQUESTS = 10_000  # an event stream holds one for as long as it is open


def pinned_by(given: dict[str, Any]) -> list[str]:
    variables = (f"PLAYPROOF_{name.upper()}" for name in _CHOICE)
    return [*(f"the option {name}" for name in _CHOICE if given.get(name)), *filter(os.environ.get, variables)]


def api(service: Service) -> FastAPI:
    app = FastAPI(
        title="Playproof",
        version=version("playproof"),
        docs_url=None,  # those pages load scripts from elsewhere
        redoc_url=None,
        lifespan=lambda _: service.running(),
        responses={"4XX": {"model": Problem}},
        separate_input_output_schemas=False,
    )
    app.state.service = service
    for router in (runs.router, games.router, batches.router, designer.router, admin.router, page_routes()):
        app.include_router(router)
    answer_errors(app)
    app.add_middleware(Guard, service=service)
    return app


@serve.ingress()
class Api:
    def __init__(self, given: dict[str, Any], loaded: tuple[Settings, list[str]] | None) -> None:
        keep_replica_on_loopback()
        settings, pinned = loaded or (Settings.load(given), pinned_by(given))
        if loaded and not pinned:  # this may be a restart, since the settings screen was used
            settings = settings.as_saved()
        self._service = Service(settings, pinned)

    def close(self) -> None:
        self._service.office.close()

    def __serve_build_asgi_app__(self) -> FastAPI:
        return api(self._service)


def build(args: dict[str, Any]) -> serve.Application:
    return application(args, None)


def application(given: dict[str, Any], loaded: tuple[Settings, list[str]] | None) -> serve.Application:
    """One replica, on the head node, which is where the home is. The work is done by its actors."""
    deployment: Any = serve.deployment(
        name="api",
        max_ongoing_requests=_MOST_REQUESTS,
        graceful_shutdown_timeout_s=5,
        ray_actor_options={"num_cpus": 0, "resources": {"node:__internal_head__": 0.001}},
        logging_config={"enable_access_log": False},
    )(Api)
    bound: serve.Application = deployment.bind(given, loaded)
    return bound
