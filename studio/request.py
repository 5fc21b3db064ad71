"""From a brief and the settings to the request that a run stores."""

import secrets
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

from playproof.contracts.errors import BadInput
from playproof.contracts.run import RoleName, RunRequest
from playproof.studio.models.model import REPLAY
from playproof.studio.models.replay import load_tape
from playproof.studio.settings import Settings
from playproof.studio.store import Store

_NOT_REPLAYED = {"model", "strong_model", "role_models", "strong_role_models", "image_model", "out"}


def _recorded(brief: str, settings: Settings) -> dict[str, Any]:
    """A replay takes the seed, the ladder and the pictures of the run that it repeats."""
    with closing(Store(settings.home)) as store:
        recorded = load_tape(settings.model.removeprefix(REPLAY), store).request
    if recorded and recorded.brief != brief:
        raise BadInput("other_brief", f'That recording answers another brief: "{recorded.brief[:300]}".')
    return recorded.model_dump(by_alias=False, exclude=_NOT_REPLAYED) if recorded else {}


def new_request(brief: str, settings: Settings, out: Path | None, given: dict[str, Any]) -> RunRequest:
    fields = settings.model_dump(include=set(RunRequest.model_fields))
    request = RunRequest(brief=brief, seed=secrets.randbelow(2**31), out=out and str(out), **fields)
    request.redraft = all(
        request.model_for("stage1", role) == request.model_for("stage2", role) for role in get_args(RoleName)
    )
    recorded = _recorded(brief, settings) if settings.model.startswith(REPLAY) else {}
    return RunRequest.model_validate(request.model_dump(by_alias=False) | recorded | given)
