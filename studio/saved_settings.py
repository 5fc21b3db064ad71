"""What the settings screen saves: the choice of model in config.toml, and the key outside the home."""

import json
import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_config_path

from playproof.contracts.errors import BadInput
from playproof.studio.models.providers import OPENAI_URL


def keys_file() -> Path:
    return user_config_path("playproof") / "keys.json"


def saved_keys() -> dict[str, str]:
    """By base URL."""
    try:
        return dict(json.loads(keys_file().read_bytes())) if keys_file().is_file() else {}
    except (ValueError, TypeError):
        raise BadInput("bad_setting", f"{keys_file()} is damaged: delete it, and enter the key again.") from None


def _replace(path: Path, text: str) -> None:
    """In one step, and readable by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        draft.write(text)
    os.replace(draft.name, path)  # noqa: PTH105


def save(home: Path, values: dict[str, str | None], key: str | None) -> None:
    import tomlkit

    path, keys = home / "config.toml", saved_keys()
    config = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.is_file() else "")
    if old_key := config.pop("api_key", None):  # left there, it would go to the new URL
        keys[str(config.get("base_url", OPENAI_URL)).rstrip("/")] = str(old_key)
    if key is not None:
        keys[str(values["base_url"]).rstrip("/")] = key
    for name, value in values.items():
        if value is None:
            config.pop(name, None)
        else:
            config[name] = value
    _replace(keys_file(), json.dumps({url: each for url, each in keys.items() if each}, indent=2))
    _replace(path, tomlkit.dumps(config))
