from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Playtest
from playproof.runtime.script import read_script

NAME = "C_replay"
RULE = (
    "The same input gives the same game, also after a rewind or a restart. So nothing that changes may live in a "
    "module-level variable or constant: keep it in rt.state or on entities, and copy a constant before changing it. "
    "Hooks that only look must leave everything as they found it."
)


async def check(play: Playtest) -> list[Finding]:
    if not (found := await play.facts("divergence")):
        return []
    cause, difference, recording = found["cause"], found["difference"], found["recording"]
    if cause not in ("restart", "restore"):
        message = f"Calling {cause.replace(' ', '() or ')}() changed the game: {difference}. It may only look."
        return [play.in_hook(message, *cause.split(), reproduce=recording)]
    message = f"The same input gave a different game after a {cause}: {difference}."
    for path, text in play.source.files.items():
        for name, line in read_script(text).changed:
            cure = f'"{name}" is module-level and is changed here; keep it in rt.state.'
            return [Finding(message=f"{message} {cure}", file=path, line=line, reproduce=recording)]
    cure = "Something module-level is being changed, perhaps a constant that was put in rt.state without a copy."
    return [play.in_code(f"{message} {cure}", r"(?m)^(let|var) ", r"(?m)^const \w+ = [\[{]", reproduce=recording)]
