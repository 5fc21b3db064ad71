"""Holds a warm browser and runs the nine gates on a game."""

import asyncio
import time
from contextlib import suppress
from typing import Self

from playwright.async_api import Browser, Playwright, async_playwright
from playwright.async_api import Error as PlaywrightError

from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.errors import Blocked
from playproof.contracts.source import Source
from playproof.contracts.verdict import GateResult, Proof, Verdict
from playproof.runtime.browser import launch
from playproof.runtime.build import build as build_source
from playproof.runtime.gates import RUN_ORDER, a_boot, b_stable, f_wiring
from playproof.runtime.playtest import Playtest
from playproof.runtime.tab import Stalled, Tab

CHECKS_PER_BROWSER = 200
_TRIES = 3


async def _play(play: Playtest) -> Proof:
    began = time.perf_counter()
    results: dict[str, GateResult] = {}
    proof = None
    for gate in RUN_ORDER:
        started = time.perf_counter()
        try:
            results[gate.NAME] = GateResult.of(await gate.check(play), time.perf_counter() - started)
            if not results[a_boot.NAME].passed:
                break
            if gate is not a_boot:
                proof = await play.proof()
        except Stalled as stall:
            blamed = a_boot if gate is a_boot else b_stable
            results[blamed.NAME] = GateResult.of([play.at_stack(str(stall), stall.stack)])
            break
    # A broken reference is often why a game did not run, and finding one needs no browser.
    if f_wiring.NAME not in results and (unresolved := f_wiring.unresolved(play.source)):
        results[f_wiring.NAME] = GateResult.of(unresolved)
    verdict = Verdict.of(results)
    verdict.seconds, verdict.source_hash = round(time.perf_counter() - began, 3), play.source.hash
    proven = proof if proof and proof["reached"] else None
    if proven:
        verdict.played_seconds, verdict.win_state_hash = round(proven["seconds"], 2), proven["hash"]
    recording = proven["recording"] if proven else None
    return Proof(verdict=verdict, recording=recording, screenshots=play.screenshots, unproven_seeds=play.unproven_seeds)


class Inspector:
    """Checks one game at a time."""

    def __init__(self, executable: str | None = None) -> None:
        self._executable = executable
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._next_tab: asyncio.Task[Tab] | None = None
        self._checks = 0
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def warm(self) -> str:
        """Starts the browser if need be, and returns its version."""
        async with self._turn:
            return (await self._ready()).version

    async def check(self, source: Source, build: BuildResult) -> Proof:
        async with self._turn:
            for _ in range(_TRIES):
                await self._ready()
                assert self._next_tab
                opening, self._next_tab, tab = self._next_tab, None, None
                self._checks += 1
                try:
                    tab = await opening
                    proof = await _play(Playtest(source, build, tab))
                except PlaywrightError as error:  # the browser died, which says nothing about the game
                    cause, self._checks = error.message.splitlines()[0], CHECKS_PER_BROWSER
                    continue
                finally:
                    if tab:
                        await tab.close()
                await self._ready()
                return proof
        raise Blocked("browser_failed", f"Chromium died {_TRIES} times in a row ({cause}): run `playproof doctor`.")

    async def close(self) -> None:
        await self._retire()
        if self._playwright:
            await self._playwright.stop()
            self._playwright = None

    async def _ready(self) -> Browser:
        """A live browser, with the next check's tab on its way."""
        if self._checks >= CHECKS_PER_BROWSER or not (self._browser and self._browser.is_connected()):
            await self._retire()
        self._playwright = self._playwright or await async_playwright().start()
        self._browser = self._browser or await launch(self._playwright, self._executable)
        self._next_tab = self._next_tab or asyncio.create_task(Tab.open(self._browser))
        return self._browser

    async def _retire(self) -> None:
        if self._next_tab:
            self._next_tab.cancel()
            await asyncio.gather(self._next_tab, return_exceptions=True)
        if self._browser:
            with suppress(PlaywrightError):
                await self._browser.close()
        self._browser, self._next_tab, self._checks = None, None, 0


def check_once(source: Source, executable: str | None) -> tuple[BuildResult, Proof]:
    """Builds and checks one game in this process, which is quicker than starting a pool for it."""

    async def check() -> Proof:
        async with Inspector(executable) as inspector:
            return await inspector.check(source, built)

    built = build_source(BuildRequest(source=source))
    return built, asyncio.run(check())
