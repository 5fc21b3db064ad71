"""The baseline that most game generators use: load the page, press two keys, and see no error."""

import asyncio

from playproof.runtime.tab import Stalled, Tab

# Three seconds of the page's own loop, on virtual time so that the baseline is not slow as well.
_RUN = """() => {
    const { app } = __GameBundle;
    for (let second = 0; second < 1.5; second += 0.5) { app.advance(500); app.render(); }
}"""


async def smoke(tab: Tab, html: str) -> bool:
    try:
        await tab.load(html)
        if (await tab.ask("boot", []))["error"]:
            return False
        for key in ("Enter", "ArrowRight"):
            await tab.page.keyboard.down(key)
            answer = await asyncio.wait_for(tab.cdp.send("Runtime.evaluate", {"expression": f"({_RUN})()"}), 5)
            if "exceptionDetails" in answer:
                return False
    except (Stalled, TimeoutError):
        return False
    return True
