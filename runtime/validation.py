"""What game code may touch. It is untrusted, so it can name nothing of the page, the network or the clock."""

import posixpath
import re

from playproof.contracts.source import GAME_JSON, Source
from playproof.contracts.verdict import Finding
from playproof.runtime.reference import standard_behaviors
from playproof.runtime.script import read_script
from playproof.runtime.suggest import no_such
from playproof.runtime.toolchain import esbuild

# The build swaps these for deterministic ones, rather than fail a model for a habit.
REPLACED = ("Math", "Date", "performance", "console", "structuredClone")
_PURE = """Array Object Number String Boolean Symbol BigInt Map Set WeakMap WeakSet RegExp JSON Error TypeError
    RangeError Infinity NaN isFinite isNaN parseFloat parseInt arguments Int8Array Int16Array Int32Array Uint8Array
    Uint16Array Uint32Array Uint8ClampedArray Float32Array Float64Array"""
_ALLOWED = {*REPLACED, *_PURE.split()}
_INSTEAD = {
    "setTimeout setInterval requestAnimationFrame Promise await": "use rt.after with onTimer, or rt.every in update",
    "window document globalThis self canvas ctx alert Image Audio": "use draw(rt, g) and the input hooks",
    "fetch XMLHttpRequest WebSocket navigator location": "a game has no network",
    "localStorage sessionStorage": "the runtime saves the best score and the level reached",
    "eval Function require import()": "logic lives in plain files under src/, joined by import statements",
    "rt": "each hook is given it, so pass it on to your own functions",
}


def esbuild_findings(log: str, file: str | None = None) -> list[Finding]:
    errors = re.findall(r"\[ERROR\] (.+)\n\n(?: +(.+?):(\d+):\d+:)?", log)
    return [
        Finding(message=text, file=file or path or None, line=int(line or 0) or None) for text, path, line in errors
    ]


def imported(path: str, specifier: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), specifier)).removesuffix(".js") + ".js"


def syntax_findings(broken: str, path: str) -> list[Finding]:
    exact = esbuild_findings(esbuild("--loader=js", stdin=broken).stderr, path)
    return exact or [Finding(message="This is not plain JavaScript.", file=path, line=read_script(broken).broken_at)]


def _script_findings(source: Source, path: str) -> list[Finding]:
    script = read_script(source.files[path])
    if script.broken_at:
        return syntax_findings(source.files[path], path)
    findings = [
        Finding(
            message=f'"{name}" cannot be imported: it is not one of this game\'s files under src/.',
            file=path,
            line=line,
        )
        for name, line in script.imports
        if not re.fullmatch(r"\.\.?/[\w./-]+", name) or imported(path, name) not in source.files
    ]
    for name, line in dict(reversed(script.free)).items():
        if name not in _ALLOWED:
            advice = next((text for names, text in _INSTEAD.items() if name in names.split()), None)
            message = f"{name} is not available here: {advice}." if advice else f"{name} is not declared."
            findings.append(Finding(message=message, file=path, line=line))
    return sorted(findings, key=lambda finding: finding.line or 0)


def validate(source: Source) -> list[Finding]:
    """Everything that stands between a source and its build."""
    findings = [finding for path in source.files for finding in _script_findings(source, path)]
    for name, path in source.game.image_files().items():
        if path not in source.media:
            findings.append(
                Finding(message=f"There is no file {path}.", file=GAME_JSON, pointer=f"/assets/{name}/file")
            )
    for index, behavior in enumerate(source.game.game_definition.behaviors):
        if behavior.use and behavior.use not in standard_behaviors():
            message = no_such("standard behaviour", behavior.use, standard_behaviors())
            findings.append(Finding(message=message, file=GAME_JSON, pointer=f"/gameDefinition/behaviors/{index}/use"))
        elif not behavior.use and behavior.path not in source.files:
            findings.append(
                Finding(message="game.json lists this behaviour, but its file is missing.", file=behavior.path)
            )
    return findings
