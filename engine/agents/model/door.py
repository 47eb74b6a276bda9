"""The only module that touches litellm: one attempt at one call, with no retry of its own."""

import asyncio
import importlib
import logging
import math
import os
import re
import threading
import time
import warnings
from dataclasses import dataclass, field
from typing import Any

import msgspec

from engine.agents.model.faults import Failure, Fatal
from engine.agents.model.keys import scrub
from engine.agents.model.settings import ModelSettings
from engine.agents.storable import storable, whole_characters
from engine.errors import did_you_mean
from engine.events import Usage

DEFAULT_TIMEOUT = 180.0

# Without these, importing litellm fetches files and reads any `.env` in the working folder.
_ENVIRONMENT = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_MODE": "PRODUCTION",
}
# What a setting is called on the wire, by any provider.
_TRACES = {"temperature": "temperature", "reasoning_effort": "reason|think|effort"}

_litellm: Any = None
_importing = threading.Lock()


@dataclass(frozen=True)
class Answer:
    message: dict[str, Any]
    finish_reason: str | None
    usage: Usage
    seconds: float
    # Settings that litellm left out without a word.
    unsent: list[str] = field(default_factory=list)


class Door:
    def __init__(self, settings: ModelSettings, provider: str) -> None:
        self._settings, self.provider = settings, provider

    @classmethod
    async def open(cls, settings: ModelSettings) -> "Door":
        """The import takes seconds, during which a server must go on streaming."""
        return cls(settings, await asyncio.to_thread(_find_provider, settings))

    async def send(self, request: dict[str, Any]) -> Answer:
        """Raises Failure, or Fatal."""
        settings, wire = self._settings, _Wire()
        timeout = settings.timeout or DEFAULT_TIMEOUT
        # A copy, because litellm changes the messages and tools that it is given.
        options = msgspec.json.decode(msgspec.json.encode(request))
        options.update(api_base=settings.endpoint, api_key=self._key(), logger_fn=wire.note)
        began = time.perf_counter()
        try:
            # litellm's timeout is for each read, so a server that trickles would outlast it.
            async with asyncio.timeout(timeout):
                response = await _litellm.acompletion(
                    **options, timeout=timeout + 1, num_retries=0, max_retries=0
                )
        except TimeoutError:
            raise Failure(408, f"No answer within {timeout:g} s.") from None
        except Exception as error:
            raise self._failure(error, round(time.perf_counter() - began, 3)) from None
        seconds = round(time.perf_counter() - began, 3)
        if not response.choices:
            raise Failure(None, "The answer held no message.")
        choice = response.choices[0].model_dump(exclude_none=True, warnings=False)
        native = choice.get("provider_specific_fields", {}).get("native_finish_reason")
        if str(native).lower() in ("error", "network_error", "insufficient_system_resource"):
            raise Failure(None, f"The provider broke off its answer ({native}).")
        message = {k: v for k, v in storable(choice["message"]).items() if v not in ([], {})}
        usage = self._usage(response, wire)
        return Answer(message, choice.get("finish_reason"), usage, seconds, wire.unsent(request))

    def _key(self) -> str | None:
        if (name := self._settings.key_env) is None:
            return None
        if key := os.environ.get(name, "").strip():
            return key
        raise Fatal(f"{self._settings.model}: there is no key: {name} is not set.")

    def _failure(self, error: Exception, seconds: float) -> Failure:
        text = str(error).partition("Traceback (most recent call last)")[0]
        headers = getattr(error, "litellm_response_headers", None)
        headers = headers or getattr(getattr(error, "response", None), "headers", None) or {}
        # The code (`insufficient_quota`, `tool_use_failed`) is often clearer than the message.
        code = getattr(error, "code", None)
        if isinstance(code, str) and not code.isdigit() and code not in text:
            text += f" ({code})"
        text = scrub(whole_characters(text), self._settings.key_env)
        status = getattr(error, "status_code", None)
        return Failure(status if isinstance(status, int) else None, text, dict(headers), seconds)

    def _usage(self, response: Any, wire: "_Wire") -> Usage:
        usage = getattr(response, "usage", None)
        read, written = (_count(usage, n) for n in ("prompt_tokens", "completion_tokens"))
        if self.provider.startswith("ollama"):
            # Where this server gives no count, litellm puts in an estimate.
            read = read if "prompt_eval_count" in wire.answer else None
            written = written if '"eval_count' in wire.answer else None
        # litellm writes 0 for a count that is missing. No request is empty, though a reply can be.
        message = response.choices[0].message
        if not written and (not read or message.content or message.tool_calls):
            written = None
        return Usage(read or None, written, self._cost(response, read or None, written))

    def _cost(self, response: Any, read: int | None, written: int | None) -> float | None:
        usage, price = getattr(response, "usage", None), self._settings.price
        if price and not (price.input or price.output or price.cached_input):
            return 0.0
        if not price and (billed := _positive(getattr(usage, "cost", None))):
            return billed
        if read is None or written is None:
            return None
        if price:
            details = getattr(usage, "prompt_tokens_details", None)
            cached = min(_count(details, "cached_tokens") or 0, read)
            rate = price.input if price.cached_input is None else price.cached_input
            return ((read - cached) * price.input + cached * rate + written * price.output) / 1e6
        if self._is_elsewhere():
            return None
        return _positive(response._hidden_params.get("response_cost"))

    def _is_elsewhere(self) -> bool:
        """A list price goes by name, and anybody's server can call its model `gpt-4o`."""
        if self.provider.startswith("azure"):
            return False
        names = (f"{self.provider.upper()}_{end}" for end in ("API_BASE", "BASE_URL"))
        return bool(self._settings.endpoint) or any(map(os.environ.get, names))


class _Wire:
    """What litellm really sent and received."""

    def __init__(self) -> None:
        self.body: Any = None
        self.answer = ""

    def note(self, details: dict[str, Any]) -> None:
        self.body = (details.get("additional_args") or {}).get("complete_input_dict") or self.body
        if isinstance(answer := details.get("original_response"), str):
            self.answer = answer

    def unsent(self, request: dict[str, Any]) -> list[str]:
        if not isinstance(self.body, dict):
            return []
        prose = ("model", "messages", "contents", "input", "prompt", "tools", "instructions")
        sent = str({k: v for k, v in self.body.items() if k not in prose and "system" not in k})
        return [
            name
            for name, trace in _TRACES.items()
            if request.get(name, "none") != "none" and not re.search(trace, sent, re.I)
        ]


def _count(source: Any, name: str) -> int | None:
    value = getattr(source, name, None)
    return value if isinstance(value, int) and 0 <= value < 2**31 else None


def _positive(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 < value < math.inf else None


def _find_provider(settings: ModelSettings) -> str:
    litellm, model = _load(), str(settings.model)
    try:
        return str(litellm.get_llm_provider(model, api_base=settings.endpoint)[1])
    except litellm.BadRequestError:
        prefix, slash, _ = model.partition("/")
        providers = [provider.value for provider in litellm.provider_list]
        hint = did_you_mean(prefix, providers if slash else litellm.model_list)
        raise Fatal(
            f"{model}: litellm knows no such {'provider' if slash else 'model'}.{hint} Write "
            f"provider/model; on an OpenAI-compatible server that is `openai/{model}`."
        ) from None


def _load() -> Any:
    global _litellm
    with _importing:
        if _litellm is None:
            for name, value in _ENVIRONMENT.items():
                os.environ.setdefault(name, value)
            litellm: Any = importlib.import_module("litellm")
            # The first call would import these, on the event loop.
            importlib.import_module("openai.resources")
            litellm.suppress_debug_info = True
            if "LITELLM_LOG" not in os.environ:
                logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
            warnings.filterwarnings("ignore", "Pydantic serializer warnings")
            _litellm = litellm
    return _litellm
