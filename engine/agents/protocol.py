"""What the round loop asks of agents and teams, and what it gives them."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Literal, Protocol, runtime_checkable

import msgspec

from engine.events import Action, Event, LeadInfo, LostTurn, ModelCall, TurnEvent
from engine.world.briefing import Briefing
from engine.world.game import Game
from engine.world.observation import Observation


class Call(msgspec.Struct, frozen=True):
    tool: str
    args: dict[str, Any] = {}
    reasoning: str = ""
    repairs: list[str] = []


class NoCall(msgspec.Struct, frozen=True):
    """A lost turn. The seat is told the reason."""

    reason: str
    reasoning: str = ""


Choice = Call | NoCall
# An observation as a plain dict, and the call that the log has for it, if any.
RecalledTurn = tuple[dict[str, Any], Call | None]


def choice_in(event: TurnEvent) -> Choice:
    if isinstance(event, Action):
        return Call(event.tool, event.args, event.reasoning)
    assert isinstance(event, LostTurn)
    return NoCall(event.reason, event.reasoning)


class Halt(Exception):
    """The episode cannot go on now, and can be resumed. It is never scored as a failure."""

    def __init__(self, status: Literal["stopped", "error"], reason: str) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason


class Host(Protocol):
    """Whoever runs an episode and keeps its log."""

    async def append(self, event: Event) -> None:
        """Sets the event's `seq`, in order of calling, and returns once the event is safe.

        A model call, and a round's start or end, need only be on its way: it is safe once a
        later event is.
        """

    async def before_turn(self) -> None:
        """Waits while paused, and raises Halt to stop."""

    async def before_call(self) -> None:
        """Awaited before each attempt at a model call. Raises Halt at a cap or a stop."""

    async def ask_remote(
        self, observation: dict[str, Any], seconds: float | None, recalled: list[RecalledTurn]
    ) -> Call | None:
        """Offers a remote seat its turn and waits. None if no call came in time."""


class Agent(Protocol):
    async def act(self, observation: Observation) -> Choice: ...

    def recall(self, observation: Observation, choice: Choice) -> None:
        """Stands in for `act` on a turn that is already in the log. It must spend nothing."""


class SeatedAgent(msgspec.Struct, frozen=True):
    """An agent in its seat. `kind` is scripted, random, idle, custom, remote or model."""

    agent: Agent
    kind: str
    label: str


class Team(Protocol):
    @property
    def label(self) -> str: ...

    def fill(
        self, briefings: dict[str, Briefing], seed: int, host: Host, calls: list[ModelCall]
    ) -> dict[str, SeatedAgent]:
        """Makes the agents. On resume, `calls` holds the model calls that are already paid for."""


PlanWriter = Callable[[], Awaitable[str]]


@runtime_checkable
class PlanningTeam(Protocol):
    """A team that can play under `shared-plan`."""

    def planner(
        self, briefings: dict[str, Briefing], host: Host, calls: list[ModelCall]
    ) -> PlanWriter:
        """Raises InputError if nobody in it can write the plan. Nothing is spent until the call."""


class RunningEpisode(Protocol):
    """The episode, as an organiser sees it."""

    @property
    def game(self) -> Game: ...

    def upcoming(self) -> Event | None:
        """The next event of the log, while the log is being played again."""

    async def emit(self, event: Event) -> None: ...

    async def before_turn(self) -> None: ...

    async def take_turn(self, observation: Observation, choice: Choice) -> None: ...


class Organiser(Protocol):
    """Decides who has a turn within each round, in place of the loop that gives every seat one."""

    lead: LeadInfo

    async def open(self, table: RunningEpisode) -> None: ...

    async def play_round(
        self, table: RunningEpisode, able: list[str], *, together: bool
    ) -> None: ...

    async def close(self, table: RunningEpisode) -> None: ...


@runtime_checkable
class OrganisedTeam(Protocol):
    """A team that may have a lead."""

    def organiser(
        self, briefings: dict[str, Briefing], seed: int, host: Host, past: Sequence[Event]
    ) -> Organiser | None:
        """Raises InputError if it cannot play on these terms. It spends nothing."""
