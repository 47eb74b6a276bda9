"""litellm changes the messages and tools that it is given, so it only ever gets copies."""

from typing import Any

import msgspec

from engine.requests import shared_start

Request = dict[str, Any]


class Copies:
    """A request mostly repeats the last one, so copies that came back unchanged serve again."""

    def __init__(self) -> None:
        self._spare: Request = {}

    def lend(self, request: Request) -> Request:
        spare, self._spare, copy = self._spare, {}, {}
        for key, value in request.items():
            if isinstance(value, list) and key in spare:
                same = shared_start(spare[key], value)
                copy[key] = spare[key][:same] + msgspec.to_builtins(value[same:])
            else:
                copy[key] = msgspec.to_builtins(value)
        return copy

    def take_back(self, copy: Request) -> None:
        """Only once its call has returned: after a timeout, a thread may still be changing it."""
        self._spare = copy
