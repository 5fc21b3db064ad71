"""A game as files that no longer need Playproof: a project that npm builds, or a zip for a game portal."""

import io
import json
import zipfile
from collections.abc import Mapping

from playproof.contracts.build import BuildResult
from playproof.contracts.source import GAME_JSON, MAIN_JS, Source
from playproof.runtime.build import art_for, main_js, runtime_files
from playproof.runtime.page import loading_page
from playproof.runtime.project import pretty_json
from playproof.runtime.toolchain import RUNTIME
from playproof.runtime.validation import REPLACED

_README = """Run `npm install` and `npm run build`, then open `dist/index.html`.

| Path | Holds |
|---|---|
| `game.json` | The definition, the levels, the numbers and the art. |
| `src/behaviors/` | The game's own logic. `src/main.js` imports each behaviour that `game.json` lists, in order. |
| `runtime/` | The engine. `runtime/api.ts` is the reference for game code, and `runtime/art.json` holds the pictures. |
"""


def npm_project(source: Source) -> dict[str, str | bytes]:
    pinned = json.loads((RUNTIME / "package.json").read_bytes())["dependencies"]
    package = {
        "private": True,
        "type": "module",
        "scripts": {"build": "node build.mjs"},
        "dependencies": {name: pinned[name] for name in ("esbuild", "littlejsengine")},
        "playproof": {"replaced": REPLACED},
    }
    return {
        "README.md": _README,
        "package.json": json.dumps(package, indent=2) + "\n",
        "build.mjs": (RUNTIME / "standalone/build.mjs").read_bytes(),
        "index.html": loading_page(source.game.game_definition, "game.js"),
        # With its defaults written out, since nothing is there to fill them in.
        GAME_JSON: pretty_json(source.game.model_dump(mode="json")) + "\n",
        MAIN_JS: main_js(source.game),
        **source.files,
        **source.media,
        **{f"runtime/{path}": text for path, text in runtime_files().items() if not path.startswith("probe/")},
        "runtime/art.json": json.dumps(art_for(source)[0], ensure_ascii=False, indent=1),
    }


def portal_files(built: BuildResult) -> dict[str, str | bytes]:
    """Portals want index.html at the top of the zip."""
    return {"index.html": built.html}


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
