"""What a batch holds still: Playproof's own code and data, by hash, and a copy of the skills folder."""

import hashlib
import shutil
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from playproof import contracts, studio
from playproof.contracts.run import Prompts
from playproof.runtime.toolchain import RUNTIME
from playproof.studio.settings import Settings

AFFECT_RESULTS = (
    *("model", "strong_model", "role_models", "strong_role_models", "models", "base_url", "provider", "thinking"),
    *("image_model", "image_base_url", "max_output_tokens", "max_cost", "max_tokens"),
    *("escalate_after", "give_up_after", "repair_mode", "tool_steps", "advisor"),
)
_KINDS = ("*.py", "*.ts", "*.css", "*.json", "*.md")


def _hash(files: Iterable[tuple[str, bytes]]) -> str:
    total = hashlib.sha256()
    for name, content in sorted(files):
        total.update(f"{name}\0{len(content)}\0".encode() + content)
    return total.hexdigest()[:16]


def _read(root: Path, *patterns: str) -> list[tuple[str, bytes]]:
    paths = {path for pattern in patterns for path in root.glob(pattern) if path.is_file()}
    return [(path.relative_to(root).as_posix(), path.read_bytes()) for path in paths]


def _projects(folder: str) -> tuple[str, ...]:
    return tuple(f"{folder}/{part}" for part in ("*.json", "src/*/**/*.js", "assets/**/*"))


@cache
def code() -> dict[str, str]:
    every = [f"**/{kind}" for kind in _KINDS]
    return {
        "playproof": version("playproof"),
        "pipeline": _hash(each for package in (contracts, studio) for each in _read(Path(package.__path__[0]), *every)),
        "runtime": _hash(_read(RUNTIME, "*.py", "gates/*.py", "web/**/*", "package-lock.json")),
        "recipes": _hash(_read(RUNTIME, *_projects("recipes/*"), *_projects("example"))),
    }


def settings_of(settings: Settings, prompts: Prompts) -> dict[str, Any]:
    """Those that can change a result. The skills are copied as they are now."""
    used = {name: own for name, own in settings.models.items() if name in settings.model_names()}
    pinned = settings.model_copy(update={"models": used}).model_dump(mode="json", include=set(AFFECT_RESULTS))
    return pinned | {"prompts": prompts.name, "skills": _pin_skills(settings.skills_folder, settings.home)}


def settings_in(pinned: dict[str, Any]) -> dict[str, Any]:
    """Prompts and skills are not among them, since each run carries its own."""
    return {name: pinned[name] for name in AFFECT_RESULTS}


def pinned_skills(home: Path, name: str) -> Path:
    return home / "pinned" / name


def _pin_skills(folder: Path, home: Path) -> str:
    """Copies the skills and the user's own recipes, so that changing them does not change a batch under way."""
    files = _read(folder, "*.json", "recipes/*/*.json", "recipes/*/src/**/*.js", "recipes/*/assets/**/*")
    if not (place := pinned_skills(home, name := _hash(files))).exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(prefix=".", dir=place.parent))
        for path, content in files:
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content)
        try:
            draft.rename(place)
        except OSError:  # another process was first
            shutil.rmtree(draft)
    return name
