"""The only module that touches litellm: one attempt at one call, with no retry of its own."""

import asyncio
import gc
import importlib
import logging
import os
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from engine.agents.model.copies import Copies
from engine.agents.model.faults import Barred, Failure
from engine.agents.model.keys import scrub
from engine.agents.model.settings import ModelSettings, Price
from engine.agents.model.usage import measure
from engine.agents.model.wire import Wire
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
_COST = "response_cost"

_litellm: Any = None
_importing = threading.Lock()
# By model and endpoint.
_providers: dict[tuple[str | None, str | None], str] = {}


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
        self._is_elsewhere = _is_elsewhere(settings, provider)
        self._copies = Copies()

    @classmethod
    async def open(cls, settings: ModelSettings) -> "Door":
        """The import takes seconds, during which a server must go on streaming."""
        if (key := (settings.model, settings.endpoint)) not in _providers:
            _providers[key] = await asyncio.to_thread(_find_provider, settings)
        return cls(settings, _providers[key])

    async def send(self, request: dict[str, Any]) -> Answer:
        """Raises Failure, or Barred."""
        settings, wire = self._settings, Wire()
        timeout = settings.timeout or DEFAULT_TIMEOUT
        options = {"api_base": settings.endpoint, "api_key": self._key(), "logger_fn": wire.note}
        copy = self._copies.lend(request)
        began = time.perf_counter()
        try:
            # litellm's timeout is for each read, so a server that trickles would outlast it.
            async with asyncio.timeout(timeout):
                response = await _litellm.acompletion(
                    **copy, **options, timeout=timeout + 1, num_retries=0, max_retries=0
                )
        except TimeoutError:
            raise Failure(408, f"No answer within {timeout:g} s.") from None
        except Exception as error:
            # litellm raises at some replies that are ugly but paid for. To ask again would hide
            # both their cost and the model's mistake.
            if (body := wire.reply()) is None:
                raise self._failure(error, _since(began)) from None
            listed = None
        else:
            self._copies.take_back(copy)
            body = response.model_dump(exclude_none=True, warnings=False)
            listed = None if self._is_elsewhere else response._hidden_params.get(_COST)
        seconds = _since(began)
        if not body.get("choices"):
            raise Failure(None, "The answer held no message.")
        choice = storable(body["choices"][0])
        filed = choice.get("provider_specific_fields")
        native = filed.get("native_finish_reason") if isinstance(filed, dict) else None
        if str(native).lower() in ("error", "network_error", "insufficient_system_resource"):
            raise Failure(None, f"The provider broke off its answer ({native}).")
        message = {k: v for k, v in choice["message"].items() if v not in (None, [], {})}
        counts = body.get("usage")
        if self.provider.startswith("ollama") and "prompt_eval_count" not in wire.answer:
            # Where this server gives no count, litellm puts in an estimate.
            counts = None
        usage = measure(counts, message, settings.price, listed)
        finish_reason = str(choice["finish_reason"]) if choice.get("finish_reason") else None
        return Answer(message, finish_reason, usage, seconds, wire.unsent(request))

    def _key(self) -> str | None:
        if (name := self._settings.key_env) is None:
            return None
        if key := os.environ.get(name, "").strip():
            return key
        raise Barred(f"{self._settings.model}: there is no key: {name} is not set.")

    def _failure(self, error: Exception, seconds: float) -> Failure:
        text = str(error).partition("Traceback (most recent call last)")[0]
        headers = getattr(error, "litellm_response_headers", None)
        headers = headers or getattr(getattr(error, "response", None), "headers", None) or {}
        # The code (`insufficient_quota`, `tool_use_failed`) is often clearer than the message.
        for source in (error, error.__context__, getattr(error.__context__, "__context__", None)):
            body = getattr(source, "body", None)
            code = body.get("code") if isinstance(body, dict) else getattr(source, "code", None)
            if isinstance(code, str) and not code.isdigit() and code not in text:
                text += f" ({code})"
        text = scrub(whole_characters(text), self._settings.key_env)
        status = getattr(error, "status_code", None)
        return Failure(status if isinstance(status, int) else None, text, dict(headers), seconds)


def _is_elsewhere(settings: ModelSettings, provider: str) -> bool:
    """A list price goes by name, and anybody's server can call its model `gpt-4o`."""
    if provider.startswith("azure"):
        return False
    names = (f"{provider.upper()}_{end}" for end in ("API_BASE", "BASE_URL"))
    return bool(settings.endpoint) or any(map(os.environ.get, names))


def list_price(settings: ModelSettings) -> Price | None:
    """What litellm's own table says, for an estimate. It asks no server, and takes seconds."""
    litellm, model = _load(), str(settings.model)
    provider, _, name = model.partition("/")
    listed = litellm.model_cost.get(model)
    if not listed and (bare := litellm.model_cost.get(name)):
        listed = bare if str(bare.get("litellm_provider")).startswith(provider) else None
    if not listed or _is_elsewhere(settings, provider if name else listed["litellm_provider"]):
        return None
    read, written = (listed.get(f"{way}_cost_per_token") for way in ("input", "output"))
    return Price(input=read * 1e6, output=written * 1e6) if read and written else None


def _since(began: float) -> float:
    return round(time.perf_counter() - began, 3)


def _find_provider(settings: ModelSettings) -> str:
    litellm, model = _load(), str(settings.model)
    try:
        return str(litellm.get_llm_provider(model, api_base=settings.endpoint)[1])
    except litellm.BadRequestError:
        prefix, slash, _ = model.partition("/")
        providers = [provider.value for provider in litellm.provider_list]
        # The models on a user's own server are on no list.
        models = [] if settings.endpoint else litellm.model_list
        hint = did_you_mean(prefix, providers if slash else models)
        raise Barred(
            f"{model}: litellm knows no such {'provider' if slash else 'model'}.{hint} Write "
            f"provider/model; on an OpenAI-compatible server that is `openai/{model}`."
        ) from None


def _load() -> Any:
    global _litellm
    with _importing:
        if _litellm is None:
            for name, value in _ENVIRONMENT.items():
                os.environ.setdefault(name, value)
            with _uncollected():
                litellm: Any = importlib.import_module("litellm")
                # The first call would import these, on the event loop.
                importlib.import_module("openai.resources")
            litellm.suppress_debug_info = True
            if "LITELLM_LOG" not in os.environ:
                logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
            warnings.filterwarnings("ignore", "Pydantic serializer warnings|Items? .* `ReadOnly`")
            _litellm = litellm
    return _litellm


@contextmanager
def _uncollected() -> Iterator[None]:
    """litellm's million objects live for good, so no collection need walk them, now or later."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        if was_enabled:
            gc.enable()
