from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Playtest

NAME = "A_boot"
RULE = (
    "The game loads and draws its first frame. Code uses only rt, g, plain JavaScript and its own files: "
    "no window, document, timers, async, eval or network."
)


async def check(play: Playtest) -> list[Finding]:
    boot = await play.boot()
    if error := boot["error"]:
        return [play.at_stack(f"The game did not start: {error['message']}", error["stack"])]
    if not boot["drawn"]:
        return [Finding(message="The game started, but drew no first frame.")]
    asked = dict.fromkeys([*play.tab.requests, *await play.tab.ask("blocked")])
    return [Finding(message=f"The game must stand alone, but it asked the network for {url}.") for url in asked]
