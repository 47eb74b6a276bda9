"""Builds the request that litellm is given, in the form that the model's provider accepts."""

from collections.abc import Collection
from typing import Any

from engine.agents.providers import families
from engine.agents.providers.redaction import without_text
from engine.agents.providers.settings import ModelSettings
from engine.requests import PARAGRAPH

# The key of a request that tells litellm which messages end a cached prefix.
CACHE_MARKS = "cache_control_injection_points"

_Json = dict[str, Any]


def build_request(
    settings: ModelSettings,
    provider: str,
    messages: list[_Json],
    tools: list[_Json],
    dropped: Collection[str],
) -> _Json:
    """Return litellm's arguments, without the endpoint and the key.

    `dropped` names the parts that the provider has refused. They are sent in another form.
    """
    model = str(settings.model)
    if "provider_fields" in dropped:
        messages = [_plain(message) for message in messages]
    if "system_message" in dropped and messages[0]["role"] == "system":
        text = PARAGRAPH.join(message["content"] for message in messages[:2])
        messages = [{"role": "user", "content": text}, *messages[2:]]
    # Some models take the cap only under its newer name.
    cap = "max_completion_tokens" if "max_tokens" in dropped else "max_tokens"
    optional = {
        "temperature": settings.temperature,
        "top_p": settings.top_p,
        "seed": settings.seed,
        "reasoning_effort": settings.reasoning_effort,
        cap: settings.max_tokens,
    }
    request: _Json = {"model": model, "messages": messages}
    request |= {k: v for k, v in optional.items() if v is not None and k not in dropped}
    if tools:
        if families.may_use_responses_route(model, provider):
            tools = [tool | {"strict": False} for tool in tools]
        request["tools"] = [{"type": "function", "function": tool} for tool in tools]
        if families.thinks_once_a_turn(settings) and families.takes_interleaving_header(model):
            request["extra_headers"] = families.INTERLEAVED_THINKING
    if context := families.ollama_context(settings):
        # Told not to truncate, newer versions refuse a prompt that is too long.
        request |= {"num_ctx": context, "extra_body": {"truncate": False}}
    if settings.extra_body:
        request["extra_body"] = request.get("extra_body", {}) | settings.extra_body
    if "cache_control" not in dropped:
        request |= _cache_marks(messages, model, provider)
    return request


def as_stored(request: _Json) -> _Json:
    """Return a request as the log keeps it. Logs are exported, and `extra_body` may be secret."""
    if "extra_body" not in request:
        return request
    return request | {"extra_body": without_text(request["extra_body"])}


def replaceable_parts(request: _Json) -> set[str]:
    """Return the parts of this request that `build_request` could send in another form."""
    messages = request["messages"]
    present = {
        "max_tokens": "max_tokens" in request,
        "cache_control": CACHE_MARKS in request,
        "system_message": messages[0]["role"] == "system",
        "provider_fields": any(message != _plain(message) for message in messages),
    }
    return {name for name, there in present.items() if there}


def _cache_marks(messages: list[_Json], model: str, provider: str) -> _Json:
    """Mark the prefix to cache, for models that need it. The last message changes, so has none."""
    if families.takes_cache_control(model, provider):
        most, options = 1, {}
    elif families.takes_cache_breakpoints(model, provider):
        # GPT reads the cache only at a mark, so the previous request's mark stays.
        most, options = 2, {"prompt_cache_options": {"mode": "explicit"}}
    else:
        return {}
    told = [n for n, message in enumerate(messages[:-1]) if message["role"] != "assistant"]
    marks = sorted({0, *told[-most:]})
    return {CACHE_MARKS: [{"location": "message", "index": index} for index in marks], **options}


def _plain(message: _Json) -> _Json:
    """Return a message without its provider's own fields, such as reasoning."""
    plain = {k: v for k, v in message.items() if k in ("role", "content", "tool_call_id")}
    if calls := message.get("tool_calls"):
        plain["tool_calls"] = [{k: call[k] for k in ("id", "type", "function")} for call in calls]
    return plain
