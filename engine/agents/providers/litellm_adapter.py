"""The only module that imports litellm. It sends one request, with no retry of its own."""

import asyncio
import gc
import importlib
import logging
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from engine.agents.providers import bookkeeping, families
from engine.agents.providers.errors import FailedAttempt, ModelUnusable
from engine.agents.providers.http_capture import HttpCapture, listen_to_httpx
from engine.agents.providers.lazy_types import lazy_openai_types
from engine.agents.providers.redaction import redact
from engine.agents.providers.request_builder import CACHE_MARKS
from engine.agents.providers.response_parser import Completion, LitellmResult, parse_response
from engine.agents.providers.settings import ModelSettings, Price, resolved_endpoint
from engine.agents.providers.usage import Pricing
from engine.agents.sanitize import fix_surrogates
from engine.errors import did_you_mean
from engine.requests import shared_start

DEFAULT_TIMEOUT = 180.0

# Without these, importing litellm fetches files and reads any `.env` in the working folder.
ENVIRONMENT = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_MODE": "PRODUCTION",
}
_COST = "response_cost"

_litellm: Any = None
_importing = threading.Lock()
# By model and endpoint.
_providers: dict[tuple[str | None, str | None], str] = {}


class LitellmAdapter:
    """Sends requests to one model. Make it with `open`."""

    def __init__(self, settings: ModelSettings, provider: str) -> None:
        self._settings, self.provider = settings, provider
        self._has_other_endpoint = _has_other_endpoint(settings, provider)
        write_rate = families.cache_write_rate(str(settings.model))
        self._pricing = Pricing(settings.price, list_price(settings), write_rate)
        self.context = context_size(settings)
        self._copies = RequestCopies()

    @classmethod
    async def open(cls, settings: ModelSettings) -> "LitellmAdapter":
        """Make an adapter. litellm's slow import runs in a thread, so a server keeps serving."""
        if (key := (settings.model, settings.endpoint)) not in _providers:
            _providers[key] = await asyncio.to_thread(_find_provider, settings)
        return cls(settings, _providers[key])

    async def send(self, request: dict[str, Any], on_sending: Callable[[], None]) -> Completion:
        """Send one request. Raise FailedAttempt, or ModelUnusable if there is no key."""
        settings, is_listed = self._settings, not self._has_other_endpoint
        timeout = settings.timeout or DEFAULT_TIMEOUT
        options = {"api_base": settings.endpoint, "api_key": self._key(), "timeout": timeout + 1}
        copy = self._copies.lend(request)
        capture = HttpCapture(request, settings.extra_body or (), on_sending)
        began = time.perf_counter()
        try:
            # litellm's timeout is for each read, so a server that trickles would outlast it.
            async with asyncio.timeout(timeout):
                with capture.listening(), bookkeeping.skipping(_litellm, needs_price=is_listed):
                    response = await _litellm.acompletion(
                        **_with_breakpoints(copy), **options, num_retries=0, max_retries=0
                    )
        except TimeoutError:
            raise FailedAttempt(408, f"No answer within {timeout:g} s.") from None
        except Exception as error:
            returned = LitellmResult({}, error=error)
        else:
            self._copies.take_back(copy)
            cost = response._hidden_params.get(_COST) if is_listed else None
            returned = LitellmResult(response.model_dump(exclude_none=True, warnings=False), cost)
        seconds = round(time.perf_counter() - began, 3)
        result = parse_response(capture, returned, self._pricing, seconds)
        if isinstance(result, FailedAttempt):
            result.text = redact(fix_surrogates(result.text), settings.key_env, settings.extra_body)
            raise result
        return result

    def _key(self) -> str | None:
        if (name := self._settings.key_env) is None:
            return None
        if key := os.environ.get(name, "").strip():
            return key
        raise ModelUnusable(f"{self._settings.model}: there is no key: {name} is not set.")


def _with_breakpoints(request: dict[str, Any]) -> dict[str, Any]:
    """Turn cache marks into OpenAI's breakpoints, which litellm does not do for Azure."""
    if "prompt_cache_options" not in request:
        return request
    messages = list(request["messages"])
    for index in (mark["index"] for mark in request[CACHE_MARKS]):
        part = {"type": "text", "text": messages[index]["content"]}
        part["prompt_cache_breakpoint"] = {"mode": "explicit"}
        messages[index] = messages[index] | {"content": [part]}
    return {k: v for k, v in request.items() if k != CACHE_MARKS} | {"messages": messages}


def _has_other_endpoint(settings: ModelSettings, provider: str) -> bool:
    """Whether litellm's table does not apply: anybody's server can call its model `gpt-4o`."""
    return not provider.startswith("azure") and resolved_endpoint(settings) is not None


def _listed(settings: ModelSettings) -> dict[str, Any]:
    """Return the model's entry in litellm's table. It asks no server, but the import is slow."""
    litellm, model = load_litellm(), str(settings.model).replace("responses/", "")
    provider, _, name = model.partition("/")
    listed = litellm.model_cost.get(model)
    if not listed and (bare := litellm.model_cost.get(name)):
        listed = bare if str(bare.get("litellm_provider")).startswith(provider) else None
    if listed and not name:
        provider = listed["litellm_provider"]
    return dict(listed) if listed and not _has_other_endpoint(settings, provider) else {}


def list_price(settings: ModelSettings) -> Price | None:
    """Return the model's price from litellm's table, if that has it and applies."""
    listed = _listed(settings)
    names = {
        "input": "input_cost_per_token",
        "output": "output_cost_per_token",
        "cached_input": "cache_read_input_token_cost",
        "cache_write": "cache_creation_input_token_cost",
    }
    rates = {ours: listed[theirs] * 1e6 for ours, theirs in names.items() if listed.get(theirs)}
    return Price(**rates) if {"input", "output"} <= rates.keys() else None


def context_size(settings: ModelSettings) -> int | None:
    """Return the size of the model's context in tokens, if that is known."""
    given = settings.context or families.ollama_context(settings)
    return given or _listed(settings).get("max_input_tokens")


def _find_provider(settings: ModelSettings) -> str:
    litellm, model = load_litellm(), str(settings.model)
    try:
        return str(litellm.get_llm_provider(model, api_base=settings.endpoint)[1])
    except litellm.BadRequestError:
        prefix, slash, _ = model.partition("/")
        providers = [provider.value for provider in litellm.provider_list]
        # The models on a user's own server are on no list.
        models = [] if settings.endpoint else litellm.model_list
        hint = did_you_mean(prefix, providers if slash else models)
        raise ModelUnusable(
            f"{model}: litellm knows no such {'provider' if slash else 'model'}.{hint} Write "
            f"provider/model; on an OpenAI-compatible server that is `openai/{model}`."
        ) from None


def load_litellm() -> Any:
    """Import and configure litellm, once, and return it. The import takes seconds."""
    global _litellm
    with _importing:
        if _litellm is None:
            for name, value in ENVIRONMENT.items():
                os.environ.setdefault(name, value)
            with _outside_gc(), lazy_openai_types():
                litellm: Any = importlib.import_module("litellm")
                # The first call would import these, on the event loop.
                importlib.import_module("openai.resources.chat")
            listen_to_httpx()
            bookkeeping.make_skippable(litellm)
            litellm.suppress_debug_info = True
            if "LITELLM_LOG" not in os.environ:
                logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
            warnings.filterwarnings("ignore", "Pydantic serializer warnings|Items? .* `ReadOnly`")
            _litellm = litellm
    return _litellm


@contextmanager
def _outside_gc() -> Iterator[None]:
    """Hide new objects from the garbage collector: litellm makes a million that never die."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        if was_enabled:
            gc.enable()


class RequestCopies:
    """Copies requests for litellm, which changes the messages and tools that it is given.

    A request mostly repeats the last one, so messages that came back unchanged are used again.
    """

    def __init__(self) -> None:
        self._spare: list[Any] = []

    def lend(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return a deep copy of the request."""
        spare, self._spare = self._spare, []
        same = shared_start(spare, request["messages"])
        copy: dict[str, Any] = msgspec.to_builtins(
            request | {"messages": request["messages"][same:]}
        )
        copy["messages"][:0] = spare[:same]
        return copy

    def take_back(self, copy: dict[str, Any]) -> None:
        """Keep a copy's messages. Never after a timeout, when a thread may still change them."""
        self._spare = copy.get("messages", [])
