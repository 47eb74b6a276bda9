"""A user's subclass of `Agent` in a seat, with its model calls stored, capped and reused.

On resume, `act` runs again for each stored turn and gets the stored replies, which rebuilds the
agent's state at no cost. The log still decides what was played.
"""

import asyncio
import hashlib
import json
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from itertools import count
from typing import Any

import msgspec

from engine.agents.base import Interrupted, Reply
from engine.agents.custom import AgentRaised, UserObject, call_dict
from engine.agents.dict_views import observation_dict, parse_choice
from engine.agents.model import ModelAgent, StoredCalls, halt_if_prompts_were_cut
from engine.agents.protocol import Choice, ForkHost, Halt, NoCall
from engine.agents.providers.client import ModelClient, ModelReply
from engine.agents.providers.errors import ModelError
from engine.agents.providers.reply_text import parse_reply_text
from engine.agents.spec import AgentSpec
from engine.events import NO_REPLY, Control, ModelCall
from engine.world.briefing import Briefing
from engine.world.observation import Observation

MAX_CALLS_A_TURN = 200
# None of these changes a request or its reply.
_INCIDENTAL = {"label", "price", "timeout", "retries", "key_env", "endpoint", "agent", "params"}


class _NoStoredReply(Exception):
    """In a turn that is already played, the agent asked something that the log has no reply to."""


class _Turn:
    """One run of `act`, and the calls that it makes. Only `submit` is for other threads."""

    def __init__(
        self, seen: Observation, user: UserObject, stored: list[ModelCall], played: Choice | None
    ) -> None:
        """`played` is the log's choice for a turn that is being recalled, and otherwise None."""
        self.observation, self.played, self._user = seen, played, user
        self.stored = {c.request_key: c for c in stored if c.finish_reason != NO_REPLY}
        # What `default_act` has chosen.
        self.offers: list[Choice] = []
        self.asked = Counter[str]()
        # The first reason why the turn cannot go on. It holds whatever the agent catches.
        self._failure: BaseException | None = None
        self._failed = asyncio.Event()
        self._loop, self._context = asyncio.get_running_loop(), copy_context()
        self._numbers = count(1)
        self._running: set[asyncio.Task[Any]] = set()
        self._is_over = False

    async def run(self) -> Any:
        """Return what `act` returns. Calls in flight are paid for, so they are stored first."""
        acting = asyncio.create_task(self._user.call("act", observation_dict(self.observation)))
        ends = [acting, asyncio.create_task(self._failed.wait())]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            self._is_over = True
            await asyncio.gather(*self._running, return_exceptions=True)
        finally:
            self._is_over = True
            for task in (*ends, *self._running):
                task.cancel()
            await asyncio.gather(*ends, return_exceptions=True)
        if self._failure:
            raise self._failure
        return acting.result()

    def submit(self, work: Callable[["_Turn"], Awaitable[Any]]) -> Future[Any]:
        """Run `work` on the episode's loop, where the meter is. The agent cannot cancel it."""
        future, number = Future[Any](), next(self._numbers)
        future.set_running_or_notify_cancel()
        # An agent that catches everything and asks again would spin, so at last it is left to wait.
        if number <= 2 * MAX_CALLS_A_TURN:
            try:
                start = partial(self._start, work, future, number)
                self._loop.call_soon_threadsafe(start, context=self._context)
            except RuntimeError:
                future.set_exception(Interrupted("The episode is over."))
        return future

    def _start(self, work: Callable[["_Turn"], Any], future: Future[Any], number: int) -> None:
        if number > MAX_CALLS_A_TURN and not self._is_over:
            too_many = f"made over {MAX_CALLS_A_TURN} model calls in one turn."
            self._fail(Halt("error", f"{self._user.name} {too_many}"))
        if self._is_over or self._failure:
            future.set_exception(Interrupted("The turn is over."))
            return
        self._user.pause_timeout()
        self._running.add(task := asyncio.create_task(work(self)))
        task.add_done_callback(partial(self._finish, future))

    def _finish(self, future: Future[Any], task: asyncio.Task[Any]) -> None:
        self._running.remove(task)
        if not self._running:
            self._user.resume_timeout()
        if task.cancelled():
            future.set_exception(Interrupted("The episode is over."))
        elif error := task.exception():
            self._fail(Halt("error", str(error)) if isinstance(error, ModelError) else error)
            future.set_exception(Interrupted(str(error)))
        else:
            future.set_result(task.result())

    def _fail(self, error: BaseException) -> None:
        if isinstance(self._failure, _NoStoredReply | None):
            self._failure = error
        # After a missing reply play goes on, so this run of `act` has to end before the next.
        if not isinstance(error, _NoStoredReply):
            self._failed.set()


class MeteredAgent:
    """Plays a seat with a user's class, and is the `ModelLink` through which that calls a model."""

    def __init__(self, spec: AgentSpec, briefing: Briefing, calls: StoredCalls) -> None:
        self._spec, self._calls = spec, calls
        self._user = UserObject(spec, briefing, link=self)
        self._default = ModelAgent(spec, briefing, calls)
        self._settings = spec.model_dump(mode="json", exclude=_INCIDENTAL, exclude_none=True)
        self._to_recall: list[tuple[Observation, Choice]] = []
        self._turn: _Turn | None = None
        # What the provider has refused in the requests of `ask`.
        self._dropped: list[str] = []
        self._has_gaps = False

    def restore_provider_state(self, call: ModelCall) -> None:
        self._default.restore_provider_state(call)

    def recall(self, observation: Observation, choice: Choice) -> None:
        self._to_recall.append((observation, choice))

    async def act(self, observation: Observation) -> Choice:
        while self._to_recall:
            await self._recall(*self._to_recall.pop(0))
        turn = await self._begin(observation, None)
        choice = _choice_in(await turn.run(), turn.offers)
        self._default.note_played(observation, choice)
        return choice

    def ask(self, messages: list[dict[str, str]]) -> Future[Any]:
        return self._open_turn("ask").submit(partial(self._ask, messages))

    def default_act(self, observation: Mapping[str, Any], note: str) -> Future[Any]:
        turn = self._open_turn("default_act")
        if not isinstance(observation, Mapping) or observation.get("text") != turn.observation.text:
            # To ignore a change would be to measure another method than the user's.
            raise ValueError(
                "`default_act` takes this turn's observation unchanged. To tell the model more, "
                "give `note`."
            )
        return turn.submit(partial(self._default_act, note))

    def _open_turn(self, method: str) -> _Turn:
        if self._turn is None:
            raise RuntimeError(f"`{method}` works only in `act`.")
        return self._turn

    async def _begin(self, observation: Observation, played: Choice | None) -> _Turn:
        await self._user.load()
        stored = list(iter(partial(self._calls.take, observation), None))
        for call in stored:
            halt_if_prompts_were_cut(call)
            if call.via == "ask":
                self._dropped = list(call.dropped_settings)
        self._default.begin_turn(observation, [c for c in stored if c.via == "default_act"])
        if played and isinstance(host := self._calls.host, ForkHost):
            stored = [*self._calls.of_turn(await host.kept_calls(), observation), *stored]
        turn = _Turn(observation, self._user, stored, played)
        self._turn = None if played and self._user.has("recall") else turn
        return turn

    async def _recall(self, observation: Observation, choice: Choice) -> None:
        turn = await self._begin(observation, choice)
        if self._user.has("recall"):
            await self._user.call("recall", observation_dict(observation), call_dict(choice))
        else:
            try:
                await turn.run()
            except _NoStoredReply:
                await self._note_gap(observation)
            except AgentRaised:
                # After a gap, it may lack what that turn would have set.
                if not self._has_gaps:
                    raise
        self._default.note_played(observation, choice)

    async def _note_gap(self, observation: Observation) -> None:
        if not self._has_gaps:
            self._has_gaps = True
            note = (
                f"{self._user.name} asked something in round {observation.round} that has no "
                "stored reply, so its own state was rebuilt only in part."
            )
            await self._calls.host.append(Control(command="warning", note=note))

    def _key(self, turn: _Turn, *request: Any) -> str:
        """Identify a request within its turn. Equal ones are numbered: each has its own reply."""
        text = json.dumps([self._settings, *request], sort_keys=True)
        turn.asked[digest := hashlib.blake2b(text.encode(), digest_size=12).hexdigest()] += 1
        return f"{digest}-{turn.asked[digest]}"

    async def _ask(self, messages: list[dict[str, str]], turn: _Turn) -> Reply:
        key = self._key(turn, "ask", messages)
        if (call := turn.stored.get(key)) is None:
            if turn.played:
                raise _NoStoredReply
            store = partial(self._store_ask, turn.observation, key)
            # A client finds cut prompts by comparing each with the last, and these are unrelated.
            client = ModelClient(self._spec, self._calls.host.before_call)
            client.dropped = self._dropped
            call = await store(await client.ask(messages, None, store))
        said = parse_reply_text(call.reply, call.finish_reason)
        return Reply(said.text.strip(), said.reasoning, cut_off=not said.is_whole)

    async def _store_ask(self, seen: Observation, key: str, reply: ModelReply) -> ModelCall:
        model = str(self._spec.model)
        return await self._calls.store(
            reply, model, seen.round, seen.seat, extra=seen.extra, via="ask", request_key=key
        )

    async def _default_act(self, note: str, turn: _Turn) -> dict[str, Any]:
        # The rest of the request follows from the log, which is the same on every run.
        key = self._key(turn, "default_act", note)
        if call := turn.stored.get(key):
            choice = self._default.read(call)
        else:
            choice = turn.played or await self._default.propose(turn.observation, note, key)
        turn.offers.append(choice)
        return (call_dict(choice) or {"tool": None, "args": {}}) | {"reasoning": choice.reasoning}


def _choice_in(returned: Any, offers: list[Choice]) -> Choice:
    """Parse what `act` returned. The model's own choice keeps its repairs, or why it is no call."""
    choice = parse_choice(returned, "`act`")
    is_no_call = isinstance(returned, Mapping) and returned.get("tool", "") is None
    # Of several offers, the one that was returned whole comes first.
    for offered in sorted(offers, key=lambda offer: offer.reasoning != choice.reasoning):
        if is_no_call if isinstance(offered, NoCall) else call_dict(choice) == call_dict(offered):
            return msgspec.structs.replace(offered, reasoning=choice.reasoning)
    return choice
