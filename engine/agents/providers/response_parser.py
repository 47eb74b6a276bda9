"""Parses one attempt's response, from the provider's own JSON where it can: litellm alters it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.agents.providers import error_table
from engine.agents.providers.errors import FailedAttempt
from engine.agents.providers.http_capture import HttpCapture
from engine.agents.providers.reply_text import parse_reply_text, split_chunks
from engine.agents.providers.usage import Pricing, measure
from engine.agents.sanitize import to_storable
from engine.events import Usage

# httpx's errors, by when they come.
_AFTER_SENDING = {"ReadError", "ReadTimeout", "RemoteProtocolError"}
_ON_THE_WAY = {"TransportError", "ConnectionError", "TimeoutError"}
_CODES = ("code", "type", "status", "reason", "error_type", "error_code", "limit_source", "quotaId")
# These quote the prompt or the reply, whose words say nothing of the error.
_QUOTED = ("input", "failed_generation", "flagged_input")
# Anthropic, Bedrock, Ollama, Cohere.
_FINISH_KEYS = ("stop_reason", "stopReason", "done_reason", "finish_reason")


@dataclass(frozen=True)
class Completion:
    """The assistant message of one successful attempt."""

    message: dict[str, Any]
    finish_reason: str | None
    usage: Usage
    seconds: float


@dataclass(frozen=True)
class LitellmResult:
    """What litellm returned for an attempt: its response as a dict and its cost, or its error."""

    response: dict[str, Any]
    cost: Any = None
    error: Exception | None = None


def parse_response(
    capture: HttpCapture, returned: LitellmResult, pricing: Pricing, seconds: float
) -> Completion | FailedAttempt:
    """Parse one attempt. The text of a failed one may still hold a key."""
    if capture.unsent:
        names = " or ".join(f"`{name}`" for name in capture.unsent)
        text = f"litellm does not pass {names} on to this model."
        return FailedAttempt(None, text, codes=[error_table.SETTING_NOT_SENT])
    if returned.error and capture.response is None:
        return _without_response(returned.error)
    body = capture.body()
    choice = to_storable(next(iter(returned.response.get("choices", ())), {}))
    # litellm raises at some replies that are malformed but paid for. To ask again would hide both
    # their cost and the model's mistake.
    found = choice.get("message") or to_storable(_message_in(body))
    message = {k: v for k, v in (found or {}).items() if v not in (None, [], {})}
    theirs = returned.response.get("usage") or {}
    counted = (theirs.get("prompt_tokens"), theirs.get("completion_tokens"))
    usage = measure(_counts_in(body) or theirs, message, pricing, (counted, returned.cost))
    billed = usage if usage.input_tokens or usage.output_tokens or usage.cost else None
    finish = _finish_in(body)
    if failure := _stated_failure(capture, body, finish):
        failure.usage, failure.seconds = billed, seconds
        return failure
    ending = next((e for e, names in error_table.REPLY_FINISHES.items() if finish in names), None)
    if finish and not ending:
        text = f"Its finish reason was `{finish[:60]}`."
        return FailedAttempt(None, text, usage=billed, codes=[error_table.UNKNOWN_FINISH])
    if found is None or not (usage.output_tokens or _says_anything(message)):
        codes = [error_table.PROMPT_BLOCKED] if ending == "content_filter" else []
        return FailedAttempt(None, "The answer held no reply.", usage=billed, codes=codes)
    reason = choice.get("finish_reason") or ending if ending in (None, "stop") else ending
    return Completion(message, reason, usage, seconds)


def _stated_failure(capture: HttpCapture, body: Any, finish: str) -> FailedAttempt | None:
    response = capture.response
    status = None if response is None or response.is_success else response.status_code
    error = _error_in(body, is_error_status=status is not None)
    if response is not None and (status or error):
        error = error or _ErrorBody("", [], None, None)
        headers = {name.lower(): value.strip() for name, value in response.headers.items()}
        if error.retry_delay:
            headers.setdefault("retry-after", error.retry_delay)
        # Bedrock gives its code in a header.
        codes = [*error.codes, headers.get("x-amzn-errortype", "").partition(":")[0]]
        # Beside an error, a finish reason of "error" says less than the error does.
        finish = "" if finish in ("error", "failed") else finish
        text = error.message or capture.text()
        return FailedAttempt(status or error.status, text, headers, codes=codes, finish=finish)
    if _at(body, "promptFeedback", "blockReason"):
        return FailedAttempt(None, "The prompt was blocked.", codes=[error_table.PROMPT_BLOCKED])
    if finish in error_table.FAILED_FINISHES:
        return FailedAttempt(None, f"The provider broke off its answer ({finish}).", finish=finish)
    return None


def _without_response(error: Exception) -> FailedAttempt:
    causes = list(_causes(error))
    names = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    # litellm's advice is for programs that call it, and is to drop the setting.
    text = str(error).partition("Traceback (most recent call last)")[0].partition("To drop ")[0]
    if "HTTPStatusError" in names:
        # A provider that litellm calls in a thread, where nothing is captured.
        return FailedAttempt(getattr(error, "status_code", None), text)
    if names & _AFTER_SENDING:
        return FailedAttempt(None, text, codes=[error_table.CONNECTION_LOST])
    codes = [] if names & _ON_THE_WAY else [*names, error_table.NOT_SENT]
    return FailedAttempt(None, text, codes=codes)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _says_anything(message: dict[str, Any]) -> bool:
    said = parse_reply_text(message, None)
    others = ("tool_calls", "function_call", "refusal")
    return bool(said.text.strip() or said.reasoning or any(map(message.get, others)))


class _ErrorBody(NamedTuple):
    message: str
    codes: list[str]
    # A gateway that has already answered 200 gives its upstream's status here.
    status: int | None
    # Gemini's, in seconds.
    retry_delay: str | None


def _error_in(body: Any, *, is_error_status: bool) -> _ErrorBody | None:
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
        codes.append(error_table.PROMPT_BLOCKED)
    lines = [value for key, value in texts if key in ("message", "Message", "detail", "msg", "raw")]
    delay = next((value.removesuffix("s") for key, value in texts if key == "retryDelay"), None)
    status = error.get("code")
    is_status = isinstance(status, int) and 400 <= status < 600
    return _ErrorBody("\n".join(lines or codes), codes, status if is_status else None, delay)


def _finish_in(body: Any) -> str:
    """Return the provider's own finish reason in lower case, or the empty string."""
    # OpenRouter passes its upstream's on beside its own.
    upstream = str(_at(body, "choices", 0, "native_finish_reason")).lower()
    if upstream in error_table.FAILED_FINISHES:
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


def _counts_in(body: Any) -> dict[str, Any] | None:
    """Return the token counts, under the names of OpenAI's chat format."""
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


def _message_in(body: Any) -> dict[str, Any] | None:
    """Return the reply, if it is in one of OpenAI's formats, with its parts in the usual types."""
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
    """Yield every key and value of an error, and of the upstream's error that it quotes."""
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
