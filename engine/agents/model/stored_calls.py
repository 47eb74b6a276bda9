"""An episode's model calls: reusing those in its log, and appending new ones."""

from collections import defaultdict, deque
from copy import copy
from typing import Any, Self

from engine.agents.protocol import Halt, Host
from engine.agents.providers.client import PROMPT_CUT, ModelReply
from engine.events import NO_REPLY, ModelCall
from engine.requests import RequestPacker
from engine.world.observation import Observation

# Round, seat, extra turn and worker. Several workers can be asked on one seat in one round.
_Turn = tuple[int, str | None, int, int | None]


class StoredCalls:
    """The model calls of one episode, shared by its seats. A turn may hold any number of calls."""

    def __init__(self, host: Host, past: list[ModelCall]) -> None:
        self.host = host
        # The newest call for an action on each seat, by any worker.
        self.latest = {call.seat: call for call in past if call.via != "ask"}
        self._packer = RequestPacker(past)
        self._worker: int | None = None
        self._unused = defaultdict[_Turn, deque[ModelCall]](deque)
        for call in past:
            self._unused[call.round, call.seat, call.extra, call.worker].append(call)

    def for_worker(self, number: int) -> Self:
        """Return a view that stores and takes the calls of one worker of a workflow team."""
        view = copy(self)
        view._worker = number
        return view

    async def store(
        self, reply: ModelReply, model: str, round_: int, seat: str | None, **more: Any
    ) -> ModelCall:
        """Log a reply, with `more` fields of `ModelCall`. A lead or a planner has no `seat`."""
        request, blocks = self._packer.pack(seat, reply.request)
        call = ModelCall(
            round=round_,
            seat=seat,
            model=model,
            request=request,
            blocks=blocks,
            reply=reply.message,
            finish_reason=reply.finish_reason,
            usage=reply.usage,
            seconds=reply.seconds,
            retries=reply.retries,
            dropped_settings=reply.dropped_settings,
            worker=self._worker,
            **more,
        )
        if call.via != "ask":
            self.latest[seat] = call
        await self.host.append(call)
        return call

    def take(self, observation: Observation) -> ModelCall | None:
        """Return this turn's next call from before a resume, or None if there is none left."""
        waiting = self._unused.get((*observation.key, self._worker))
        return waiting.popleft() if waiting else None

    def of_turn(self, calls: list[ModelCall], observation: Observation) -> list[ModelCall]:
        """Return those among another episode's calls that were made for this turn."""
        turn = (*observation.key, self._worker)
        return [call for call in calls if (call.round, call.seat, call.extra, call.worker) == turn]


def halt_if_prompts_were_cut(call: ModelCall | None) -> None:
    """Halt if a call found that the server cuts prompts: no score may follow from such turns."""
    if call and call.finish_reason == NO_REPLY and (cause := call.reply.get(PROMPT_CUT)):
        again = "Some turns were played on cut prompts, so start a new episode, or a new sweep."
        raise Halt("error", f"This episode cannot go on. {cause} {again}")
