"""Settings: arguments first, then PLAYPROOF_* variables, then config.toml in the home."""

import ipaddress
import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict, SettingsError

from playproof.contracts.errors import BadInput
from playproof.contracts.run import COMPOSER, PROMPT_VERSION, Advisor, RepairMode, RoleName, Thinking
from playproof.runtime.suggest import no_such
from playproof.studio.models.model import FOLDER, REPLAY, RUN_ID, Endpoint, Price
from playproof.studio.models.providers import OPENAI_URL, PROVIDERS, provider_at
from playproof.studio.saved_settings import saved_keys

Layer = dict[str, Any]
_LISTED = BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value)
_Origin = Annotated[str, Field(pattern=r"^(\*|https?://(\*\.)?[A-Za-z0-9.-]+(:\d+)?)$")]
_Url = Annotated[str, Field(pattern=r"^https?://[!-~]+$")]


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address((host or "").removeprefix("::ffff:")).is_loopback
    return host == "localhost"


def _bound(layers: list[Layer], key: str, at: str = "base_url", default: str | None = OPENAI_URL) -> Layer:
    """The first URL, and the first value of `key` that was set for it. One given with no URL at all is for any."""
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


def _located(model: str) -> str:
    """Actors have their own working directory, so a path in a model's name is made absolute."""
    kind = next((prefix for prefix in (FOLDER, REPLAY) if model.startswith(prefix)), None)
    if not kind or RUN_ID.fullmatch(path := model.removeprefix(kind)):
        return model
    return kind + str(Path(path).expanduser().absolute())


class ModelSettings(BaseModel, extra="forbid"):
    """What is particular to one model."""

    base_url: str | None = None
    api_key_env: str | None = None
    provider: str | None = None
    price: Price | None = None


class McpServer(BaseModel, extra="forbid"):
    """A program to start, or the URL of a server."""

    command: str | None = None
    args: list[str] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict, repr=False)
    url: _Url | None = Field(None, repr=False)
    headers: dict[str, str] = Field(default_factory=dict, repr=False)

    @model_validator(mode="after")
    def _has_one_way(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PLAYPROOF_", env_ignore_empty=True, extra="forbid")

    home: Path = user_data_path("playproof")
    model: str = COMPOSER
    strong_model: str | None = None
    role_models: dict[RoleName, str] = Field(default_factory=dict)
    strong_role_models: dict[RoleName, str] = Field(default_factory=dict)
    models: dict[str, ModelSettings] = Field(default_factory=dict)
    base_url: str = OPENAI_URL
    api_key: SecretStr | None = None
    provider: str | None = None
    thinking: Thinking = "escalated"
    stream: bool = False
    concurrency: int = Field(64, ge=1)
    image_model: str | None = None
    image_base_url: str | None = None
    image_api_key: SecretStr | None = None
    timeout: float = Field(180, gt=0)
    max_output_tokens: int = Field(16_000, gt=0)
    max_cost: float = Field(1, gt=0)
    max_tokens: int = Field(1_000_000, gt=0)
    escalate_after: int = Field(5, ge=1)
    give_up_after: int = Field(8, ge=1)
    repair_mode: RepairMode = "reply"
    tool_steps: int = Field(12, ge=1, le=99)
    advisor: Advisor = "off"
    context_tokens: int = Field(32_000, ge=4000)
    mcp_servers: dict[str, McpServer] = Field(default_factory=dict)
    prompts: str = PROMPT_VERSION
    skills: Path | None = None
    ray_address: str | None = None
    browser: str | None = None
    role_actors: int = Field(1, ge=1)
    gate_actors: int | None = Field(None, ge=1)
    max_running: int = Field(64, ge=1)
    max_queued: int = Field(1000, ge=0)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    token: SecretStr | None = None
    allowed_hosts: Annotated[list[str], NoDecode, _LISTED] = Field(default_factory=list)
    embed_origins: Annotated[list[_Origin], NoDecode, _LISTED] = Field(default_factory=list)
    public_feed: bool = False
    callback_url: _Url | None = None
    callback_secret: SecretStr | None = None
    otlp_endpoint: _Url | None = None

    @classmethod
    def settings_customise_sources(cls, settings_cls: Any, init_settings: Any, *_: Any, **__: Any) -> tuple[Any, ...]:
        return (init_settings,)  # `load` has already put the layers in order

    @classmethod
    def load(cls, *given: Layer) -> Self:
        """`given` are sets of arguments, the most specific first. None means that one was not given."""
        layers = [{key: value for key, value in layer.items() if value is not None} for layer in given]
        try:
            layers.append(EnvSettingsSource(cls)())
        except SettingsError as error:
            raise BadInput("bad_setting", f"A PLAYPROOF_ variable that holds a table must be JSON: {error}.") from None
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
        # Like a key, a provider's name is about the endpoint that it was set beside.
        merged |= _bound([*layers, file], "provider")
        url = _bound([*layers, stored, openai], "api_key")["base_url"]
        entered = {"base_url": url, "api_key": saved_keys().get(str(url).rstrip("/"))}
        merged |= _bound([*layers, stored, entered, openai], "api_key") | {"home": home}
        merged |= _bound([*layers, file], "image_api_key", "image_base_url", None)
        return cls._of(merged)

    @classmethod
    def _of(cls, values: Layer) -> Self:
        try:
            settings = cls(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"].lower()
            name = ".".join(str(part) for part in problem["loc"] if part != "[key]")
            raise BadInput("bad_setting", f'The setting "{name}" is wrong: {cause}.') from None
        return settings._checked()

    def with_model(self, base_url: str, api_key: str | None, **names: str | None) -> Self:
        """Another choice of model. With no key given, it has only a key that was already meant for that URL."""
        is_same_place = base_url.rstrip("/") == self.base_url.rstrip("/")
        known = self.api_key if is_same_place else saved_keys().get(base_url.rstrip("/"))
        if not is_same_place and any(own.api_key_env and not own.base_url for own in self.models.values()):
            cure = "give each entry of `models` that has an api_key_env its own base_url"
            raise BadInput(
                "bad_setting", f"Another URL would be sent a key that is not for it: in config.toml, {cure}."
            )
        chosen = {name: value or None for name, value in names.items()}
        return self._of(
            dict(self) | chosen | {"base_url": base_url, "api_key": known if api_key is None else api_key or None}
        )

    def varied(self, changes: Layer, api_key_env: str | None = None) -> Self:
        """A batch's variant. A key stays with the URL that it is in use for, even one that was set for any URL."""
        url, key = str(changes.get("base_url") or self.base_url), api_key_env and os.environ.get(api_key_env)
        if api_key_env and not key:
            raise BadInput("bad_setting", f"The variable {api_key_env}, which should hold a key, is not set.")
        moved = self.with_model(
            url, key, provider=self.provider if url.rstrip("/") == self.base_url.rstrip("/") else None
        )
        alone: Layer = {"strong_model": None, "role_models": {}, "strong_role_models": {}}
        values = dict(moved) | (alone if changes.get("model") == COMPOSER else {}) | changes | {"base_url": url}
        return self._of(values | ({} if values["image_base_url"] == self.image_base_url else {"image_api_key": None}))

    def as_saved(self) -> Self:
        """With the choice of model that config.toml now holds."""
        file = _config_file(self.home)
        names = {name: file.get(name) for name in ("strong_model", "provider")} | {"model": file.get("model", COMPOSER)}
        url = file.get("base_url", self.base_url)
        return self.with_model(url, saved_keys().get(url.rstrip("/")), **names)

    def model_names(self) -> list[str]:
        names = [self.model, self.strong_model, *self.role_models.values(), *self.strong_role_models.values()]
        return list(dict.fromkeys(filter(None, names)))

    def _checked(self) -> Self:
        _require_usable(self.base_url, self.api_key)
        _require_usable(self.image_base_url or self.base_url, self.image_api_key)
        for own in self.models.values():
            _require_usable(own.base_url or self.base_url, self._key_of(own))
        for provider in filter(None, [self.provider, *(own.provider for own in self.models.values())]):
            if provider not in PROVIDERS:
                raise BadInput("bad_setting", no_such("provider", provider, PROVIDERS))
        if COMPOSER in self.model_names() and len(self.model_names()) > 1:
            cure = "A strong model, or a model for a role, needs a first model: set --model"
            raise BadInput("bad_setting", f"{cure}. None of them can be the composer.")
        secret = self.callback_secret.get_secret_value() if self.callback_secret else ""
        if self.callback_url and not re.fullmatch(r"whsec_([A-Za-z0-9+/]{4})+([A-Za-z0-9+/=]{4})|(?!whsec_).+", secret):
            raise BadInput(
                "bad_setting", "A callback is signed, so set callback_secret: any text, or whsec_ and base64."
            )
        self.model, self.strong_model = _located(self.model), self.strong_model and _located(self.strong_model)
        for table in (self.role_models, self.strong_role_models):
            table |= {role: _located(model) for role, model in table.items()}
        if not re.fullmatch(r"v\d+", self.prompts):
            self.prompts = str(Path(self.prompts).expanduser().absolute())
        if self.browser and os.sep in self.browser:
            self.browser = str(Path(self.browser).expanduser().absolute())
        return self

    @property
    def skills_folder(self) -> Path:
        return (self.skills or self.home / "skills").expanduser().absolute()

    def _key_of(self, own: ModelSettings) -> SecretStr | None:
        if own.api_key_env:
            return SecretStr(os.environ.get(own.api_key_env, "")) or None
        return self.api_key if (own.base_url or self.base_url).rstrip("/") == self.base_url.rstrip("/") else None

    def endpoint(self) -> Endpoint:
        shared = self.model_dump(include={"timeout", "max_output_tokens", "stream", "concurrency"})

        def at(url: str, key: SecretStr | None, provider: str | None = None, **own: Any) -> Endpoint:
            secret = key.get_secret_value().strip() if key else None
            return Endpoint(url, secret, provider or provider_at(url), **shared, **own)

        others = {
            name: at(
                own.base_url or self.base_url,
                self._key_of(own),
                own.provider or (None if own.base_url else self.provider),
                price=own.price,
            )
            for name, own in self.models.items()
        }
        images = at(self.image_base_url, self.image_api_key) if self.image_base_url else None
        return at(self.base_url, self.api_key, self.provider, others=others, images=images)
