"""Asks a model, and sees it through a provider's bad moments. It knows no seat and no prompt."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from engine.agents.protocol import Halt
from engine.agents.providers import error_table, families
from engine.agents.providers.call_permits import CALL_LIMITER, CallAttempt, StopCheck
from engine.agents.providers.context_window import ContextWindow, prompt_size
from engine.agents.providers.error_table import FailureKind
from engine.agents.providers.errors import (
    ContentFiltered,
    ContextOverflow,
    FailedAttempt,
    ModelError,
    ModelUnusable,
    NonRetryableError,
    PromptCut,
    RetriesExhausted,
    ToolsRefused,
)
from engine.agents.providers.litellm_adapter import CACHE_MARKS, LitellmAdapter
from engine.agents.providers.reply_text import ReplyText, parse_reply_text
from engine.agents.providers.response_parser import Completion
from engine.agents.providers.settings import ModelSettings
from engine.agents.providers.usage import add
from engine.events import NO_REPLY, ModelCall, Usage
from engine.requests import PARAGRAPH

DEFAULT_RETRIES = 6
LONGEST_BACKOFF = 30.0
# Told to wait longer than this, it is kinder to stop: the work can be resumed.
MAX_RETRY_AFTER = 600.0
GARBLED_CALL = "garbled_call"
# In the record of the call that showed it, this holds the message of a `PromptCut`.
_PROMPT_CUT = "prompt_cut"
_SETTINGS = ("temperature", "reasoning_effort", "max_tokens", "max_completion_tokens")

ChatMessage = dict[str, Any]


@dataclass(frozen=True)
class ModelReply:
    # Exactly what litellm was given, but for the endpoint and the key.
    request: dict[str, Any]
    # The assistant's message with the provider's own fields, fit to store.
    message: ChatMessage
    finish_reason: str | None
    # Of every attempt that the provider counted.
    usage: Usage
    # Of the attempt that was answered.
    seconds: float
    retries: int
    dropped_settings: list[str]
    prompt_size: int | None = None

    @property
    def parsed(self) -> ReplyText:
        return parse_reply_text(self.message, self.finish_reason)


@dataclass
class _Attempts:
    """How one call has gone so far."""

    request: dict[str, Any] = field(default_factory=dict)
    retries: int = 0
    # What the provider counted for the attempts that gave no reply.
    billed: Usage | None = None


async def _no_gate() -> None:
    pass


class ModelClient:
    def __init__(self, settings: ModelSettings, gate: StopCheck = _no_gate) -> None:
        """`gate` is awaited before each attempt and twice a second between. It raises to stop."""
        self._settings, self._gate = settings, gate
        self._door: LitellmAdapter | None = None
        self._window = ContextWindow()
        # The parts that the provider has refused so far, which later requests put in another form.
        self.dropped: list[str] = []

    def recall(self, call: ModelCall) -> None:
        """Takes up what a stored call shows of the provider, so that a resumed episode goes on as
        it began. Older logs may list a setting as dropped, and their episodes go on without it.
        """
        self.dropped = list(call.dropped_settings)
        if call.prompt_size and call.usage.input_tokens:
            self._window.note(call.prompt_size, call.usage.input_tokens)

    async def ask(
        self,
        messages: list[ChatMessage],
        tools: Iterable[dict[str, Any]] | None = None,
        store_unanswered: Callable[[ModelReply], Awaitable[object]] | None = None,
    ) -> ModelReply:
        """Raises a ModelError, or what the gate raises.

        Before that, `store_unanswered` gets the record of any attempts that were billed.
        """
        attempts = _Attempts()
        try:
            return await self._ask(messages, list(tools or ()), attempts)
        except Exception as error:
            if isinstance(error, ModelError):
                error.usage = attempts.billed
            if isinstance(error, ModelUnusable | RetriesExhausted):
                CALL_LIMITER.get().gave_up(error)
            if attempts.billed and store_unanswered:
                cut = {_PROMPT_CUT: str(error)} if isinstance(error, PromptCut) else {}
                nothing = Completion({"role": "assistant", **cut}, NO_REPLY, attempts.billed, 0.0)
                await store_unanswered(self._reply(attempts, nothing, attempts.billed))
            raise

    async def _ask(
        self, messages: list[ChatMessage], tools: list[dict[str, Any]], attempts: _Attempts
    ) -> ModelReply:
        door = self._door = self._door or await LitellmAdapter.open(self._settings)
        model = str(self._settings.model)
        if tools and door.provider == "ollama":
            # litellm would imitate tools with a prompt of its own, which we could not record.
            raise ToolsRefused(f"{model}: for native tools, write `ollama_chat/`.")
        # The retries that count against the limit, and the provider's answers as of the last 429.
        strikes, limited_at = 0, None
        while True:
            request = attempts.request = self._request(messages, tools, door.provider)
            size = prompt_size(request)
            if door.context and self._window.is_full(size, door.context, self._settings.max_tokens):
                raise ContextOverflow(
                    f"{model}: the request overflows its context of {door.context:,} tokens, with "
                    "room for a reply. If the model can hold more, set `context`."
                )
            await self._gate()
            answer, answered = await self._attempt(door, request)
            if isinstance(answer, Completion):
                earlier, attempts.billed = attempts.billed, add(attempts.billed, answer.usage)
                self._check_context(answer, size, door.context, is_conversation=len(messages) > 2)
                return self._reply(attempts, answer, attempts.billed, None if earlier else size)
            if answer.kind is FailureKind.BROKEN_CALL:
                message = {"role": "assistant", "error": str(answer)}
                broken = Completion(message, GARBLED_CALL, answer.usage or Usage(), answer.seconds)
                return self._reply(attempts, broken, add(attempts.billed, broken.usage))
            if answer.usage:
                attempts.billed = add(attempts.billed, answer.usage)
            if limited_at not in (None, answered):
                # The provider serves other episodes, so this call has only been unlucky.
                strikes = 0
            limited_at = answered if answer.status == 429 else None
            if answer.kind in error_table.PASSING:
                await self._back_off(answer, strikes)
                attempts.retries, strikes = attempts.retries + 1, strikes + 1
            elif (part := answer.outcome.reform) in _parts_with_another_form(request):
                self.dropped.append(str(part))
            else:
                raise self._error(answer, request)

    def _reply(
        self, attempts: _Attempts, answer: Completion, usage: Usage, size: int | None = None
    ) -> ModelReply:
        return ModelReply(
            attempts.request,
            answer.message,
            answer.finish_reason,
            usage,
            answer.seconds,
            attempts.retries,
            list(self.dropped),
            size,
        )

    async def _attempt(
        self, door: LitellmAdapter, request: dict[str, Any]
    ) -> tuple[Completion | FailedAttempt, int]:
        """With it comes the number of calls that the provider had answered before."""
        attempt = CallAttempt(door.provider, self._settings, request)
        async with CALL_LIMITER.get().permit(attempt, self._gate) as slot:
            try:
                answer = await door.send(request)
            except FailedAttempt as failure:
                slot.outcome = failure
                return failure, slot.answered
            slot.outcome = answer.usage
            return answer, slot.answered

    def _check_context(
        self, answer: Completion, size: int, context: int | None, *, is_conversation: bool
    ) -> None:
        """Raises if the counts show that the server cut the prompt, or had no room to reply."""
        read, written = answer.usage.input_tokens, answer.usage.output_tokens or 0
        if not read:
            return
        self._window.note(size, read)
        if self._window.is_cut_by_server(is_conversation=is_conversation):
            raise PromptCut(
                f"{self._settings.model}: the prompt grows, but the server's count of it has "
                f"stopped near {read:,} tokens, so it drops what its context cannot hold. Give "
                "the server a larger context, or set `context` to the size that it has."
            )
        is_capped = written >= (self._settings.max_tokens or float("inf"))
        is_cut = answer.finish_reason == "length" and not is_capped
        if is_cut and self._window.ended_reply(read, written, context):
            raise ContextOverflow(
                f"{self._settings.model}: the request overflows its context, which cut the reply "
                f"off at {read + written:,} tokens in all."
            )

    async def _back_off(self, failure: FailedAttempt, retries: int) -> None:
        """Waits before the next attempt, or raises if there is to be none."""
        model, allowed = str(self._settings.model), self._settings.retries
        trouble = failure.outcome.cause + (f" ({failure.status})" if failure.status == 429 else "")
        if retries >= (DEFAULT_RETRIES if allowed is None else allowed):
            where = f" from {self._settings.endpoint}" if self._settings.endpoint else ""
            raise RetriesExhausted(
                f"{model}: {trouble} in {retries + 1} attempt(s){where}. {failure}"
            )
        told = failure.retry_after
        if told and told > MAX_RETRY_AFTER:
            raise RetriesExhausted(f"{model}: {trouble}, and told to wait {told:,.0f} s. {failure}")
        # Jitter keeps the seats of a simultaneous round from all coming back at once.
        backoff = min(2.0**retries, LONGEST_BACKOFF) * random.uniform(0.75, 1.25)
        await wait(backoff if told is None else told, self._gate)

    def _error(self, failure: FailedAttempt, request: dict[str, Any]) -> ModelError:
        model, outcome = self._settings.model, failure.outcome
        cause = outcome.cause
        if outcome is error_table.UNKNOWN:
            cause += f" ({failure.status})"
        text = f"{model}: {cause}. {failure}"
        # A provider's message need not use our name for the setting that it means.
        given = ", ".join(f"`{name}: {request[name]}`" for name in _SETTINGS if name in request)
        if given and (outcome in (error_table.UNKNOWN, error_table.SETTING_REFUSED)):
            text += f" The request had {given}."
        if outcome.kind is FailureKind.TOO_LONG:
            room = error_table.crowding_reply_room(outcome, failure.text, self._settings.max_tokens)
            if room:
                return ModelUnusable(
                    f"{model}: the {room:,} tokens that are kept for the reply fill most of its "
                    f"context. Set a lower `max_tokens`. {failure}"
                )
            cap = " A lower `max_tokens` leaves more room." if self._settings.max_tokens else ""
            return ContextOverflow(text + cap)
        if outcome.reform == "tools" and "tools" in request:
            return ToolsRefused(text)
        return {FailureKind.BARRED: ModelUnusable, FailureKind.FILTERED: ContentFiltered}.get(
            outcome.kind, NonRetryableError
        )(text)

    def _request(
        self, messages: list[ChatMessage], tools: list[dict[str, Any]], provider: str
    ) -> dict[str, Any]:
        settings, dropped, model = self._settings, self.dropped, str(self._settings.model)
        if "provider_fields" in dropped:
            messages = [_plain(message) for message in messages]
        if "system_message" in dropped and messages[0]["role"] == "system":
            text = PARAGRAPH.join(message["content"] for message in messages[:2])
            messages = [{"role": "user", "content": text}, *messages[2:]]
        optional = {
            "temperature": settings.temperature,
            "reasoning_effort": settings.reasoning_effort,
            # Some models take the cap only under its newer name.
            "max_completion_tokens" if "max_tokens" in dropped else "max_tokens": (
                settings.max_tokens
            ),
        }
        request: dict[str, Any] = {"model": model, "messages": messages}
        request |= {k: v for k, v in optional.items() if v is not None and k not in dropped}
        if tools:
            loose = {"strict": False} if families.may_use_responses_route(model, provider) else {}
            request["tools"] = [{"type": "function", "function": tool | loose} for tool in tools]
            if families.thinks_once_a_turn(settings) and families.takes_interleaving_header(model):
                request["extra_headers"] = families.INTERLEAVED_THINKING
        if context := families.ollama_context(settings):
            # Told not to truncate, newer versions refuse a prompt that is too long.
            request |= {"num_ctx": context, "extra_body": {"truncate": False}}
        if "cache_control" not in dropped:
            request |= _cache_marks(messages, model, provider)
        return request


def halt_if_prompts_were_cut(call: ModelCall | None) -> None:
    """The turns before such a stored call stay in the log, so no score may follow from them."""
    if call and call.finish_reason == NO_REPLY and (cause := call.reply.get(_PROMPT_CUT)):
        again = "Some turns were played on cut prompts, so start a new episode, or a new sweep."
        raise Halt("error", f"This episode cannot go on. {cause} {again}")


async def wait(seconds: float, gate: StopCheck) -> None:
    clock = asyncio.get_running_loop().time
    until = clock() + seconds
    while (left := until - clock()) > 0:
        await gate()
        await asyncio.sleep(min(left, 0.5))


def _cache_marks(messages: list[ChatMessage], model: str, provider: str) -> dict[str, Any]:
    """These models cache only up to a mark. The last message changes, so mark those before it."""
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


def _parts_with_another_form(request: dict[str, Any]) -> set[str]:
    messages = request["messages"]
    present = {
        "max_tokens": "max_tokens" in request,
        "cache_control": CACHE_MARKS in request,
        "system_message": messages[0]["role"] == "system",
        "provider_fields": any(message != _plain(message) for message in messages),
    }
    return {name for name, there in present.items() if there}


def _plain(message: ChatMessage) -> ChatMessage:
    plain = {k: v for k, v in message.items() if k in ("role", "content", "tool_call_id")}
    if calls := message.get("tool_calls"):
        plain["tool_calls"] = [{k: call[k] for k in ("id", "type", "function")} for call in calls]
    return plain
