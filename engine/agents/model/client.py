"""Asks a model, and sees it through a provider's bad moments. It knows no seat and no prompt."""

import asyncio
import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from engine.agents.model.door import Answer, Door
from engine.agents.model.faults import (
    Barred,
    ContextOverflow,
    Exhausted,
    Failure,
    Fatal,
    Filtered,
    Kind,
    ToolsRefused,
)
from engine.agents.model.reply_text import ReplyText, read_text
from engine.agents.model.settings import ModelSettings
from engine.agents.model.traffic import TRAFFIC, Attempt, Gate
from engine.events import Usage
from engine.requests import PARAGRAPH

DEFAULT_RETRIES = 6
LONGEST_BACKOFF = 30.0
# Told to wait longer than this, it is kinder to stop: the work can be resumed.
LONGEST_WAIT = 600.0
GARBLED_CALL = "garbled_call"

Message = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    # Exactly what litellm was given, but for the endpoint and the key.
    request: dict[str, Any]
    # The assistant's message with the provider's own fields, fit to store.
    message: Message
    finish_reason: str | None
    usage: Usage
    # Of the attempt that was answered.
    seconds: float
    retries: int
    dropped_settings: list[str]

    @property
    def said(self) -> ReplyText:
        return read_text(self.message, self.finish_reason)


async def _no_gate() -> None:
    pass


class Client:
    def __init__(self, settings: ModelSettings, gate: Gate = _no_gate) -> None:
        """`gate` is awaited before each attempt and twice a second between. It raises to stop."""
        self._settings, self._gate = settings, gate
        self._door: Door | None = None
        # What the provider has refused so far, which later requests leave out.
        self.dropped: list[str] = []

    async def ask(
        self, messages: list[Message], tools: Iterable[dict[str, Any]] | None = None
    ) -> Reply:
        """Raises Fatal (Barred and ToolsRefused are such), Exhausted or ContextOverflow."""
        try:
            return await self._ask(messages, tools)
        except (Barred, Exhausted) as error:
            TRAFFIC.get().gave_up(error)
            raise

    async def _ask(self, messages: list[Message], tools: Iterable[dict[str, Any]] | None) -> Reply:
        door = self._door = self._door or await Door.open(self._settings)
        model, retries = str(self._settings.model), 0
        functions = [{"type": "function", "function": tool} for tool in tools or ()]
        if functions and door.provider == "ollama":
            # litellm would imitate tools with a prompt of its own, which we could not record.
            raise ToolsRefused(f"{model}: for native tools, write `ollama_chat/`.")
        # The retries that count against the limit, and the provider's answers as of the last 429.
        strikes, limited_at = 0, None
        while True:
            request = self._request(messages, functions, door.provider)
            await self._gate()
            answer, answered = await self._attempt(door, request)
            if isinstance(failure := answer, Failure):
                if limited_at not in (None, answered):
                    # The provider serves other episodes, so this call has only been unlucky.
                    strikes = 0
                limited_at = answered if failure.status == 429 else None
                if not (functions and failure.is_garbled_call):
                    used = await self._recover(failure, request, strikes)
                    retries, strikes = retries + used, strikes + used
                    continue
                message = {"role": "assistant", "error": str(failure)}
                answer = Answer(message, GARBLED_CALL, Usage(), failure.seconds)
            assert isinstance(answer, Answer)
            self.dropped += answer.unsent
            return Reply(
                request,
                answer.message,
                answer.finish_reason,
                answer.usage,
                answer.seconds,
                retries,
                list(self.dropped),
            )

    async def _attempt(self, door: Door, request: dict[str, Any]) -> tuple[Answer | Failure, int]:
        """With it comes the number of calls that the provider had answered before."""
        attempt = Attempt(door.provider, self._settings, request)
        async with TRAFFIC.get().slot(attempt, self._gate) as slot:
            try:
                answer = await door.send(request)
            except Failure as failure:
                slot.outcome = failure
                return failure, slot.answered
            slot.outcome = answer.usage
            return answer, slot.answered

    async def _recover(self, failure: Failure, request: dict[str, Any], retries: int) -> int:
        """Readies the next attempt, and says how many retries that used up; or raises."""
        model, allowed = str(self._settings.model), self._settings.retries
        if failure.is_overflow:
            raise ContextOverflow(f"{model}: the request overflows its context. {failure}")
        if failure.kind is Kind.FILTERED:
            raise Filtered(f"{model}: the provider's content filter blocked the request. {failure}")
        if cause := failure.cause:
            raise Barred(f"{model}: {cause}. {failure}")
        if setting := failure.refused_setting(_optional_parts(request), model):
            self.dropped.append(setting)
            return 0
        if "tools" in request and failure.refuses_tools:
            raise ToolsRefused(f"{model}: it takes no tools. {failure}")
        if not failure.may_pass:
            raise Fatal(f"{model}: the request was refused ({failure.status}). {failure}")
        trouble = "rate limited (429)" if failure.status == 429 else "no answer"
        if retries >= (DEFAULT_RETRIES if allowed is None else allowed):
            where = f" from {self._settings.endpoint}" if self._settings.endpoint else ""
            raise Exhausted(f"{model}: {trouble} in {retries + 1} attempt(s){where}. {failure}")
        told = failure.retry_after
        if told and told > LONGEST_WAIT:
            raise Exhausted(f"{model}: {trouble}, and told to wait {told:,.0f} s. {failure}")
        # Jitter keeps the seats of a simultaneous round from all coming back at once.
        backoff = min(2.0**retries, LONGEST_BACKOFF) * random.uniform(0.75, 1.25)
        await wait(backoff if told is None else told, self._gate)
        return 1

    def _request(
        self, messages: list[Message], functions: list[dict[str, Any]], provider: str
    ) -> dict[str, Any]:
        settings, dropped = self._settings, self.dropped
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
        request: dict[str, Any] = {"model": settings.model, "messages": messages}
        request |= {k: v for k, v in optional.items() if v is not None and k not in dropped}
        if functions:
            request["tools"] = functions
        claude = provider in ("anthropic", "bedrock", "vertex_ai") and "claude" in request["model"]
        if claude and "cache_control" not in dropped:
            # Claude caches only up to a mark. The last message changes, so mark those before it.
            marks = sorted({0, max(0, len(messages) - 3)})
            request[_CACHE_MARKS] = [{"location": "message", "index": index} for index in marks]
        return request


async def wait(seconds: float, gate: Gate) -> None:
    clock = asyncio.get_running_loop().time
    until = clock() + seconds
    while (left := until - clock()) > 0:
        await gate()
        await asyncio.sleep(min(left, 0.5))


_CACHE_MARKS = "cache_control_injection_points"


def _optional_parts(request: dict[str, Any]) -> set[str]:
    messages = request["messages"]
    present = {
        "cache_control": _CACHE_MARKS in request,
        "system_message": messages[0]["role"] == "system",
        "provider_fields": any(message != _plain(message) for message in messages),
    }
    return set(request) | {name for name, there in present.items() if there}


def _plain(message: Message) -> Message:
    plain = {k: v for k, v in message.items() if k in ("role", "content", "tool_call_id")}
    if calls := message.get("tool_calls"):
        plain["tool_calls"] = [{k: call[k] for k in ("id", "type", "function")} for call in calls]
    return plain
