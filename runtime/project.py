"""A source project as a folder that a person can read and edit."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import ValidationError

from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.errors import BadInput, PlayproofError
from playproof.contracts.source import GAME_JSON, MAIN_JS, MAX_BYTES, MAX_FILES, SOURCE_PATH, Game, Source
from playproof.contracts.verdict import Finding, Invalid, Proof, Recording, Verdict
from playproof.runtime.build import build, main_js
from playproof.runtime.page import page
from playproof.runtime.report import report

INDEX_HTML = "dist/index.html"
REPORT_HTML = "proof/index.html"
REPLAY_HTML = "proof/replay.html"
SCREENSHOTS = ("desktop.jpg", "phone.jpg")
_LINE_WIDTH = 120
_ROWS = ("map", "pixels")


def pretty_json(value: object, indent: str = "", used: int = 0) -> str:
    """JSON with each value on one line where it fits, except a map, which keeps a row to a line."""
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or not value or (used + len(flat) <= _LINE_WIDTH and '"map": [' not in flat):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + pretty_json(item, inner, len(inner)) for item in value) + f"\n{indent}]"
    lines = []
    for key, item in value.items():
        start = f"{inner}{json.dumps(key, ensure_ascii=False)}: "
        lines.append(start + pretty_json(item, inner, _LINE_WIDTH if key in _ROWS else len(start)))
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def source_of(game: object, files: dict[str, str], media: dict[str, bytes] | None = None) -> Source:
    """Raises Invalid, with a pointer for each fault."""
    try:
        return Source(game=Game.model_validate(game), files=files, media=media or {})
    except ValidationError as error:
        raise Invalid.from_validation(error, game, GAME_JSON) from None


def _text(folder: Path, name: str) -> str:
    try:
        return (folder / name).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("not_utf8", f"{folder / name} is not UTF-8 text: save it as UTF-8.") from None


def _require_small(folder: Path, names: list[str]) -> None:
    if len(names) > MAX_FILES or sum((folder / name).stat().st_size for name in [GAME_JSON, *names]) > MAX_BYTES:
        raise BadInput("source_too_large", f"A source may hold at most {MAX_FILES} files and {MAX_BYTES // 10**6} MB.")


def read_project(folder: Path) -> Source:
    if not (folder / GAME_JSON).is_file():
        raise BadInput("not_a_project", f"{folder} is not a game's folder: it has no {GAME_JSON}.")
    found = (path.relative_to(folder).as_posix() for path in folder.glob("src/**/*.js") if path.is_file())
    names = sorted(name for name in found if name != MAIN_JS and "/." not in name)
    _require_small(folder, names)
    if odd := next((name for name in names if not re.match(SOURCE_PATH, name)), None):
        raise BadInput("bad_file_name", f"Rename {folder / odd}: a module's name has only letters, digits, - and _.")
    try:
        game = json.loads(_text(folder, GAME_JSON))
    except json.JSONDecodeError as error:
        raise Invalid([Finding(message=f"This is not JSON: {error.msg}.", file=GAME_JSON, line=error.lineno)]) from None
    source = source_of(game, {name: _text(folder, name) for name in names})
    images = sorted({path for path in source.game.image_files().values() if (folder / path).is_file()})
    _require_small(folder, names + images)
    return source.model_copy(update={"media": {path: (folder / path).read_bytes() for path in images}})


def require_empty(folder: Path) -> None:
    nearest = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    if not nearest.is_dir():
        raise BadInput("out_not_folder", f"{nearest} is a file, so nothing can be written to {folder}.")
    if folder.exists() and any(folder.iterdir()):
        raise BadInput("out_not_empty", f"{folder} already holds files, so choose a new or empty folder.")


def write_file(folder: Path, name: str, content: str | bytes) -> None:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    require_empty(folder)
    for name, content in files.items():
        write_file(folder, name, content)


def source_texts(source: Source) -> dict[str, str]:
    return {GAME_JSON: pretty_json(source.game.brief_json()) + "\n", **source.files}


def write_source(folder: Path, source: Source) -> None:
    write_files(folder, {**source_texts(source), **source.media})


def write_build(folder: Path, source: Source, built: BuildResult) -> None:
    write_file(folder, MAIN_JS, main_js(source.game))
    write_file(folder, INDEX_HTML, built.html)
    write_file(folder, "dist/game-package.json", built.package.model_dump_json(indent=2))


def replay_page(source: Source, built: BuildResult, recording: Recording) -> str:
    return page(source.game.game_definition, built.package.engine_bundle, recording)


def write_proof(folder: Path, proof: Proof, source: Source | None = None, built: BuildResult | None = None) -> None:
    for name in ("trace.json", "replay.html", *SCREENSHOTS):  # evidence about an earlier source must not outlive it
        (folder / "proof" / name).unlink(missing_ok=True)
    write_file(folder, "proof/verdict.json", pretty_json(proof.verdict.model_dump(mode="json")) + "\n")
    write_file(folder, REPORT_HTML, report(source, proof))
    if proof.recording and source and built:
        write_file(folder, "proof/trace.json", proof.recording.model_dump_json())
        write_file(folder, REPLAY_HTML, replay_page(source, built, proof.recording))
    for name, image in proof.screenshots.items():
        write_file(folder, f"proof/{name}", image)


def build_project(folder: Path) -> BuildResult:
    try:
        source = read_project(folder)
        built = build(BuildRequest(source=source))
    except Invalid as invalid:
        raise PlayproofError("build_failed", f"The build failed. {invalid}") from None
    write_build(folder, source, built)
    return built


def check_project(folder: Path, check: Callable[[Source], tuple[BuildResult, Proof]]) -> Verdict:
    try:
        source = read_project(folder)
        built, proof = check(source)
    except Invalid as invalid:
        proof = Proof.unbuilt(invalid)
        write_proof(folder, proof)
    else:
        write_build(folder, source, built)
        write_proof(folder, proof, source, built)
    return proof.verdict
