import re
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from playproof.contracts.definition import Control
from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Facts, Playtest, in_json
from playproof.runtime.tab import DESKTOP, PHONE, Tab

NAME = "I_control"
RULE = (
    "Every declared control, at some point in play, changes the game within half a second, by keyboard, mouse and "
    "touch (the runtime supplies touch keys). Controls named left, right, up and down move the player that way."
)
_HOOKS = {"tap": "onTap", "drag": "onDrag", "button": "onButton", "text": "onText", "type": "onType", "key": "onPress"}
_OPPOSITES = {"Left": "Right", "Right": "Left", "Up": "Down", "Down": "Up"}

Action = Callable[[], Awaitable[object]]


async def _pointer(tab: Tab, touch: bool, phase: str, at: Facts) -> None:
    if touch:
        points = [] if phase == "End" else [at]
        await tab.cdp.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})
    else:
        kind = {"Start": "mousePressed", "Move": "mouseMoved", "End": "mouseReleased"}[phase]
        buttons = {"button": "left", "buttons": int(phase != "End"), "clickCount": 1}
        await tab.cdp.send("Input.dispatchMouseEvent", {"type": kind, **at, **buttons})


def _gesture(tab: Tab, control: Control, way: str, target: Facts) -> tuple[list[Action], list[Action]]:
    """What a person does to use a control, and then to let go of it. `way` is a key code, "mouse" or "touch"."""
    keyboard = tab.page.keyboard
    if way in control.keys:
        return [partial(keyboard.down, way)], [partial(keyboard.up, way)]
    if control.kind == "type" and way != "touch":
        return [partial(keyboard.press, target["text"])], []
    if not target["at"]:
        return [], []
    at, to, point = target["at"], target.get("to"), partial(_pointer, tab, way == "touch")
    down, up = partial(point, "Start", at), partial(point, "End", to or at)
    if control.kind in ("key", "pointer"):
        return [down], [up]
    if control.kind == "text":
        return [down, up, partial(keyboard.insert_text, target["text"]), partial(keyboard.press, "Enter")], []
    return ([down, partial(point, "Move", to), up] if to else [down, up]), []


async def _responds(tab: Tab, name: str, control: Control, way: str) -> bool:
    for actions in _gesture(tab, control, way, await tab.ask("stageControl", name)):
        for action in actions:
            await action()
        differs = await tab.ask("advanceControl")
    return bool(differs)


def _crossed(play: Playtest) -> Iterator[Finding]:
    for name, control in play.definition.controls.items():
        for way, opposite in _OPPOSITES.items():
            if re.search(rf"(?i)^(move|turn|steer|go)?[-_]?{way}\d?$", name) and f"Arrow{opposite}" in control.keys:
                yield in_json(
                    f"/gameDefinition/controls/{name}/keys",
                    f'The control "{name}" is on the opposite key, Arrow{opposite}.',
                )


async def check(play: Playtest) -> list[Finding]:
    controls, findings, working = play.definition.controls, list(_crossed(play)), []
    for each in await play.facts("surveyControls"):
        name, pointer = each["id"], f"/gameDefinition/controls/{each['id']}"
        if each["reversed"]:
            findings.append(
                play.in_code(
                    f'The control "{name}" moves the player the opposite way.', f"[\"']{name}[\"']", pointer=pointer
                )
            )
        elif each["works"]:
            working.append(name)
        elif (await play.proof())["reached"]:  # otherwise its moment may lie beyond where play got stuck
            message = f'The control "{name}" never changed anything within half a second, at any point in play.'
            findings.append(
                play.in_code(message, f"[\"']{name}[\"']", _HOOKS.get(controls[name].kind, "pointer"), pointer=pointer)
            )
    for device in (DESKTOP, PHONE):
        await play.tab.use(device)
        for name in working:
            for way in ["touch"] if device.touch else controls[name].keys or ["mouse"]:
                if not await _responds(play.tab, name, controls[name], way):
                    message = f'The control "{name}" does nothing when it is used by {way} on a {device.name} screen.'
                    findings.append(in_json(f"/gameDefinition/controls/{name}", message))
    return findings
