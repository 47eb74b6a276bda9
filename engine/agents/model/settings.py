"""Which model to call, and how. None is the provider's default."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from engine.agents.model.keys import looks_like_key
from engine.yamlfile import Data


def endpoint_problem(url: str) -> str | None:
    """It never quotes the URL, which may hold a key."""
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


_NUMBER = BeforeValidator(_not_a_flag)
Amount = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False), _NUMBER]
Count = Annotated[int, Field(ge=0, le=100_000_000), _NUMBER]
Endpoint = Annotated[str, AfterValidator(_endpoint)]
Effort = Annotated[
    Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(_lower)
]


class Price(Data):
    """US dollars for a million tokens."""

    input: Amount
    output: Amount
    cached_input: Amount | None = None
    cache_write: Amount | None = None


class ModelSettings(Data):
    model: str | None = None
    endpoint: Endpoint | None = None
    # The name of the environment variable that holds the key.
    key_env: str | None = None
    temperature: Annotated[Amount, Field(le=2)] | None = None
    reasoning_effort: Effort | None = None
    # For one reply.
    max_tokens: Annotated[Count, Field(ge=1)] | None = None
    # The tokens that the model can hold, prompt and reply together.
    context: Annotated[Count, Field(ge=1)] | None = None
    price: Price | None = None
    # Seconds, for one attempt.
    timeout: Annotated[Amount, Field(gt=0)] | None = None
    retries: Annotated[Count, Field(le=100)] | None = None
