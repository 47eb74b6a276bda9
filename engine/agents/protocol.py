"""The interfaces between the round loop and agents, teams and hosts."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Literal, Protocol, runtime_checkable

import msgspec

from engine.events import Action, Event, LeadInfo, LostTurn, ModelCall, TurnEvent
from engine.world.briefing import Briefing
from engine.world.game import Game
from engine.world.observation import Observation


class Call(msgspec.Struct, frozen=True):
    """The tool call that an agent chose. `repairs` lists what was corrected in parsing it."""

    tool: str
    args: dict[str, Any] = {}
    reasoning: str = ""
    repairs: list[str] = []


class NoCall(msgspec.Struct, frozen=True):
    """A turn on which the agent made no usable call. The seat is told the reason."""

    reason: str
    reasoning: str = ""


Choice = Call | NoCall
# An observation as a plain dict, and the call that the log has for it, if any.
RecalledTurn = tuple[dict[str, Any], Call | None]


def choice_in(event: TurnEvent) -> Choice:
    """Return the choice that a logged turn records."""
    if isinstance(event, Action):
        return Call(event.tool, event.args, event.reasoning)
    assert isinstance(event, LostTurn)
    return NoCall(event.reason, event.reasoning)


class Halt(Exception):
    """Stops an episode so that it can be resumed. It is never scored as a failure."""

    def __init__(self, status: Literal["stopped", "error"], reason: str) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason


class Host(Protocol):
    """The program that runs an episode and stores its log."""

    async def append(self, event: Event) -> None:
        """Store an event and set its `seq`, in order of calling. Return once it is durable.

        For a model call, or a round's start or end, it may return earlier: such an event is durable
        once a later one is.
        """

    async def before_turn(self) -> None:
        """Wait while the episode is paused. Raise Halt to stop it."""

    async def before_call(self) -> None:
        """Run before each attempt at a model call. Raise Halt at a cap or a stop."""

    async def ask_remote(
        self, observation: dict[str, Any], seconds: float | None, recalled: list[RecalledTurn]
    ) -> Call | None:
        """Offer a remote seat its turn and wait. Return None if no call came in time."""


@runtime_checkable
class ForkHost(Protocol):
    """A host whose episode may be a fork."""

    async def kept_calls(self) -> list[ModelCall]:
        """Return the calls that other episodes made for the turns which this fork has kept."""


class Agent(Protocol):
    """Plays one seat."""

    async def act(self, observation: Observation) -> Choice:
        """Choose this turn's call."""

    def recall(self, observation: Observation, choice: Choice) -> None:
        """Take in a turn that is already in the log, in place of `act`. It must spend nothing."""


class SeatedAgent(msgspec.Struct, frozen=True):
    """An agent with its label and its kind: one of `AgentKind`, or `metered`."""

    agent: Agent
    kind: str
    label: str
    params: dict[str, Any] = {}


class Team(Protocol):
    """Provides an agent for each seat of an episode."""

    @property
    def label(self) -> str: ...

    def fill(
        self, briefings: dict[str, Briefing], seed: int, host: Host, calls: list[ModelCall]
    ) -> dict[str, SeatedAgent]:
        """Build the agents, by seat. On resume, `calls` holds the model calls in the log."""


PlanWriter = Callable[[], Awaitable[str]]


@runtime_checkable
class PlanningTeam(Protocol):
    """A team that can play under `shared-plan`."""

    def planner(
        self, briefings: dict[str, Briefing], host: Host, calls: list[ModelCall]
    ) -> PlanWriter:
        """Return the plan's writer, spending nothing. Raise InputError if no agent can be it."""


class RunningEpisode(Protocol):
    """The part of an episode that an organiser can use."""

    @property
    def game(self) -> Game: ...

    def upcoming(self) -> Event | None:
        """Return the next logged event during a resume, or None once play is live."""

    async def emit(self, event: Event) -> None: ...

    async def before_turn(self) -> None: ...

    async def take_turn(self, observation: Observation, choice: Choice) -> None: ...


class Organiser(Protocol):
    """Decides which seats act in each round, in place of the default: every seat once."""

    lead: LeadInfo

    async def open(self, episode: RunningEpisode) -> None: ...

    async def play_round(
        self, episode: RunningEpisode, able: list[str], *, together: bool
    ) -> None: ...

    async def close(self, episode: RunningEpisode) -> None: ...


@runtime_checkable
class OrganisedTeam(Protocol):
    """A team that may have a lead, and so an organiser."""

    def organiser(
        self, briefings: dict[str, Briefing], seed: int, host: Host, past: Sequence[Event]
    ) -> Organiser | None:
        """Build the organiser, or return None if the team has no lead. It spends nothing.

        Raises InputError if the team cannot play under the episode's condition.
        """
