"""The settings of a model call, and the address that they resolve to. It needs no litellm."""

import json
import os
import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from engine.agents.providers.redaction import looks_like_key, redact
from engine.yamlfile import Data


def _endpoint(url: str) -> str:
    if problem := endpoint_problem(url):
        raise ValueError(problem)
    return url


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _json_data(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields as they come back from storage, so that a resume sees the same."""
    try:
        return dict(json.loads(json.dumps(fields, allow_nan=False)))
    except (TypeError, ValueError):
        raise ValueError(
            "It can hold only text, finite numbers, true, false, null, lists and mappings. Put a "
            "date in quotes"
        ) from None


def _no_own_field(fields: dict[str, Any]) -> dict[str, Any]:
    for name in fields:
        if name in ("temperature", "top_p", "seed", "reasoning_effort", "max_tokens"):
            raise ValueError(f"Give `{name}` beside `extra_body`, not in it")
        if name in ("model", "messages", "tools", "stream", "n"):
            raise ValueError(f"It cannot hold `{name}`, or the stored request would not be true")
    return fields


JsonFields = Annotated[dict[str, Any], AfterValidator(_json_data)]
_NUMBER = BeforeValidator(_not_a_flag)
Amount = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False), _NUMBER]
Count = Annotated[int, Field(ge=0, le=100_000_000), _NUMBER]
Endpoint = Annotated[str, AfterValidator(_endpoint)]
Effort = Annotated[
    Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(_lower)
]


class Price(Data):
    """A model's prices, in US dollars for a million tokens."""

    input: Amount
    output: Amount
    cached_input: Amount | None = None
    cache_write: Amount | None = None


class ModelSettings(Data):
    """Which model to call, and how. Unless a key says otherwise, the default is the provider's."""

    # A model such as `openai/gpt-5-mini`. In a team, any agent's name that `--team` takes.
    model: str | None = None
    # The API's base URL. `--api-base` replaces the team's, but not a role's or a seat's.
    endpoint: Endpoint | None = None
    # The name of the environment variable that holds the key.
    key_env: str | None = None
    temperature: Annotated[Amount, Field(le=2)] | None = None
    top_p: Annotated[Amount, Field(le=1)] | None = None
    # The provider's sampling seed, sent with every request. It is not the episode's seed.
    seed: Annotated[int, Field(ge=0, lt=2**53), _NUMBER] | None = None
    reasoning_effort: Effort | None = None
    # More fields for the body of each request, such as `{top_k: 20}`. Logs and exports hide the
    # text in it.
    extra_body: Annotated[JsonFields, AfterValidator(_no_own_field)] | None = None
    # The cap on one reply, reasoning included.
    max_tokens: Annotated[Count, Field(ge=1)] | None = None
    # The tokens that the model can hold, prompt and reply together. Default: litellm's figure.
    context: Annotated[Count, Field(ge=1)] | None = None
    # What the model costs. Default: the cost that the provider reports, or else litellm's price.
    price: Price | None = None
    # Seconds for one attempt at a model call (default 180), or one call of your own agent (600),
    # without its waits for `ask` and `default_act`.
    timeout: Annotated[Amount, Field(gt=0)] | None = None
    # Further attempts when the provider is busy or out of reach. Default: 6.
    retries: Annotated[Count, Field(le=100)] | None = None


_OPENAI = ("OPENAI_BASE_URL", "OPENAI_API_BASE")
# The variables that litellm reads, in its order, where they are not just <PROVIDER>_API_BASE.
_VARIABLES = {
    "openai": _OPENAI,
    "custom_openai": _OPENAI,
    "aiohttp_openai": _OPENAI,
    "text-completion-openai": _OPENAI,
    "anthropic": ("ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"),
    "ai21_chat": ("AI21_API_BASE",),
    "azure_text": ("AZURE_API_BASE",),
    "bedrock": ("AWS_BEDROCK_RUNTIME_ENDPOINT",),
    "cohere_chat": ("COHERE_API_BASE",),
    "fireworks_ai": ("FIREWORKS_API_BASE",),
    "friendliai": ("FRIENDLI_API_BASE",),
    "huggingface": ("HF_API_BASE", "HUGGINGFACE_API_BASE"),
    "meta_llama": ("LLAMA_API_BASE",),
    "mistral": ("MISTRAL_AZURE_API_BASE",),
    "ollama_chat": ("OLLAMA_API_BASE",),
    "scx-ai": ("SCX_API_BASE",),
    "tensormesh": ("TENSORMESH_SERVERLESS_BASE_URL",),
    "vertex_ai": ("VERTEXAI_API_BASE",),
    "vispark": ("VISPARK_LAB_API_BASE",),
    "watsonx": ("WATSONX_API_BASE", "WATSONX_URL", "WX_URL", "WML_URL"),
}
# How the names begin that litellm accepts with no provider. It gives the rest to OpenAI, or
# to providers that are seldom moved.
_BARE_NAMES = {"claude": "anthropic", "gemini": "vertex_ai", "command": "cohere_chat"}
# To name one of these is the same as to name none.
_OWN_ADDRESSES = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "openrouter": "https://openrouter.ai/api/v1",
}
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def endpoint_problem(url: str) -> str | None:
    """Say why a URL cannot be an endpoint, if so. It never quotes the URL, which may hold a key."""
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        return "The endpoint is not a valid URL."
    if "@" in url or parts.query or parts.fragment or looks_like_key(url.replace("/", " ")):
        return (
            "An endpoint is stored with the episode, so it cannot hold a user, a password, a key "
            "or a `?` part. Put the key in an environment variable."
        )
    if parts.scheme not in ("http", "https") or not host or re.search(r"\s", url):
        return "An endpoint is an http or https URL, such as http://127.0.0.1:8000/v1."
    return None


def resolved_endpoint(settings: ModelSettings) -> str | None:
    """Return the address that this model's requests go to, or None for its provider's own.

    It is the `endpoint` setting, or else the environment variable that litellm reads for the
    provider. The result is for comparing and showing, not for calling: it has one spelling for one
    address, and no user, password, key or query.
    """
    provider = _provider_of(settings.model or "")
    variables = _VARIABLES.get(provider, (f"{provider.upper().replace('-', '_')}_API_BASE",))
    url = settings.endpoint or next(filter(None, map(os.environ.get, variables)), None)
    address = url and _normalised(url)
    return None if not address or address == _OWN_ADDRESSES.get(provider) else address


def _provider_of(model: str) -> str:
    provider, slash, _ = model.partition("/")
    return provider if slash else _BARE_NAMES.get(model.partition("-")[0], "openai")


def _normalised(url: str) -> str:
    # A variable is not validated as a setting is, so the secrets go before it is parsed.
    bare = re.split(r"[?#]", re.sub(r"^([^/]*//)?.*@", r"\1", url.strip()))[0]
    bare = "/".join(redact(part) if n > 2 else part for n, part in enumerate(bare.split("/")))
    try:
        parts = urlsplit(bare)
    except ValueError:
        return bare
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
    return parts._replace(netloc=host).geturl().rstrip("/")
