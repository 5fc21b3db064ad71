from collections.abc import Iterator

from playproof.contracts.source import Source
from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Playtest, in_json
from playproof.runtime.reference import members
from playproof.runtime.references import Names, blueprint_faults, scene_faults, strings_in
from playproof.runtime.script import read_script
from playproof.runtime.suggest import no_such
from playproof.runtime.validation import imported

NAME = "F_wiring"
RULE = (
    "Every entity type, control, asset, config key and state key that is named exists, and every declared entity "
    "type and file is used. A behaviour exports at least one hook, under its exact name."
)
_TAKES_TYPES = ("rt.spawn", "rt.all", "rt.one", "rt.hits")
_TAKES_CONTROLS = ("rt.held", "rt.pressed", "rt.axis")


def _code_faults(source: Source, path: str) -> Iterator[Finding]:
    script, definition = read_script(source.files[path]), source.game.game_definition
    owners = {"rt": members("Rt"), "rt.config": list(source.game.config)}
    for member, line in script.members:
        owner, _, name = member.rpartition(".")
        if owner in owners and name not in owners[owner]:
            yield Finding(message=no_such(f"{owner} member", name, owners[owner]), file=path, line=line)
    for callee, literals, line in script.calls:
        what, known = (
            ("entity type", list(definition.entities))
            if callee in _TAKES_TYPES
            else ("control", list(definition.controls))
        )
        for name in literals if callee in (*_TAKES_TYPES, *_TAKES_CONTROLS) else []:
            if name not in known:
                yield Finding(message=no_such(what, name, known), file=path, line=line)


def unresolved(source: Source) -> list[Finding]:
    """The references that lead nowhere. This part of the gate needs no browser."""
    game = source.game
    names = Names.of(game.game_definition, game.config, game.assets)
    faults = [*blueprint_faults(game.game_definition, game.profile, game.claims, names), *scene_faults(game, names)]
    in_code = {(each.file, each.message): each for path in source.files for each in _code_faults(source, path)}
    return [*(in_json(pointer, message) for pointer, message in faults), *in_code.values()]


def _unused_code(play: Playtest, hooks: list[list[str]]) -> Iterator[Finding]:
    files, behaviors = play.source.files, play.definition.behaviors
    shared = {imported(path, name) for path, text in files.items() for name, _ in read_script(text).imports}
    for path in files.keys() - shared - {each.path for each in behaviors if not each.use}:
        yield Finding(message="Nothing imports this file, and game.json does not list it in behaviors.", file=path)
    for behavior, exported in zip(behaviors, hooks, strict=True):
        if behavior.use or behavior.path in shared:
            continue
        text = files[behavior.path]
        for name, line in read_script(text).exports.items():
            if name not in (*members("Hooks"), "default") and text.count(name) == 1:
                message = f"Nothing calls {name}. {no_such('hook', name, members('Hooks'))}"
                yield Finding(message=message, file=behavior.path, line=line)
        if not exported:
            yield Finding(message="This behaviour exports no hook, so it does nothing.", file=behavior.path)


async def check(play: Playtest) -> list[Finding]:
    facts, definition = await play.facts("wiring"), play.definition
    play.texts = [text[:1000].encode(errors="replace").decode() for text in facts["texts"]]
    findings = [*unresolved(play.source), *_unused_code(play, facts["hooks"])]
    mentioned = {text for code in play.source.files.values() for text in read_script(code).strings}
    mentioned |= {text for _, text in strings_in([[each.params for each in definition.behaviors], definition.state])}
    mentioned |= {text for _, text in strings_in([scene.data for scene in definition.scenes])}
    drawn = {char for scene in definition.scenes for row in scene.map for char in row}
    mentioned |= {text for _, text in strings_in([types for char, types in definition.legend.items() if char in drawn])}
    for name in definition.entities:
        pointer = f"/gameDefinition/entities/{name}"
        if name in facts["seen"]:
            continue
        if name in mentioned:
            findings.append(in_json(pointer, f'No "{name}" was ever seen in play.', severity="warning"))
        else:
            findings.append(
                play.in_code(
                    f'The entity type "{name}" is declared, but no map places it and nothing spawns it.',
                    pointer=pointer,
                )
            )
    return findings
