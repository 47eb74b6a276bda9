"""`Agent`, the class that users extend to call the team's model. It is quick to import."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Protocol

from engine.agents.sanitize import fix_surrogates

_ROLES = ("system", "user", "assistant")
# About a million tokens. A request is stored whole, even if the model refuses it.
_MAX_CHARACTERS = 4_000_000
_MESSAGE = '{"role": "user", "content": TEXT}'


@dataclass(frozen=True)
class Reply:
    """A model's reply to `Agent.ask`."""

    # The answer, without the model's reasoning.
    text: str
    reasoning: str = ""
    # Whether a token limit or a content filter ended it early.
    cut_off: bool = False


class Interrupted(BaseException):
    """Ends `act` when the turn cannot go on. Like KeyboardInterrupt, it is no `Exception`."""


class ModelLink(Protocol):
    """Carries an agent's calls to its episode. Any thread may use it."""

    def ask(self, messages: list[dict[str, str]]) -> Future[Any]: ...

    def default_act(self, observation: Mapping[str, Any], note: str) -> Future[Any]: ...


class Agent:
    """The base class of an agent that uses the team's model. Override `act`.

    The calls of `ask` and `default_act` are stored, priced, capped and reused on resume. Await them
    in `async def act`. In a plain `def act` they return their result.

    Attributes:
        params: The team file's `params`. Set it on the class to give defaults, with `...` for a
            parameter that has none.
        briefing: What the seat is told before the first round.
    """

    params: dict[str, Any]
    briefing: dict[str, Any]
    __link: ModelLink | None = None
    __is_collected = False

    def __init__(self, briefing: dict[str, Any] | None = None) -> None:
        """Override it to set up your state. `self.params` and `self.briefing` are already set."""

    def act(self, observation: dict[str, Any]) -> Any:
        """Return this turn's call, as `{"tool": NAME, "args": {...}}`. It may be `async`."""
        return self.default_act(observation)

    def ask(self, messages: Sequence[Mapping[str, str]]) -> Any:
        """Send these messages, and nothing else, to the seat's model. Gives a `Reply`.

        Args:
            messages: Each has a `role` (system, user or assistant) and its `content` as text.
        """
        return self.__call("ask", _checked(messages))

    def default_act(self, observation: Mapping[str, Any], note: str | None = None) -> Any:
        """Have the seat's model choose a call, as it does with no class. Nothing is played yet.

        Gives a dict of `tool`, `args` and `reasoning`, which `act` can return. `tool` is None if
        the reply held no usable call.

        Args:
            observation: This turn's, unchanged.
            note: Text to add after the observation, in this request only.
        """
        if not isinstance(note, str | None):
            raise TypeError(f"`note` is text, such as `reply.text`, not a {type(note).__name__}.")
        _check_length("`note`", len(note or ""))
        return self.__call("default_act", observation, fix_surrogates(note or ""))

    def __call(self, method: str, *arguments: Any) -> Any:
        if self.__link is None:
            raise RuntimeError(
                f"`{method}` needs a model. In a team file, give this class as `agent`, beside "
                "a `model`."
            )
        start = getattr(self.__link, method)

        async def awaited() -> Any:
            try:
                return await asyncio.wrap_future(start(*arguments))
            except GeneratorExit:
                self.__is_collected = True
                raise

        if self.__is_collected:
            # A retry loop with a bare `except` goes on even inside the garbage collector, on any
            # thread. To wait there would hang the program. A yield makes Python give up on it.
            return asyncio.sleep(0)
        return awaited() if _has_running_loop() else start(*arguments).result()


def prepare(
    agent: Agent, briefing: dict[str, Any], params: dict[str, Any], link: ModelLink | None
) -> None:
    """Give a new agent its attributes, before `__init__`, which need not call `super()`."""
    vars(agent).update(briefing=briefing, params=params, _Agent__link=link)


def _has_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _checked(messages: Any) -> list[dict[str, str]]:
    """Return a copy of the messages, which the agent is then free to change."""
    if not isinstance(messages, list | tuple) or not messages:
        raise TypeError(f"`ask` takes a list of one or more messages, as in [{_MESSAGE}].")
    for number, message in enumerate(messages, 1):
        is_whole = isinstance(message, Mapping) and message.keys() == {"role", "content"}
        if not (is_whole and message["role"] in _ROLES and isinstance(message["content"], str)):
            raise TypeError(
                f"Message {number} of `ask` must be {_MESSAGE}, with no other key. Its role is "
                f"one of {', '.join(_ROLES)}."
            )
    _check_length("`ask`", sum(len(message["content"]) for message in messages))
    return [{key: fix_surrogates(m[key]) for key in ("role", "content")} for m in messages]


def _check_length(what: str, length: int) -> None:
    if length > _MAX_CHARACTERS:
        raise ValueError(f"{what} takes at most {_MAX_CHARACTERS:,} characters, not {length:,}.")
