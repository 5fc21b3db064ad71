"""Settings: arguments first, then PLAYPROOF_* variables, then config.toml in the home."""

import os
import tomllib
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from playproof.contracts.errors import BadInput
from playproof.contracts.run import COMPOSER
from playproof.studio.models.model import FOLDER, Endpoint
from playproof.studio.models.providers import OPENAI_URL

Layer = dict[str, Any]


def _bound_key(layers: list[Layer], prefix: str = "", default: str | None = OPENAI_URL) -> Layer:
    """The first URL, and the first key that was set for it. A key given with no URL at all is for any."""
    at, key = f"{prefix}base_url", f"{prefix}api_key"
    url = next((layer[at] for layer in layers if layer.get(at)), default)
    fitting = (layer for layer in layers if str(layer.get(at) or url).rstrip("/") == str(url).rstrip("/"))
    return {at: url, key: next((layer[key] for layer in fitting if layer.get(key)), None)}


def _config_file(home: Path) -> Layer:
    path = home / "config.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise BadInput("bad_setting", f"{path} is not valid TOML in UTF-8: {error}.") from None


def _require_usable(base_url: str, key: SecretStr | None) -> None:
    try:
        url = urlsplit(base_url)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or url.username or url.query:
        raise BadInput("bad_setting", "The base URL must look like https://host/v1, with no key or password in it.")
    if key and not all("!" <= char <= "~" for char in key.get_secret_value().strip()):
        raise BadInput("bad_setting", "The API key holds a space or a character that is not ASCII: paste it again.")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PLAYPROOF_", env_ignore_empty=True, extra="forbid")

    home: Path = user_data_path("playproof")
    model: str = COMPOSER
    strong_model: str | None = None
    base_url: str = OPENAI_URL
    api_key: SecretStr | None = None
    image_model: str | None = None
    image_base_url: str | None = None
    image_api_key: SecretStr | None = None
    timeout: float = Field(180, gt=0)
    max_output_tokens: int = Field(16_000, gt=0)
    max_cost: float = Field(1, gt=0)
    max_tokens: int = Field(1_000_000, gt=0)
    escalate_after: int = Field(5, ge=1)
    give_up_after: int = Field(8, ge=1)
    browser: str | None = None
    role_actors: int = Field(1, ge=1)
    gate_actors: int = Field(1, ge=1)
    max_running: int = Field(64, ge=1)
    max_queued: int = Field(1000, ge=0)

    @classmethod
    def load(cls, *given: Layer) -> Self:
        """`given` are sets of arguments, the most specific first. None means that one was not given."""
        layers = [{key: value for key, value in layer.items() if value is not None} for layer in given]
        layers.append(EnvSettingsSource(cls)())
        home = Path(next((layer["home"] for layer in layers if "home" in layer), cls.model_fields["home"].default))
        home = home.expanduser().absolute()
        file = _config_file(home)
        openai = {
            "base_url": os.environ.get("OPENAI_BASE_URL") or OPENAI_URL,
            "api_key": os.environ.get("OPENAI_API_KEY"),
        }
        # A stored key outlasts the endpoint of the day, so it is always tied to one.
        stored = {"base_url": OPENAI_URL, **file} if file.get("api_key") else file
        merged = {key: value for layer in [file, *reversed(layers)] for key, value in layer.items()}
        merged |= _bound_key([*layers, stored, openai]) | _bound_key([*layers, file], "image_", None) | {"home": home}
        try:
            settings = cls(**merged)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"].lower()
            raise BadInput("bad_setting", f'The setting "{problem["loc"][0]}" is wrong: {cause}.') from None
        return settings._checked()

    def _checked(self) -> Self:
        _require_usable(self.base_url, self.api_key)
        _require_usable(self.image_base_url or self.base_url, self.image_api_key)
        if self.strong_model and COMPOSER in (self.model, self.strong_model):
            raise BadInput(
                "bad_setting", "A strong model takes over from a first model, and neither can be the composer."
            )
        # Actors have their own working directory.
        for name in ("model", "strong_model"):
            if (model := getattr(self, name)) and model.startswith(FOLDER):
                setattr(self, name, FOLDER + str(Path(model.removeprefix(FOLDER)).expanduser().absolute()))
        if self.browser and os.sep in self.browser:
            self.browser = str(Path(self.browser).expanduser().absolute())
        return self

    def endpoint(self) -> Endpoint:
        def at(url: str, key: SecretStr | None, images: Endpoint | None = None) -> Endpoint:
            return Endpoint(
                url, key.get_secret_value().strip() if key else None, self.timeout, self.max_output_tokens, images
            )

        return at(
            self.base_url, self.api_key, at(self.image_base_url, self.image_api_key) if self.image_base_url else None
        )
