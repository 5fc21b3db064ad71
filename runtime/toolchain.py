"""The npm packages that the build needs, installed into the user's cache on first use."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from playproof.contracts.base import digest
from playproof.contracts.errors import Blocked

RUNTIME = Path(__file__).parent
WEB = RUNTIME / "web"


@cache
def lock_hash() -> str:
    return digest((RUNTIME / "package-lock.json").read_text(encoding="utf-8"))


def location() -> Path:
    return user_cache_path("playproof") / f"npm-{lock_hash()[:16]}"


@cache
def packages() -> Path:
    """The node_modules folder, installed if it is missing."""
    folder = location()
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _install(folder)
    return folder / "node_modules"


def _install(folder: Path) -> None:
    npm = shutil.which("npm")
    if not npm:
        raise Blocked("no_node", "npm was not found: install Node.js 20 or later, then run `playproof setup`.")
    print("Installing the game engine and its art (once) ...", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staging = Path(scratch, "npm")
        staging.mkdir()
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(RUNTIME / name, staging / name)
        command = [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        done = subprocess.run(command, cwd=staging, capture_output=True, text=True, check=False)
        if done.returncode:
            cause = " ".join(done.stderr.split()[:40])
            raise Blocked("npm_failed", f"npm could not install the game engine ({cause}); run `playproof setup`.")
        staging.rename(folder)


def esbuild(
    *arguments: str, cwd: Path | None = None, stdin: str = "", modules: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs the native binary, since its Node wrapper takes longer to start than a build does."""
    binary = next(path for path in packages().glob("@esbuild/*/**/esbuild*") if path.is_file())
    command = [str(binary), "--color=false", "--log-level=warning", *arguments]
    environment = os.environ | {"NODE_PATH": str(modules)} if modules else None
    return subprocess.run(
        command, cwd=cwd, env=environment, input=stdin, capture_output=True, encoding="utf-8", check=False
    )
