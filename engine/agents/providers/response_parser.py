"""Turns what came back from one attempt into a reply, or into the failure that it was."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.agents.providers import error_table
from engine.agents.providers import response_body as raw
from engine.agents.providers.errors import FailedAttempt
from engine.agents.providers.http_capture import HttpCapture
from engine.agents.providers.reply_text import parse_reply_text
from engine.agents.providers.usage import Pricing, measure
from engine.agents.sanitize import to_storable
from engine.events import Usage

# httpx's errors, by when they come.
_AFTER_SENDING = {"ReadError", "ReadTimeout", "RemoteProtocolError"}
_ON_THE_WAY = {"TransportError", "ConnectionError", "TimeoutError"}


@dataclass(frozen=True)
class Completion:
    message: dict[str, Any]
    finish_reason: str | None
    usage: Usage
    seconds: float


@dataclass(frozen=True)
class LitellmResult:
    """What litellm made of the attempt: its response as a dict and its cost, or its error."""

    response: dict[str, Any]
    cost: Any = None
    error: Exception | None = None


def result_of(
    wire: HttpCapture, returned: LitellmResult, pricing: Pricing, seconds: float
) -> Completion | FailedAttempt:
    """A failure's text may still hold a key."""
    if wire.unsent:
        names = " or ".join(f"`{name}`" for name in wire.unsent)
        text = f"litellm does not pass {names} on to this model."
        return FailedAttempt(None, text, codes=[error_table.SETTING_NOT_SENT])
    if returned.error and wire.response is None:
        return _without_response(returned.error)
    body = wire.body()
    choice = to_storable(next(iter(returned.response.get("choices", ())), {}))
    # litellm raises at some replies that are ugly but paid for. To ask again would hide both
    # their cost and the model's mistake.
    found = choice.get("message") or to_storable(raw.message_in(body))
    message = {k: v for k, v in (found or {}).items() if v not in (None, [], {})}
    theirs = returned.response.get("usage") or {}
    counted = (theirs.get("prompt_tokens"), theirs.get("completion_tokens"))
    usage = measure(raw.counts_in(body) or theirs, message, pricing, (counted, returned.cost))
    billed = usage if usage.input_tokens or usage.output_tokens or usage.cost else None
    finish = raw.finish_in(body)
    if failure := _stated_failure(wire, body, finish):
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


def _stated_failure(wire: HttpCapture, body: Any, finish: str) -> FailedAttempt | None:
    response = wire.response
    status = None if response is None or response.is_success else response.status_code
    error = raw.error_in(body, is_error_status=status is not None)
    if response is not None and (status or error):
        error = error or raw.ErrorBody("", [], None, None)
        headers = {name.lower(): value.strip() for name, value in response.headers.items()}
        if error.retry_delay:
            headers.setdefault("retry-after", error.retry_delay)
        # Bedrock gives its code in a header.
        codes = [*error.codes, headers.get("x-amzn-errortype", "").partition(":")[0]]
        # Beside an error, a finish reason of "error" says less than the error does.
        finish = "" if finish in ("error", "failed") else finish
        text = error.message or wire.text()
        return FailedAttempt(status or error.status, text, headers, codes=codes, finish=finish)
    if raw.is_prompt_blocked(body):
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
        # A provider that litellm calls in a thread, where the wire is not heard.
        return FailedAttempt(getattr(error, "status_code", None), text)
    if names & _AFTER_SENDING:
        return FailedAttempt(None, text, codes=[error_table.CONNECTION_LOST])
    return FailedAttempt(
        None, text, codes=[] if names & _ON_THE_WAY else [*names, error_table.NOT_SENT]
    )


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
