from playproof.contracts.verdict import Finding
from playproof.runtime.gates.g_outcome import is_false_win
from playproof.runtime.playtest import Playtest

NAME = "B_stable"
RULE = (
    "Bots play for minutes, well and badly, and tap, drag and type anything at any time. Nothing may throw, hang, "
    'become NaN, show "undefined", or grow without bound.'
)
SLOW_TICK_MS = 4


async def check(play: Playtest) -> list[Finding]:
    await play.facts("unskilled")
    facts = await play.facts("faults")
    findings = [play.fault(fault) for fault in facts["faults"] if not is_false_win(fault)]
    if facts["msPerTick"] > SLOW_TICK_MS:
        message = f"A tick takes {facts['msPerTick']:.0f} ms, so a phone may not keep up."
        findings.append(play.in_hook(message, "update", severity="warning"))
    return findings
