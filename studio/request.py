"""From an order and the settings to the state that a run starts in."""

import re
import secrets
from pathlib import Path
from typing import Any, get_args

from playproof.contracts.designer import Talk
from playproof.contracts.errors import BadInput
from playproof.contracts.orders import Create, DraftOrder, Extend, Generate, Modify, Order, Say
from playproof.contracts.run import COMPOSER, Change, Draft, RoleName, RunKind, RunRequest, RunState, checked_brief
from playproof.contracts.source import Source
from playproof.runtime.references import design_findings
from playproof.studio import prompts
from playproof.studio.batches import new_ids
from playproof.studio.changes import as_change, described
from playproof.studio.designer.designs import talk_id
from playproof.studio.designer.workspace import object_id, project_name
from playproof.studio.models.model import REPLAY
from playproof.studio.models.replay import load_tape
from playproof.studio.settings import Settings
from playproof.studio.store import Store

NO_MODEL = (
    "The designer needs a model to talk with. Set PLAYPROOF_MODEL, PLAYPROOF_BASE_URL and PLAYPROOF_API_KEY, or use "
    "the web studio's settings. Without one you can still edit, simulate, export and build: see `playproof project`."
)
_BUILD_IT = re.compile(r"\s*build( it)?[\s.!]*", re.I)
_REPLAYED = {"seed", "difficulty", "assets", "redraft", "repair_mode", "tool_steps", "advisor"}
_REPLAYED |= {"escalate_after", "give_up_after"}


def _recorded(brief: str, recording: str, store: Store) -> dict[str, Any]:
    """A replay takes the seed, the ladder and the pictures of the run that it repeats."""
    recorded = load_tape(recording, store).request
    if recorded and recorded.brief != brief:
        raise BadInput("other_brief", f'That recording answers another brief: "{recorded.brief[:300]}".')
    return {name: getattr(recorded, name) for name in _REPLAYED} if recorded else {}


def new_state(kind: RunKind, brief: str, settings: Settings, store: Store, **given: Any) -> RunState:
    fields = settings.model_dump(include=set(RunRequest.model_fields))
    request = RunRequest(kind=kind, brief=brief, seed=secrets.randbelow(2**31), **fields)
    request.wording = prompts.load(settings.prompts)
    request.redraft = all(
        request.model_for("stage1", role) == request.model_for("stage2", role) for role in get_args(RoleName)
    )
    is_replay = settings.model.startswith(REPLAY)
    recorded = _recorded(brief, settings.model.removeprefix(REPLAY), store) if is_replay else {}
    request = request.model_copy(update=recorded | {name: value for name, value in given.items() if value is not None})
    return RunState.model_validate({**new_ids(), "request": request})


def _from_draft(order: Generate, settings: Settings, store: Store, given: dict[str, Any]) -> RunState:
    drafted = store.state(order.draft_id)
    if (drafted.request.kind, drafted.status) != ("draft", "succeeded") or not drafted.draft.design:
        raise BadInput("not_a_draft", f'"{order.draft_id}" is not a draft that has succeeded.')
    design = order.design or drafted.draft.design
    if findings := design_findings(design):
        raise BadInput("bad_design", f"The design cannot be built. {findings[0]}")
    kept = {name: getattr(drafted.request, name) for name in ("seed", "difficulty", "assets")}
    given = kept | {name: value for name, value in given.items() if value is not None}
    state = new_state("make", drafted.request.brief, settings, store, **given)
    if order.design and order.design != drafted.draft.design and state.is_composed:
        raise BadInput("needs_model", "The composer builds only its own design. To build a changed one, set a model.")
    state.node, state.profile, state.unmet = "fill", drafted.profile, list(design.unmet)
    state.draft, state.given_design = Draft(design=design), design
    return state


def _base(order: Modify | Extend, wanted: int | None, store: Store) -> tuple[str | None, int | None, Source]:
    if (order.game_id is None) == (order.source is None):
        raise BadInput("bad_request", "Give either a gameId or a source.")
    if order.source:
        found = store.library.find(order.source)
        if wanted and wanted != (found[1] if found else 1):
            raise BadInput(
                "bad_request", f"That folder is not version {wanted}: to start from one, name the game's id."
            )
        return (*found, order.source) if found else (None, None, order.source)
    assert order.game_id
    version = wanted or store.library.info(order.game_id).latest_version
    return order.game_id, version, store.library.source(order.game_id, version)


def _changing(order: Modify | Extend, settings: Settings, store: Store, given: dict[str, Any]) -> RunState:
    patch = order.patch if isinstance(order, Modify) else None
    if patch and order.base_version not in (None, patch.base_version):
        raise BadInput("bad_request", f"The patch is for version {patch.base_version}, and another base was given.")
    game_id, version, base = _base(order, patch.base_version if patch else order.base_version, store)
    change = as_change(order, base) if isinstance(order, Modify) else Change(request=checked_brief(order.request))
    change.base_version = version
    kind: RunKind = "modify" if isinstance(order, Modify) else "extend"
    state = new_state(kind, described(change, given["assets"] or {}), settings, store, change=change, **given)
    state.node, state.base, state.game_id = "modify", base, game_id or state.game_id
    return state


def _talking(order: Say, settings: Settings, store: Store, given: dict[str, Any]) -> RunState:
    project, has_no_model = project_name(order.project), settings.model == COMPOSER
    if sum(map(bool, (order.build, order.paint, order.message or order.accept))) > 1:
        raise BadInput("bad_request", "A turn is one of these: a message, a build or a painting.")
    talk = Talk(project=project, plan=order.plan, accept=order.accept, window=settings.context_tokens)
    if order.build or (has_no_model and _BUILD_IT.fullmatch(order.message)):
        talk.action, text = "build", "Build it."
    elif order.paint:
        talk.action, talk.target = "paint", object_id(order.paint)
        text = f"Paint {talk.target}."
    elif has_no_model:
        raise BadInput("needs_model", NO_MODEL)
    else:
        if order.accept and not ((waiting := store.designs.log(project).pending()) and waiting[1].kind == "plan"):
            raise BadInput("no_plan", "No plan is waiting to be accepted.")
        text = checked_brief(order.message or "Accepted." * order.accept, "message")
    state = new_state("talk", text, settings, store, talk=talk, **given)
    state.node, state.game_id = "talk", talk_id(project)
    return state


def state_for(order: Order, settings: Settings, store: Store, out: Path | None) -> RunState:
    given = order.model_dump(by_alias=False, include={"seed", "difficulty", "max_cost", "metadata"})
    uploads = {name: store.upload(upload) for name, upload in getattr(order, "assets", {}).items()}
    given |= {"assets": uploads or None, "out": out and str(out)}
    if isinstance(order, Create | DraftOrder):
        kind: RunKind = "make" if isinstance(order, Create) else "draft"
        return new_state(kind, checked_brief(order.brief), settings, store, **given)
    if isinstance(order, Say):
        return _talking(order, settings, store, given)
    if isinstance(order, Generate):
        return _from_draft(order, settings, store, given)
    return _changing(order, settings, store, given)
