"""An episode's model calls: those already in its log, and the way to append more."""

from collections import defaultdict, deque
from copy import copy
from typing import Any, Self

from engine.agents.protocol import Host
from engine.agents.providers.client import ModelReply
from engine.events import ModelCall
from engine.requests import RequestPacker
from engine.world.observation import Observation

# Round, seat, extra turn and worker. Several workers can be asked on one seat in one round.
_Turn = tuple[int, str | None, int, int | None]


class StoredCalls:
    """Shared by an episode's seats. A turn may hold any number of calls."""

    def __init__(self, host: Host, past: list[ModelCall]) -> None:
        self.host = host
        # The newest call on each seat, by any worker.
        self.latest = {call.seat: call for call in past}
        self._packer = RequestPacker(past)
        self._worker: int | None = None
        self._unused = defaultdict[_Turn, deque[ModelCall]](deque)
        for call in past:
            self._unused[call.round, call.seat, call.extra, call.worker].append(call)

    def for_worker(self, number: int) -> Self:
        """The same calls, as one worker of a workflow team stores and takes them."""
        view = copy(self)
        view._worker = number
        return view

    async def store(
        self, reply: ModelReply, model: str, round_: int, seat: str | None, **more: Any
    ) -> ModelCall:
        request, blocks = self._packer.pack(seat, reply.request)
        call = self.latest[seat] = ModelCall(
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
        await self.host.append(call)
        return call

    def take(self, observation: Observation) -> ModelCall | None:
        """The turn's next call that was paid for before a resume, in the order of storing."""
        waiting = self._unused.get((*observation.key, self._worker))
        return waiting.popleft() if waiting else None
