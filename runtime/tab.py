"""One fresh browser context with no network, in which the probe is asked questions under a watchdog."""

import asyncio
import base64
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import psutil
from playwright.async_api import Browser, CDPSession, Page, Route
from playwright.async_api import Error as PlaywrightError

from playproof.runtime.build import probe_script

URL = "https://game.invalid/"
HANG_SECONDS = 5
MAX_RENDERER_BYTES = 900 * 2**20
_OUT_OF_MEMORY = "The game's memory grows without bound."
LONGEST_QUESTION_SECONDS = 180


@dataclass(frozen=True)
class Device:
    name: str
    width: int
    height: int
    touch: bool


DESKTOP = Device("desktop", 1280, 720, touch=False)
PHONE = Device("phone", 390, 780, touch=True)
FILM = Device("film", 640, 420, touch=False)  # enough for the filmstrip's small stills, and quicker to draw


class Stalled(Exception):
    """The game stopped the page. `stack` is in the form of a JavaScript stack trace."""

    def __init__(self, message: str, stack: str = "") -> None:
        super().__init__(message)
        self.stack = stack


class Tab:
    def __init__(self, page: Page, cdp: CDPSession, system: CDPSession) -> None:
        self.page, self.cdp, self._system = page, cdp, system
        self.requests: list[str] = []
        self.is_retry = False
        """Something else may kill a page once. Only if it dies again is that the game's doing."""
        self._html = ""
        self._heard = 0.0
        self._crashed = False
        page.on("console", lambda message: self._hear() if message.text == "heartbeat" else None)
        page.on("crash", lambda _: setattr(self, "_crashed", True))

    @classmethod
    async def open(cls, browser: Browser) -> Self:
        context = await browser.new_context(no_viewport=True, offline=True, service_workers="block")
        page = await context.new_page()
        tab = cls(page, await context.new_cdp_session(page), await browser.new_browser_cdp_session())
        await asyncio.gather(
            context.route("**/*", tab._route),
            page.add_init_script(await asyncio.to_thread(probe_script)),
            tab.cdp.send("Debugger.enable"),  # it cannot be turned on once a loop has the page
            tab.use(DESKTOP),
        )
        return tab

    async def close(self) -> None:
        with suppress(PlaywrightError):
            await asyncio.gather(self.page.context.close(), self._system.detach())

    async def load(self, html: str) -> None:
        self._html = html
        await self._watched(self.page.goto(URL, timeout=0))

    async def use(self, device: Device) -> None:
        metrics = {"width": device.width, "height": device.height, "deviceScaleFactor": 1, "mobile": False}
        await self.cdp.send("Emulation.setDeviceMetricsOverride", metrics)
        await self.cdp.send("Emulation.setTouchEmulationEnabled", {"enabled": device.touch, "maxTouchPoints": 5})

    async def ask(self, question: str, *arguments: object) -> Any:
        expression = f"__probe(...{json.dumps([question, *arguments])})"
        # By default DevTools lifts the page's ban on eval for all that an expression calls, game code included.
        options = {"expression": expression, "awaitPromise": True, "allowUnsafeEvalBlockedByCSP": False}
        answer = await self._watched(self.cdp.send("Runtime.evaluate", options))
        if details := answer.get("exceptionDetails"):
            stack = details.get("exception", {}).get("description", details["text"])
            raise Stalled(f"Play could not go on: {stack.splitlines()[0]}", stack)
        return json.loads(answer["result"]["value"])

    async def screenshot(self) -> bytes:
        options = {"format": "jpeg", "quality": 85, "optimizeForSpeed": True}
        return base64.b64decode((await self.cdp.send("Page.captureScreenshot", options))["data"])

    def _hear(self) -> None:
        self._heard = time.monotonic()

    async def _route(self, route: Route) -> None:
        if route.request.url == URL and self._html:
            html, self._html = self._html, ""
            await route.fulfill(body=html, content_type="text/html; charset=utf-8")
        else:
            self.requests.append(route.request.url)
            await route.abort()

    async def _watched(self, work: Any) -> Any:
        """The wall clock is used for hangs alone: the probe sends a heartbeat for as long as play advances."""
        task = asyncio.ensure_future(work)
        self._hear()
        started = self._heard
        try:
            while not (await asyncio.wait([task], timeout=0.25))[0] or self._crashed:
                if self._crashed:
                    raise Stalled(_OUT_OF_MEMORY) if self.is_retry else PlaywrightError("The page's process died.")
                if greedy := await self._greedy_renderer():
                    stack = await self._interrupt()
                    with suppress(psutil.Error):
                        greedy.kill()
                    raise Stalled(_OUT_OF_MEMORY, stack)
                if not self.page.context.browser or not self.page.context.browser.is_connected():
                    raise PlaywrightError("The browser went away.")
                if time.monotonic() - self._heard > HANG_SECONDS:
                    message = f"One step ran for over {HANG_SECONDS} s: a loop here never ends, or is far too slow."
                    raise Stalled(message, await self._interrupt())
                if time.monotonic() - started > LONGEST_QUESTION_SECONDS:
                    raise Stalled(
                        "The game is too slow to be played; most of its time goes here.", await self._interrupt()
                    )
            return task.result()
        finally:
            task.cancel()

    async def _greedy_renderer(self) -> psutil.Process | None:
        """V8's heap limit does not bound typed arrays, so the whole process is watched. A browser has one game."""
        for each in (await self._system.send("SystemInfo.getProcessInfo"))["processInfo"]:
            with suppress(psutil.Error):
                if each["type"] == "renderer" and psutil.Process(each["id"]).memory_info().rss > MAX_RENDERER_BYTES:
                    return psutil.Process(each["id"])
        return None

    async def _interrupt(self) -> str:
        paused: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self.cdp.on("Debugger.paused", paused.put_nowait)
        try:
            async with asyncio.timeout(2):
                await self.cdp.send("Debugger.pause")
                places = [frame["location"] for frame in (await paused.get())["callFrames"]]
        except TimeoutError:
            return ""
        return "\n".join(f"at {URL}:{at['lineNumber'] + 1}:{at['columnNumber'] + 1}" for at in places)
