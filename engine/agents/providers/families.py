"""What some model families need in a request, as told from the model's name."""

import re
from functools import lru_cache

from engine.agents.providers.settings import ModelSettings

# Ollama keeps 4,096 tokens unless it is told otherwise, which is less than many a first prompt.
OLLAMA_CONTEXT = 32_768
INTERLEAVED_THINKING = {"anthropic-beta": "interleaved-thinking-2025-05-14"}

_Version = tuple[int, int]
_NUMBER = r"(\d+)(?:[-.](\d)(?!\d))?"


@lru_cache
def takes_cache_control(model: str, provider: str) -> bool:
    """Whether the model caches a prefix only up to Anthropic's `cache_control` mark."""
    routes = ("anthropic", "bedrock", "vertex_ai", "azure_ai", "openrouter")
    return provider in routes and _claude(model) is not None


@lru_cache
def takes_cache_breakpoints(model: str, provider: str) -> bool:
    """Whether the model caches a prefix only up to OpenAI's breakpoint."""
    return provider in ("openai", "azure", "openrouter") and _gpt(model) >= (5, 6)


def cache_write_rate(model: str) -> float | None:
    """Return the price of a cache write for the default time, as a multiple of the input price."""
    return 1.25 if _claude(model) or _gpt(model) >= (5, 6) else None


@lru_cache
def may_use_responses_route(model: str, provider: str) -> bool:
    """Whether litellm may use OpenAI's Responses API, whose default requires every argument."""
    is_openais = _gpt(model) >= (5, 0) or re.search(r"codex|(^|/)o\d", model) is not None
    routes = ("openai", "azure", "azure_ai", "bedrock_mantle", "chatgpt", "github_copilot")
    return "responses/" in model or (is_openais and provider in routes)


def binds_reasoning_to_history(model: str) -> bool:
    """Whether the model refuses its own past reasoning once an earlier message has changed."""
    return (_claude(model) or (0, 0)) >= (5, 1)


def thinks_once_a_turn(settings: ModelSettings) -> bool:
    """Whether the model thinks only after a user message, and not a tool result: Claude to 4.5."""
    version = _claude(str(settings.model))
    return settings.reasoning_effort not in (None, "none") and (version or (9, 0)) <= (4, 5)


def takes_interleaving_header(model: str) -> bool:
    """Whether the `INTERLEAVED_THINKING` header reaches the model by this route."""
    return model.startswith(("claude", "anthropic/", "vertex_ai/", "azure_ai/"))


def needs_scene_from_user(settings: ModelSettings) -> bool:
    """Whether the scene must be a user message for the model to think on each turn.

    That is so where the header does not arrive, or is ignored, as by Haiku 4.5 and Claude 3.
    """
    model = str(settings.model)
    ignores = "haiku" in model or "claude-3" in model
    return thinks_once_a_turn(settings) and (ignores or not takes_interleaving_header(model))


def ollama_context(settings: ModelSettings) -> int | None:
    """Return the context size to ask of a local Ollama. Its cloud models always have their own."""
    model = str(settings.model)
    is_local = model.startswith(("ollama/", "ollama_chat/")) and not model.endswith("cloud")
    return (settings.context or OLLAMA_CONTEXT) if is_local else None


def _claude(model: str) -> _Version | None:
    if found := re.search(rf"claude-(?:[a-z]+-)?v?{_NUMBER}", model):
        return int(found[1]), int(found[2] or 0)
    # An alias such as `claude-opus-latest` is of the newest.
    return (99, 0) if "claude" in model else None


def _gpt(model: str) -> _Version:
    # Azure writes 3.5 as 35.
    found = re.search(rf"gpt-(?!35){_NUMBER}", model)
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)
