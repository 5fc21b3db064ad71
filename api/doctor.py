"""Checking, and installing, what Playproof needs beside Python."""

import asyncio
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from playproof.contracts.errors import Blocked, PlayproofError
from playproof.contracts.run import COMPOSER
from playproof.runtime import browser, toolchain
from playproof.runtime.inspector import Inspector
from playproof.studio.models.model import FOLDER, REPLAY
from playproof.studio.models.replay import load_tape
from playproof.studio.settings import Settings
from playproof.studio.store import Store


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def _node(settings: Settings) -> str:
    if not (node := shutil.which("node")) or not shutil.which("npm"):
        raise Blocked("no_node", "Node.js and npm were not found: install Node.js 20 or later.")
    return subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout.strip()


def _engine(settings: Settings) -> str:
    if not toolchain.location().exists():
        raise Blocked("no_engine", "The game engine is not installed: run `playproof setup`.")
    return f"esbuild {toolchain.esbuild('--version').stdout.strip()} in {toolchain.location()}"


def _browser(settings: Settings) -> str:
    async def version() -> str:
        async with Inspector(settings.browser) as inspector:
            return await inspector.warm()

    return f"Chromium {asyncio.run(version())}, sandbox {'off, as it must be for root' if browser.is_root() else 'on'}"


def _home(settings: Settings) -> str:
    Store(settings.home).close()
    return str(settings.home)


def _model(name: str, settings: Settings) -> str:
    if name == COMPOSER:
        return "none is set, so the composer is used; set PLAYPROOF_MODEL for any game"
    if name.startswith(REPLAY):
        return f"{name}, with {len(load_tape(name.removeprefix(REPLAY), Store(settings.home)).replies)} replies"
    if name.startswith(FOLDER):
        return name
    from playproof.studio.models.trial_call import tried

    return asyncio.run(tried(name, settings.endpoint().of(name)))


_Check = Callable[[Settings], str]
_CHECKS: dict[str, _Check] = {
    "node": _node,
    "engine": _engine,
    "browser": _browser,
    "home": _home,
}


def examine(settings: Settings) -> list[Check]:
    checks = []
    models: list[tuple[str, _Check]] = [("model", partial(_model, name)) for name in settings.model_names()]
    for name, check in [*_CHECKS.items(), *models]:
        try:
            checks.append(Check(name, True, check(settings)))
        except PlayproofError as error:
            checks.append(Check(name, False, error.message))
    return checks


def set_up(settings: Settings) -> str:
    toolchain.packages()
    try:
        return _browser(settings)
    except Blocked as blocked:
        if settings.browser or blocked.code == "no_sandbox":
            raise
    browser.install()
    return _browser(settings)
