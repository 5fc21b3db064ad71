import re

from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Facts, Playtest, in_json
from playproof.runtime.tab import DESKTOP, PHONE, Device

NAME = "D_render"
RULE = (
    "On a desktop and a phone, the picture has more than the backdrop, changes with play, and shows the `player` "
    "entity if one is named. No text runs off the screen."
)
# Shares of the playfield's pixels.
LEAST_CONTENT = 0.0005
LEAST_PLAYER = 0.0001


def _as_written(text: str) -> str:
    """A pattern for the longest run of a shown text that is not a number."""
    return re.escape(max(re.split(r"[\d.]+", text), key=len).strip() or text)


def _picture_findings(play: Playtest, samples: list[Facts], played: bool) -> list[Finding]:
    findings = []
    if all(each["content"] < LEAST_CONTENT and not each["panelText"] for each in samples):
        findings.append(play.in_hook("Nothing can be seen against the backdrop.", "draw", "overlay", "start"))
    elif played and not any(each["change"] for each in samples):
        findings.append(play.in_hook("The picture never changes as the game is played.", "draw", "overlay", "panel"))
    if player := play.definition.player:
        present = [each["player"] for each in samples if each["player"]]
        hidden = [each for each in present if each["share"] < LEAST_PLAYER]
        if len(hidden) * 2 > len(present) or not present:
            where = f"cannot be seen at ({hidden[0]['x']}, {hidden[0]['y']})" if hidden else "does not exist in play"
            why = "It may be off screen, clear, tiny, covered, or the colour of what is behind it." if hidden else ""
            findings.append(in_json(f"/gameDefinition/entities/{player}", f'The player, "{player}", {where}. {why}'))
    # Text that is cut off in the same place twice is not just passing by.
    clipped = [(box["text"], round(box["left"]), round(box["top"]), box) for each in samples for box in each["clipped"]]
    places = [place[1:3] for place in clipped]
    for text, left, top, box in clipped:
        if places.count((left, top)) > 1 or box["width"] > play.definition.screen.width:
            span = f"x {left} to {left + box['width']:.0f}, y {top} to {top + box['height']:.0f}"
            message = f'The text "{text[:60]}" runs off the screen ({span}). Move it, or give it a `width` to wrap at.'
            findings.append(play.in_code(message, _as_written(text), r"g\.text\("))
            break
    return findings


def _fit_findings(play: Playtest, device: Device, samples: list[Facts]) -> list[Finding]:
    findings = []
    if part := next((part for each in samples for part in each["overflowing"]), None):
        findings.append(play.in_hook(f'On a {device.name} screen, "{part}" does not fit.', "panel"))
    if text := next((text for each in samples for text in each["tiny"]), None):
        message = f'On a {device.name} screen, "{text[:60]}" is too small to read.'
        findings.append(play.in_code(message, r"g\.text\(", severity="warning"))
    return findings


async def check(play: Playtest) -> list[Finding]:
    findings = []
    for device in (PHONE, DESKTOP):
        await play.tab.use(device)
        findings += _fit_findings(play, device, await play.tab.ask("fit") or [])
        await play.tab.ask("pose")
        play.screenshots[f"{device.name}.jpg"] = await play.tab.screenshot()
    if samples := await play.tab.ask("measure"):  # None if drawing threw, which B_stable reports
        findings += _picture_findings(play, samples, played=(await play.proof())["moves"] > 0)
    return findings
