"""Reads the facts that decide an outcome from a provider's own JSON, in any of the usual shapes."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from engine.agents.providers.error_table import FAILED_FINISHES, PROMPT_BLOCKED
from engine.agents.providers.reply_text import split_chunks

_CODES = ("code", "type", "status", "reason", "error_type", "error_code", "limit_source", "quotaId")
# These quote the prompt or the reply, whose words say nothing of the error.
_QUOTED = ("input", "failed_generation", "flagged_input")


class ErrorBody(NamedTuple):
    message: str
    codes: list[str]
    # A gateway that has already answered 200 gives its upstream's status here.
    status: int | None
    # Gemini's, in seconds.
    retry_delay: str | None


def error_in(body: Any, *, is_error_status: bool) -> ErrorBody | None:
    body = _at(body, 0) or body
    error = _at(body, "error") or _at(body, "choices", 0, "error")
    if not (error or (is_error_status and isinstance(body, dict))):
        return None
    error = error if isinstance(error, dict) else {"message": error} if error else body
    fields = list(_fields(error))
    texts = [(key, value) for key, value in fields if isinstance(value, str)]
    codes = [value for key, value in texts if key in _CODES]
    if isinstance(param := error.get("param"), str):
        codes.append(f"{error.get('code') or 'invalid'}:{param}")
    if _at(error, "metadata", "flagged_input") is not None:
        codes.append(PROMPT_BLOCKED)
    lines = [value for key, value in texts if key in ("message", "Message", "detail", "msg", "raw")]
    delay = next((value.removesuffix("s") for key, value in texts if key == "retryDelay"), None)
    status = error.get("code")
    is_status = isinstance(status, int) and 400 <= status < 600
    return ErrorBody("\n".join(lines or codes), codes, status if is_status else None, delay)


def is_prompt_blocked(body: Any) -> bool:
    return bool(_at(body, "promptFeedback", "blockReason"))


def finish_in(body: Any) -> str:
    """The provider's own finish reason in lower case, or nothing."""
    # OpenRouter passes its upstream's on beside its own.
    upstream = str(_at(body, "choices", 0, "native_finish_reason")).lower()
    if upstream in FAILED_FINISHES:
        return upstream
    found = (
        _at(body, "choices", 0, "finish_reason")
        or _at(body, "candidates", 0, "finishReason")
        or _at(body, "incomplete_details", "reason")
        or (_at(body, "object") == "response" and _at(body, "status"))
        or next(filter(None, (_at(body, key) for key in _FINISH_KEYS)), "")
    )
    # Gemini's OpenAI route writes "function_call_filter: MALFORMED_FUNCTION_CALL".
    return str(found).rpartition(": ")[2].lower()


# Anthropic, Bedrock, Ollama, Cohere.
_FINISH_KEYS = ("stop_reason", "stopReason", "done_reason", "finish_reason")


def counts_in(body: Any) -> dict[str, Any] | None:
    """The token counts, under the names of OpenAI's chat format."""
    if isinstance(used := _at(body, "usageMetadata"), dict):
        written = [used.get(name) for name in ("candidatesTokenCount", "thoughtsTokenCount")]
        return {
            "prompt_tokens": used.get("promptTokenCount"),
            "completion_tokens": sum(count for count in written if isinstance(count, int)),
            "total_tokens": used.get("totalTokenCount"),
            "prompt_tokens_details": {"cached_tokens": used.get("cachedContentTokenCount")},
        }
    if _at(body, "done") is not None:
        # Where Ollama gives no count, litellm puts in an estimate.
        read, wrote = body.get("prompt_eval_count"), body.get("eval_count")
        return {"prompt_tokens": read, "completion_tokens": wrote}
    if not isinstance(used := _at(body, "usage"), dict):
        return None
    if _at(body, "object") == "response":
        return used | {
            "prompt_tokens": used.get("input_tokens"),
            "completion_tokens": used.get("output_tokens"),
            "prompt_tokens_details": used.get("input_tokens_details"),
        }
    return used if "prompt_tokens" in used else None


def message_in(body: Any) -> dict[str, Any] | None:
    """The reply, if it is in one of OpenAI's formats, with its parts in their usual types."""
    if isinstance(output := _at(body, "output"), list):
        is_silent = all(_at(item, "type") == "reasoning" for item in output)
        return {"role": "assistant"} if is_silent else None
    if not isinstance(message := _at(body, "choices", 0, "message"), dict):
        return None
    if isinstance(message.get("content"), list):
        reasoning, message["content"] = split_chunks(message["content"])
        message["reasoning_content"] = message.get("reasoning_content") or reasoning or None
    try:
        for call in message.get("tool_calls") or []:
            call["function"] = dict(call.get("function") or {})
    except (ValueError, TypeError, AttributeError):
        return None
    return message


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def _fields(value: Any, depth: int = 8) -> Iterator[tuple[str, Any]]:
    """Every key and value within an error, and within the upstream's error that it quotes."""
    if isinstance(value, list) and depth:
        for item in value:
            yield from _fields(item, depth - 1)
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            inner = item
            if key == "raw" and isinstance(item, str):
                with suppress(ValueError, RecursionError):
                    inner = json.loads(item)
            if key not in _QUOTED:
                yield key, inner
                yield from _fields(inner, depth - 1)
