"""Holds a warm browser and runs the nine gates on a game."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self, TypeVar

from playwright.async_api import Browser, Playwright, async_playwright
from playwright.async_api import Error as PlaywrightError

from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.errors import Blocked
from playproof.contracts.source import Source
from playproof.contracts.verdict import Curve, Difficulty, GateResult, Proof, Recording, Verdict
from playproof.runtime.browser import launch
from playproof.runtime.build import build as build_source
from playproof.runtime.gates import RUN_ORDER, a_boot, b_stable, f_wiring, g_outcome
from playproof.runtime.playtest import Playtest
from playproof.runtime.tab import Stalled, Tab

CHECKS_PER_BROWSER = 200
_TRIES = 3
Result = TypeVar("Result")


async def _judged(play: Playtest) -> dict[str, GateResult]:
    results: dict[str, GateResult] = {}
    searching = 0.0
    for gate in RUN_ORDER:
        started = time.perf_counter() - searching * (gate is g_outcome)
        try:
            results[gate.NAME] = GateResult.of(await gate.check(play), time.perf_counter() - started)
            if gate is a_boot:
                if not results[gate.NAME].passed:
                    break
                started = time.perf_counter()  # most gates need the proof, but finding it is G_outcome's work
                await play.proof()
                searching = time.perf_counter() - started
        except Stalled as stall:
            blamed = b_stable if results else a_boot
            results[blamed.NAME] = GateResult.of([play.at_stack(str(stall), stall.stack)])
            break
    # A broken reference is often why a game did not run, and finding one needs no browser.
    if f_wiring.NAME not in results and (unresolved := f_wiring.unresolved(play.source)):
        results[f_wiring.NAME] = GateResult.of(unresolved)
    return results


async def _difficulty(play: Playtest) -> Difficulty | None:
    try:
        ease = await play.tab.ask("ease")
    except Stalled:  # an estimate is no gate
        return None
    return None if ease is None else Difficulty.of(ease)


async def _proved(play: Playtest, estimate: bool) -> Proof:
    began = time.perf_counter()
    verdict = Verdict.of(await _judged(play))
    verdict.seconds, verdict.source_hash = round(time.perf_counter() - began, 3), play.source.hash
    proof = Proof(verdict=verdict, screenshots=play.screenshots, film=play.film, unproven_seeds=play.unproven_seeds)
    proof.texts = play.texts
    if verdict.gates[g_outcome.NAME].skipped:
        return proof
    best, bots = await play.proof(), await play.facts("unskilled")
    runs = {"proof": [best], "random": bots["random"], "idle": [bots["idle"]]}
    proof.curves = [Curve.model_validate({"bot": bot, "points": run["curve"]}) for bot in runs for run in runs[bot]]
    if best["reached"]:
        verdict.played_seconds, verdict.win_state_hash = round(best["seconds"], 2), best["hash"]
        proof.recording = best["recording"] and Recording.model_validate(best["recording"])
    verdict.difficulty = await _difficulty(play) if estimate and verdict.passed else None
    return proof


async def _estimated(play: Playtest) -> Difficulty | None:
    try:
        return None if (await play.boot())["error"] else await _difficulty(play)
    except Stalled:
        return None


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

    async def check(self, source: Source, build: BuildResult, estimate: bool = False) -> Proof:
        """With `estimate`, a game that passes also gets its difficulty, which takes about as long again."""
        return await self.in_tab(lambda tab: _proved(Playtest(source, build, tab), estimate))

    async def prove(self, source: Source) -> Proof:
        return await self.check(source, await asyncio.to_thread(build_source, BuildRequest(source=source)))

    async def estimate(self, source: Source) -> Difficulty | None:
        build = await asyncio.to_thread(build_source, BuildRequest(source=source))
        return await self.in_tab(lambda tab: _estimated(Playtest(source, build, tab)))

    async def in_tab(self, work: Callable[[Tab], Awaitable[Result]]) -> Result:
        """Does some work in a fresh tab, and again in a new browser if this one dies."""
        async with self._turn:
            for attempt in range(_TRIES):
                await self._ready()
                assert self._next_tab
                opening, self._next_tab, tab = self._next_tab, None, None
                self._checks += 1
                try:
                    tab = await opening
                    tab.is_retry = attempt > 0
                    result = await work(tab)
                except PlaywrightError as error:  # the browser died, which says nothing about the game
                    cause, self._checks = error.message.splitlines()[0], CHECKS_PER_BROWSER
                    continue
                finally:
                    if tab:
                        await tab.close()
                await self._ready()
                return result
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


def check_once(source: Source, executable: str | None, estimate: bool = True) -> tuple[BuildResult, Proof]:
    """Builds and checks one game in this process, which is quicker than starting a pool for it."""

    async def check() -> Proof:
        async with Inspector(executable) as inspector:
            return await inspector.check(source, built, estimate)

    built = build_source(BuildRequest(source=source))
    return built, asyncio.run(check())
