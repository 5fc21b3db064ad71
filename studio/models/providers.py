"""Where OpenAI-compatible providers differ, as data."""

from dataclasses import dataclass
from urllib.parse import urlsplit

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Provider:
    hosts: tuple[str, ...] = ()
    prices: str | None = None
    """Its id in genai-prices."""
    output_cap: str = "max_tokens"
    json_mode: bool = False
    """Whether it accepts response_format json_object. Replies are validated either way."""


PROVIDERS = [
    # Its reasoning models answer 400 to max_tokens.
    Provider(("api.openai.com",), "openai", output_cap="max_completion_tokens", json_mode=True),
    Provider(("api.deepseek.com",), "deepseek", json_mode=True),
    # It ignores response_format.
    Provider(("api.minimax.io", "api.minimaxi.com"), "minimax", output_cap="max_completion_tokens"),
    # JSON mode depends on the model behind it.
    Provider(("openrouter.ai",), "openrouter"),
]


def provider_at(base_url: str) -> Provider:
    """Local servers and gateways get the plainest request."""
    return next((each for each in PROVIDERS if urlsplit(base_url).hostname in each.hosts), Provider())
