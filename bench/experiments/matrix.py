"""From an order to its variants, and to the manifest that names the experiment."""

import ipaddress
import re
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any, get_args
from urllib.parse import urlsplit

from playproof.contracts.archetypes import ARCHETYPES
from playproof.contracts.base import digest
from playproof.contracts.batch import MAX_TRIALS, MAX_VARIANTS, BatchOrder, Brief, Manifest
from playproof.contracts.errors import BadInput
from playproof.contracts.profile import TickModel
from playproof.contracts.run import COMPOSER
from playproof.runtime.suggest import no_such
from playproof.studio import pins, prompts
from playproof.studio.batches import Arm, Plan
from playproof.studio.cookbook import Cookbook
from playproof.studio.models.model import FOLDER, REPLAY, Endpoint
from playproof.studio.request import new_state
from playproof.studio.roles.classify import as_in_tables
from playproof.studio.settings import Settings, is_loopback
from playproof.studio.store import Store

KEY_VARIABLE = "api_key_env"
_MAY_VARY = (*pins.AFFECT_RESULTS, "prompts", "skills", KEY_VARIABLE)
# These would let a client of the service read its files, or send its keys elsewhere.
_ONLY_LOCAL = ("base_url", "image_base_url", "models", "skills", KEY_VARIABLE)
Changes = dict[str, Any]


def _spelled(changes: Changes) -> Changes:
    """As in config.toml, whether it came as repairMode, repair-mode or repair_mode."""
    spelled = {re.sub(r"-|(?<=[a-z])(?=[A-Z])", "_", name).lower(): value for name, value in changes.items()}
    if (unknown := next((name for name in spelled if name not in _MAY_VARY), None)) is not None:
        raise BadInput("bad_variant", no_such("setting that a variant can change called", unknown, _MAY_VARY))
    return spelled


def variants_of(order: BatchOrder) -> dict[str, Changes]:
    axes = _spelled(order.vary)
    if (count := max(1, len(order.variants)) * prod(map(len, axes.values()))) > MAX_VARIANTS:
        raise BadInput("bad_variant", f"That makes {count:,} variants, and the limit is {MAX_VARIANTS}.")
    found = {}
    for (name, changes), values in product((order.variants or {"": {}}).items(), product(*axes.values())):
        chosen = dict(zip(axes, values, strict=True))
        full = " ".join([name, *(f"{key}={'none' if value is None else value}" for key, value in chosen.items())])
        found[full.strip()] = _spelled(changes) | chosen
    if len(found) < count:
        raise BadInput("bad_variant", "Two variants have the same name or value: give each once.")
    return found


def require_harmless(order: BatchOrder, settings: Settings) -> None:
    """For an order that came over HTTP."""
    for name, changes in variants_of(order).items():
        if own := next((each for each in _ONLY_LOCAL if each in changes), None):
            cure = "name one of the service's `models`, each of which may have an endpoint of its own"
            raise BadInput("bad_variant", f'Over HTTP a variant cannot set "{own}". For another endpoint, {cure}.')
        if changes.get("prompts", prompts.versions()[0]) not in prompts.versions():
            raise BadInput("bad_variant", no_such("version of the prompts", changes["prompts"], prompts.versions()))
        varied = _varied(name, changes, settings)
        if any(each.startswith(FOLDER) for each in {*varied.model_names()} - {*settings.model_names()}):
            raise BadInput(
                "bad_variant", "A model that reads or writes files can be set only where the service starts."
            )
        if varied.max_cost > settings.max_cost:
            raise BadInput("over_budget", f"This service lets a run spend ${settings.max_cost:g} at most.")


def _varied(name: str, changes: Changes, settings: Settings) -> Settings:
    variable = changes.get(KEY_VARIABLE)
    try:
        own = {key: value for key, value in changes.items() if key != KEY_VARIABLE}
        varied = settings.varied(own, None if variable is None else str(variable))
    except BadInput as error:
        raise BadInput(error.code, f'Variant "{name}": {error}') from None
    if any(model.startswith(REPLAY) for model in varied.model_names()):
        raise BadInput("bad_variant", "A recording answers one brief, so a batch cannot use replay.")
    return varied


def _is_near(endpoint: Endpoint) -> bool:
    host = urlsplit(endpoint.base_url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_private
    return is_loopback(host)


def _is_paid(settings: Settings) -> bool:
    """A model with no known price is taken to be free only on this machine or at a private address."""
    from playproof.studio.models.prices import Tariff

    endpoint, is_paid = settings.endpoint(), False
    if settings.image_model and not _is_near(endpoint.images or endpoint):
        raise BadInput("price_unknown", "No price is known for pictures, so a budget cannot hold: unset image_model.")
    for model in (name for name in settings.model_names() if name != COMPOSER and not name.startswith(FOLDER)):
        if (cost := Tariff(model, endpoint.of(model)).cost(1000, 0, 1000)) is None and not _is_near(endpoint.of(model)):
            cure = f'in config.toml, set models."{model}".price to its input and output USD a million tokens, or to 0'
            raise BadInput("price_unknown", f'"{model}" has no known price, so no budget can hold a batch: {cure}.')
        is_paid |= bool(cost)
    return is_paid


def _labelled(briefs: list[Brief], archetypes: list[str]) -> None:
    """Spells each label as the tables do. One that is in no table would count as a wrong answer every time."""
    for field, known in (("archetype", archetypes), ("tick_model", list(get_args(TickModel)))):
        for row, brief in enumerate(briefs, 1):
            if label := getattr(brief, field):
                words = [str(as_in_tables(word)) for word in re.split(r"[|,;/]", label) if word.strip()]
                if wrong := next((word for word in words if word not in known), None):
                    raise BadInput("bad_label", f"Brief {row}: {no_such(field.replace('_', ' '), wrong, known)}")
                setattr(brief, field, "|".join(words) or None)


def planned(
    order: BatchOrder, briefs: list[Brief], settings: Settings, store: Store
) -> tuple[Manifest, Plan, float | None]:
    """With the batch's budget."""
    variants, pinned, arms, is_paid, archetypes = variants_of(order), {}, {}, False, dict.fromkeys(ARCHETYPES)
    if (total := len(briefs) * len(variants) * order.repeats) > MAX_TRIALS:
        raise BadInput("batch_too_large", f"That makes {total:,} runs, and the limit for a batch is {MAX_TRIALS:,}.")
    for given, changes in variants.items():
        varied = _varied(given, changes, settings)
        name, request = given or varied.model, new_state("make", "", varied, store).request
        is_paid |= _is_paid(varied)
        archetypes |= dict.fromkeys(each.name for each in Cookbook(varied.skills_folder).recipes())
        pinned[name] = pins.settings_of(varied, request.wording)
        request.pinned_skills = pinned[name]["skills"]
        arms[name] = Arm(request=request, api_key_env=changes.get(KEY_VARIABLE))
    if is_paid and not (order.max_cost or order.pilot):
        cure = "give it a budget with --max-cost USD (in Python, max_cost). --pilot 10 projects the cost first"
        raise BadInput("needs_max_cost", f"A batch of {total:,} runs on a paid model could cost much: {cure}.")
    _labelled(briefs, list(archetypes))
    manifest = Manifest(
        name=order.name,
        seed=order.seed,
        briefs=len(briefs),
        briefs_hash=digest([each.brief_json() for each in briefs]),
        variants=pinned,
        code=pins.code(),
    )
    return manifest, Plan(arms=arms), order.max_cost or (settings.max_cost if is_paid else None)
