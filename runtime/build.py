"""The one build: a source in, one bundle out. The same input gives the same bytes in any folder."""

import base64
import gzip
import hashlib
import json
import re
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import quote

from playproof.contracts.assets import Picture
from playproof.contracts.base import digest
from playproof.contracts.build import MAX_BUNDLE_BYTES, MAX_GZIP_BYTES, Adapter, BuildRequest, BuildResult, BuildSummary
from playproof.contracts.package import GamePackage, PackagedAsset
from playproof.contracts.source import GAME_JSON, MAIN_JS, Game, Source
from playproof.contracts.verdict import Finding, Invalid
from playproof.runtime import sprites
from playproof.runtime.page import page
from playproof.runtime.script import read_script
from playproof.runtime.toolchain import WEB, esbuild, lock_hash, packages
from playproof.runtime.validation import REPLACED, esbuild_findings, validate

GLOBAL = "__GameBundle"
# Strict mode keeps the page out of reach through `this`.
_FLAGS = ("--bundle", "--format=iife", "--target=es2022", "--minify", "--loader:.css=text", '--banner:js="use strict";')


@cache
def runtime_files() -> dict[str, str]:
    paths = sorted(path.relative_to(WEB).as_posix() for path in WEB.rglob("*.*"))
    return {path: (WEB / path).read_text(encoding="utf-8") for path in paths}


@cache
def _runtime_hash() -> str:
    return digest([runtime_files(), lock_hash(), _FLAGS, Path(__file__).read_text(encoding="utf-8")])


def main_js(game: Game, adapter: Adapter = "littlejs") -> str:
    behaviors = game.game_definition.behaviors
    homes = [f"playproof/behaviors/{each.use}" if each.use else f"./behaviors/{each.id}.js" for each in behaviors]
    return "\n".join(
        [
            "// Generated from game.json by every build. Put logic in src/behaviors/.",
            'import { start } from "playproof";',
            f'import {{ open }} from "playproof/adapters/{adapter}";',
            'import art from "playproof/art.json";',
            f'import game from "../{GAME_JSON}";',
            *(f'import * as behavior{index} from "{home}";' for index, home in enumerate(homes)),
            "",
            f"export const app = start(game, [{', '.join(f'behavior{i}' for i in range(len(homes)))}], art, open);",
            "",
        ]
    )


def _with_prelude(text: str) -> str:
    script = read_script(text)
    names = ", ".join(name for name in REPLACED if name not in script.declared)
    return (
        f'import {{{names}}} from "playproof/sim/globals";{script.lowered}'  # no newline, so lines keep their numbers
    )


def _bundle(files: Mapping[str, str], entry: str, *flags: str) -> tuple[str, str]:
    """Bundles in a scratch folder, where no path or settings file of the user's can reach the output."""
    engine = packages() / "littlejsengine/dist/littlejs.esm.min.js"
    with tempfile.TemporaryDirectory() as scratch:
        runtime = {f"node_modules/playproof/{path}": text for path, text in runtime_files().items()}
        for name, text in {**runtime, **files, "package.json": "{}", "tsconfig.json": "{}"}.items():
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        outputs = ("--outfile=out.js", "--sourcemap=external", "--sources-content=false")
        done = esbuild(entry, *_FLAGS, *flags, *outputs, f"--alias:littlejsengine={engine}", cwd=Path(scratch))
        if done.returncode:
            raise Invalid(esbuild_findings(done.stderr) or [Finding(message=done.stderr[:500])])
        return Path(scratch, "out.js").read_bytes().decode(), Path(scratch, "out.js.map").read_bytes().decode()


@cache
def probe_script() -> str:
    return _bundle({}, "node_modules/playproof/probe/index.ts")[0]


def _shipped(source: Source) -> str:
    return source.game.model_dump_json(exclude={"claims"})


def art_for(source: Source) -> tuple[dict[str, str], list[str]]:
    """Each picture that the game uses as a data URL, and a warning for each asset that has none."""
    used = (each.use for each in source.game.game_definition.behaviors if each.use)
    standard = [runtime_files()[f"behaviors/{name}.ts"] for name in used]
    code = re.sub(
        r"\\u\{([0-9a-fA-F]{1,5})\}",
        lambda match: chr(int(match[1], 16)),
        "\n".join([*source.files.values(), *standard]),
    )
    art = {
        emoji: f"data:image/svg+xml,{quote(sprites.svg(emoji), safe=' =:/<>,')}"
        for emoji in sprites.emoji_in(_shipped(source) + code)
    }
    for path in source.game.image_files().values():
        kind = {"svg": "svg+xml", "jpg": "jpeg"}.get(suffix := path.rpartition(".")[2], suffix)
        art[path] = f"data:image/{kind};base64,{base64.b64encode(source.media[path]).decode()}"
    warnings = [
        f'Asset "{name}" has no picture, so it is drawn as a disc.'
        for name, asset in source.game.assets.items()
        if isinstance(asset, Picture)
        and not (asset.file or asset.pixels)
        and sprites.plain(asset.emoji or "") not in art
    ]
    return art, warnings


def build_input_hash(request: BuildRequest) -> str:
    return digest([request.source.hash, request.adapter, _runtime_hash()])


def build(request: BuildRequest) -> BuildResult:
    """Raises Invalid, with findings, if the source cannot be built or its bundle cannot be packaged."""
    source = request.source
    if findings := validate(source):
        raise Invalid(findings)
    art, log = art_for(source)
    files = {path: _with_prelude(text) for path, text in source.files.items()}
    files |= {GAME_JSON: _shipped(source), MAIN_JS: main_js(source.game, request.adapter)}
    files["node_modules/playproof/art.json"] = json.dumps(art)
    bundle, source_map = _bundle(files, MAIN_JS, f"--global-name={GLOBAL}")

    data = bundle.encode()
    checksum, size, gzip_size = hashlib.sha256(data).hexdigest(), len(data), len(gzip.compress(data, 6))
    if size > MAX_BUNDLE_BYTES or gzip_size > MAX_GZIP_BYTES:
        limits = f"the limits are {MAX_BUNDLE_BYTES:,} and {MAX_GZIP_BYTES:,}"
        raise Invalid([Finding(message=f"The bundle has {size:,} bytes, {gzip_size:,} gzipped; {limits}.")])
    if f"var {GLOBAL}=" not in bundle:
        raise Invalid([Finding(message=f"The bundle does not define {GLOBAL}.")])
    assets = [PackagedAsset(id=sprites.names().get(name, name), size=len(url)) for name, url in art.items()]
    return BuildResult(
        summary=BuildSummary(
            source_hash=source.hash,
            build_input_hash=build_input_hash(request),
            checksum=checksum,
            bundle_size=size,
            gzip_size=gzip_size,
            log=log,
        ),
        package=GamePackage(engine_bundle=bundle, assets=assets, checksum=checksum, size=size),
        html=page(source.game.game_definition, bundle),
        source_map=source_map,
    )
