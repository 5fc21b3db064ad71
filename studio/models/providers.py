"""Where OpenAI-compatible providers differ, as data. No temperature is ever sent, since no one value suits all."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pydantic import JsonValue

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Provider:
    hosts: tuple[str, ...] = ()
    port: int | None = None
    prices: str | None = None
    """Its id in genai-prices."""
    output_cap: str = "max_tokens"
    json_mode: bool = False
    """Whether it takes response_format json_object. Replies are validated either way."""
    no_thinking: dict[str, JsonValue] = field(default_factory=dict)
    thinks_with_tools: bool = True


_TEMPLATE_SWITCH: dict[str, JsonValue] = {"chat_template_kwargs": {"enable_thinking": False}}

PROVIDERS = {
    # Its reasoning models answer 400 to max_tokens, and to function tools unless reasoning is off.
    "openai": Provider(
        ("api.openai.com",),
        prices="openai",
        output_cap="max_completion_tokens",
        json_mode=True,
        no_thinking={"reasoning_effort": "none"},
        thinks_with_tools=False,
    ),
    # It thinks unless told not to, and ignores max_completion_tokens.
    "deepseek": Provider(
        ("api.deepseek.com",), prices="deepseek", json_mode=True, no_thinking={"thinking": {"type": "disabled"}}
    ),
    # It ignores response_format, and thinks inside the content.
    "minimax": Provider(("api.minimax.io", "api.minimaxi.com"), prices="minimax", output_cap="max_completion_tokens"),
    # JSON mode depends on the model behind it.
    "openrouter": Provider(("openrouter.ai",), prices="openrouter", no_thinking={"reasoning": {"effort": "none"}}),
    "ollama": Provider(port=11434, json_mode=True, no_thinking={"reasoning_effort": "none"}),
    "vllm": Provider(json_mode=True, no_thinking=_TEMPLATE_SWITCH),
    "llama.cpp": Provider(json_mode=True, no_thinking=_TEMPLATE_SWITCH),
    # Gateways and anything else get the plainest request.
    "plain": Provider(),
}


def provider_at(base_url: str) -> str:
    url = urlsplit(base_url)
    known = (name for name, each in PROVIDERS.items() if url.hostname in each.hosts or (url.port or 0) == each.port)
    return next(known, "plain")
