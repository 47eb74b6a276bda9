"""The model client: one call, with its retries, back-off and checks of the context."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from engine.agents.providers import error_table, send_queue
from engine.agents.providers.call_permits import CALL_LIMITER, CallAttempt, StopCheck
from engine.agents.providers.context_window import ContextWindow, PromptSizes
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
from engine.agents.providers.litellm_adapter import LitellmAdapter
from engine.agents.providers.reply_text import ReplyText, parse_reply_text
from engine.agents.providers.request_builder import as_stored, build_request, replaceable_parts
from engine.agents.providers.response_parser import Completion
from engine.agents.providers.settings import ModelSettings
from engine.agents.providers.usage import add
from engine.events import NO_REPLY, ModelCall, Usage

DEFAULT_RETRIES = 6
MAX_BACKOFF = 30.0
# If a provider asks for a longer wait, the call fails instead: the work can be resumed.
MAX_RETRY_AFTER = 600.0
GARBLED_CALL = "garbled_call"
# The key under which a stored call's reply holds the message of a `PromptCut`.
PROMPT_CUT = "prompt_cut"
_SETTINGS = (
    *("temperature", "top_p", "seed", "reasoning_effort"),
    *("max_tokens", "max_completion_tokens"),
)

ChatMessage = dict[str, Any]


@dataclass(frozen=True)
class ModelReply:
    """A model's reply, with the request that it answers and what it cost."""

    # Exactly what litellm was given, without the endpoint, the key and the text in `extra_body`.
    request: dict[str, Any]
    # The assistant's message with the provider's own fields, fit to store.
    message: ChatMessage
    finish_reason: str | None
    # Summed over every attempt that the provider counted.
    usage: Usage
    # The duration of the attempt that was answered.
    seconds: float
    retries: int
    dropped_settings: list[str]
    prompt_size: int | None = None

    @property
    def parsed(self) -> ReplyText:
        return parse_reply_text(self.message, self.finish_reason)


@dataclass
class _Attempts:
    """The state of one call across its attempts."""

    request: dict[str, Any] = field(default_factory=dict)
    retries: int = 0
    # What the provider counted for the attempts that gave no reply.
    billed: Usage | None = None


async def _never_stop() -> None:
    pass


class ModelClient:
    """Calls one model, and remembers its context use and what its provider has refused."""

    def __init__(self, settings: ModelSettings, check_stop: StopCheck = _never_stop) -> None:
        """`check_stop` is awaited before each attempt and during waits. It raises to stop."""
        self._settings, self._check_stop = settings, check_stop
        self._adapter: LitellmAdapter | None = None
        self._window, self._sizes = ContextWindow(), PromptSizes()
        # The parts that the provider has refused so far, which later requests put in another form.
        self.dropped: list[str] = []

    def recall(self, call: ModelCall) -> None:
        """Restore what a stored call shows of the provider, so that a resume sends the same.

        Older logs may list a setting as dropped, and their episodes go on without it.
        """
        self.dropped = list(call.dropped_settings)
        if call.prompt_size and call.usage.input_tokens:
            self._window.note(call.prompt_size, call.usage.input_tokens)

    def drop(self, part: str) -> None:
        """Put a part of later requests in another form. Calls in flight may each find the need."""
        if part not in self.dropped:
            self.dropped.append(part)

    async def ask(
        self,
        messages: list[ChatMessage],
        tools: Iterable[dict[str, Any]] | None = None,
        store_unanswered: Callable[[ModelReply], Awaitable[object]] | None = None,
    ) -> ModelReply:
        """Return the model's reply. Raise a ModelError, or what `check_stop` raises.

        If attempts were billed but gave no reply, `store_unanswered` gets their record first.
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
                cut = {PROMPT_CUT: str(error)} if isinstance(error, PromptCut) else {}
                nothing = Completion({"role": "assistant", **cut}, NO_REPLY, attempts.billed, 0.0)
                await store_unanswered(self._reply(attempts, nothing, attempts.billed))
            raise

    async def _ask(
        self, messages: list[ChatMessage], tools: list[dict[str, Any]], attempts: _Attempts
    ) -> ModelReply:
        adapter = self._adapter = self._adapter or await LitellmAdapter.open(self._settings)
        model, context = str(self._settings.model), adapter.context
        if tools and adapter.provider == "ollama":
            # litellm would imitate tools with a prompt of its own, which we could not record.
            raise ToolsRefused(f"{model}: for native tools, write `ollama_chat/`.")
        # The retries that count against the limit, and the provider's answers as of the last 429.
        failures, limited_at = 0, None
        while True:
            request = attempts.request = build_request(
                self._settings, adapter.provider, messages, tools, self.dropped
            )
            size = self._sizes.of(request)
            if context and self._window.is_full(size, context, self._settings.max_tokens):
                raise ContextOverflow(
                    f"{model}: the request overflows its context of {context:,} tokens, with "
                    "room for a reply. If the model can hold more, set `context`."
                )
            await self._check_stop()
            answer, answered = await self._attempt(adapter, request, attempts.retries + 1)
            if isinstance(answer, Completion):
                earlier, attempts.billed = attempts.billed, add(attempts.billed, answer.usage)
                self._check_context(answer, size, context, is_conversation=len(messages) > 2)
                return self._reply(attempts, answer, attempts.billed, None if earlier else size)
            if answer.kind is FailureKind.BROKEN_CALL:
                message = {"role": "assistant", "error": str(answer)}
                broken = Completion(message, GARBLED_CALL, answer.usage or Usage(), answer.seconds)
                return self._reply(attempts, broken, add(attempts.billed, broken.usage))
            if answer.usage:
                attempts.billed = add(attempts.billed, answer.usage)
            if limited_at not in (None, answered):
                # The provider serves other episodes, so this call has only been unlucky.
                failures = 0
            limited_at = answered if answer.status == 429 else None
            if answer.kind in error_table.RETRYABLE:
                await self._back_off(answer, failures, attempts.retries + 2)
                attempts.retries, failures = attempts.retries + 1, failures + 1
            elif (part := answer.rule.replaces) in replaceable_parts(request):
                self.drop(str(part))
            else:
                raise self._error(answer, request)

    def _reply(
        self, attempts: _Attempts, answer: Completion, usage: Usage, size: int | None = None
    ) -> ModelReply:
        return ModelReply(
            as_stored(attempts.request),
            answer.message,
            answer.finish_reason,
            usage,
            answer.seconds,
            attempts.retries,
            list(self.dropped),
            size,
        )

    async def _attempt(
        self, adapter: LitellmAdapter, request: dict[str, Any], number: int
    ) -> tuple[Completion | FailedAttempt, int]:
        """Send one request. Also return how many calls the provider had answered before it."""
        attempt = CallAttempt(adapter.provider, self._settings, request, number)
        async with CALL_LIMITER.get().permit(attempt, self._check_stop) as permit:
            end_turn = await send_queue.wait_for_turn()
            try:
                # A stop may have come during that wait.
                await self._check_stop()
                answer = await adapter.send(request, on_sending=end_turn)
            except FailedAttempt as failure:
                permit.outcome = failure
                return failure, permit.answered
            finally:
                end_turn()
            permit.outcome = answer.usage
            return answer, permit.answered

    def _check_context(
        self, answer: Completion, size: int, context: int | None, *, is_conversation: bool
    ) -> None:
        """Raise if the counts show that the server cut the prompt, or had no room to reply."""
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

    async def _back_off(self, failure: FailedAttempt, retries: int, next_attempt: int) -> None:
        """Wait before the next attempt, or raise if there is to be none."""
        model, allowed = str(self._settings.model), self._settings.retries
        trouble = failure.rule.cause + (f" ({failure.status})" if failure.status == 429 else "")
        if retries >= (DEFAULT_RETRIES if allowed is None else allowed):
            where = f" from {self._settings.endpoint}" if self._settings.endpoint else ""
            raise RetriesExhausted(
                f"{model}: {trouble} in {retries + 1} attempt(s){where}. {failure}"
            )
        told = failure.retry_after
        if told and told > MAX_RETRY_AFTER:
            raise RetriesExhausted(f"{model}: {trouble}, and told to wait {told:,.0f} s. {failure}")
        # Jitter keeps the seats of a simultaneous round from all coming back at once.
        backoff = min(2.0**retries, MAX_BACKOFF) * random.uniform(0.75, 1.25)
        seconds = backoff if told is None else told
        async with CALL_LIMITER.get().waiting(model, trouble, next_attempt, seconds):
            await wait(seconds, self._check_stop)

    def _error(self, failure: FailedAttempt, request: dict[str, Any]) -> ModelError:
        model, rule = self._settings.model, failure.rule
        cause = rule.cause
        if rule is error_table.UNKNOWN:
            cause += f" ({failure.status})"
        text = f"{model}: {cause}. {failure}"
        # A provider's message need not use our name for the setting that it means.
        given = ", ".join(f"`{name}: {request[name]}`" for name in _SETTINGS if name in request)
        if given and (rule in (error_table.UNKNOWN, error_table.SETTING_REFUSED)):
            text += f" The request had {given}."
        if rule.kind is FailureKind.TOO_LONG:
            room = error_table.oversized_reply_room(rule, failure.text, self._settings.max_tokens)
            if room:
                return ModelUnusable(
                    f"{model}: the {room:,} tokens that are kept for the reply fill most of its "
                    f"context. Set a lower `max_tokens`. {failure}"
                )
            cap = " A lower `max_tokens` leaves more room." if self._settings.max_tokens else ""
            return ContextOverflow(text + cap)
        if rule.replaces == "tools" and "tools" in request:
            return ToolsRefused(text)
        errors = {FailureKind.UNUSABLE: ModelUnusable, FailureKind.FILTERED: ContentFiltered}
        return errors.get(rule.kind, NonRetryableError)(text)


async def wait(seconds: float, check_stop: StopCheck) -> None:
    """Sleep, and await `check_stop` twice a second."""
    clock = asyncio.get_running_loop().time
    until = clock() + seconds
    while (left := until - clock()) > 0:
        await check_stop()
        await asyncio.sleep(min(left, 0.5))
