"""A limited channel, as a task sets it: who hears whom, an allowance, delay and loss."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Annotated, Any, Literal, get_args

import msgspec
from pydantic import Discriminator, Field, Tag

from engine.world.rules import Amount, Count, Name
from engine.yamlfile import Data

Shape = Literal["all", "ring", "line", "star"]
SHAPES: tuple[str, ...] = get_args(Shape)
MAX_DELAY = 100


class ChannelInfo(msgspec.Struct, frozen=True):
    """A channel with its links written out. `Channel` explains the other fields."""

    # By seat: the seats that it can hear, and that can hear it.
    neighbours: dict[str, list[str]]
    allowance: int | None
    fee: int
    delay: int
    loss: float
    private_links: bool = False

    def as_told_to(self, seat: str) -> "ChannelInfo":
        """The channel, with only the links that the seat is told of."""
        if not self.private_links:
            return self
        own = self.neighbours[seat]
        known = {other: [seat] * (other in own) for other in self.neighbours} | {seat: own}
        return msgspec.structs.replace(self, neighbours=known)


def _links_form(value: Any) -> str:
    return "<shape>" if isinstance(value, str) else "<pairs>"


class Channel(Data):
    """Limits on chat. Every seat is told them."""

    # Who hears whom: `all`, or a `ring`, `line` or `star` of the seats in their order, or a list of
    # pairs of seats. The first seat is the middle of a star.
    links: Annotated[
        Annotated[Shape, Tag("<shape>")] | Annotated[list[tuple[Name, Name]], Tag("<pairs>")],
        Discriminator(_links_form),
    ] = "all"
    # Each seat is told only its own neighbours.
    private_links: bool = False
    # The bytes of UTF-8 that each seat can send in the whole episode. No limit by default.
    allowance: Count | None = None
    # The bytes that a message takes from the allowance, on top of its text.
    fee: Amount = 5
    # A message takes 1 to so many rounds to arrive. With 0 it arrives at once.
    delay: Annotated[Amount, Field(le=MAX_DELAY)] = 0
    # The chance that a message is lost, on each link apart.
    loss: Annotated[float, Field(ge=0, lt=1, strict=True)] = 0.0

    def among(self, seats: Sequence[str]) -> ChannelInfo:
        linked = {frozenset(pair) for pair in self._pairs(seats)}
        neighbours = {a: [b for b in seats if a != b and {a, b} in linked] for a in seats}
        limits = self.allowance, self.fee, self.delay, self.loss
        return ChannelInfo(neighbours, *limits, self.private_links)

    def _pairs(self, seats: Sequence[str]) -> Iterator[tuple[str, str]]:
        match self.links:
            case "all":
                return combinations(seats, 2)
            case "ring":
                return pairwise([*seats, seats[0]])
            case "line":
                return pairwise(seats)
            case "star":
                return ((seats[0], seat) for seat in seats[1:])
        return iter(self.links)
