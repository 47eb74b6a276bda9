"""The round loop, which asks the seats for their turns and hands each event to a host.

To resume, it replays the log from the start, checks each event, and then continues.
"""

import asyncio
from collections import deque
from collections.abc import Sequence

from engine import events as ev
from engine.agents.protocol import Choice, Halt, Host, OrganisedTeam, PlanningTeam, Team, choice_in
from engine.errors import InputError, RunError
from engine.runtime.recording import describe_difference, end_event, take_turn
from engine.runtime.recording import start_event as start_of
from engine.runtime.setup import Setup
from engine.world.briefing import Briefing, briefings
from engine.world.observation import Observation
from engine.world.state import PLANNER, Message

ReplayedEvent = ev.RoundStart | ev.TurnEvent | ev.RoundEnd | ev.Injection | ev.WorkflowEvent


class ReplayDiverged(RunError):
    """Replaying a log gave something other than what the log says."""


async def play(setup: Setup, team: Team, host: Host, past: Sequence[ev.Event] = ()) -> ev.End:
    """Play until the episode is decided or halts. `past` is the log so far, when resuming."""
    episode = Episode(setup, team, host, past)
    if not past:
        await host.append(episode.start_event())
    return await episode.run()


class Episode:
    """An episode in play. It builds the agents at once, so a bad team fails before any storing."""

    def __init__(self, setup: Setup, team: Team, host: Host, past: Sequence[ev.Event]) -> None:
        self._setup, self._team, self._host = setup, team, host
        self.game = setup.new_game()
        self._briefings = briefings(self.game, setup.order)
        calls = [event for event in past if isinstance(event, ev.ModelCall)]
        self._seats = team.fill(self._briefings, setup.team_seed, host, calls)
        self._past = deque(event for event in past if isinstance(event, ReplayedEvent))
        self._logged = {(e.round, e.seat, e.extra): e for e in past if isinstance(e, ev.TurnEvent)}
        house = self.game.house
        if house.has_extra_turns and self.remote_briefings():
            raise InputError(extra_turns_error_text("A remote seat", setup.condition))
        self._organiser = None
        if isinstance(team, OrganisedTeam):
            self._organiser = team.organiser(self._briefings, setup.team_seed, host, past)
        if self._past:
            _check_same_kind(self._past, is_led=self._organiser is not None)
        self._planner = None
        if house.has_plan and not self._past:
            if not isinstance(team, PlanningTeam):
                raise InputError(f"The team `{team.label}` cannot write a shared plan.")
            self._planner = team.planner(self._briefings, host, calls)

    def start_event(self) -> ev.Start:
        start = start_of(self._setup, self.game, self._team, self._seats, self._briefings)
        start.lead = self._organiser.lead if self._organiser else None
        return start

    def remote_briefings(self) -> dict[str, Briefing]:
        return {s: told for s, told in self._briefings.items() if self._seats[s].kind == "remote"}

    async def run(self) -> ev.End:
        """Play to the end. The start event must already be in the log."""
        try:
            if self._planner:
                plan = Message(0, PLANNER, None, await self._planner())
                await self.emit(ev.Injection(message=plan))
                self.game.world.deliver(plan)
            self._deliver_injections()
            if self._organiser:
                await self._organiser.open(self)
            while self.game.verdict is None:
                await self._round()
            if self._organiser:
                await self._organiser.close(self)
            end = end_event(self.game, self.game.verdict.status, self.game.verdict.reason)
        except Halt as halt:
            end = end_event(self.game, halt.status, halt.reason)
        except ReplayDiverged:
            raise
        except RunError as error:
            end = end_event(self.game, "error", str(error))
        await self._host.append(end)
        return end

    async def _round(self) -> None:
        game, order = self.game, self._setup.order
        # Playing a stored round again awaits nothing, and others share the event loop.
        await asyncio.sleep(0)
        seats = game.begin_round(order)
        await self.emit(ev.RoundStart(round=game.world.round, seats=seats))
        if self._organiser:
            await self._organiser.play_round(self, seats, together=order == "simultaneous")
        else:
            await self._everyone(seats)
        if game.verdict:
            return
        round_, delta = game.world.round, game.end_round()
        await self.emit(ev.RoundEnd(round=round_, delta=delta, state_hash=game.state_hash))

    async def _everyone(self, seats: list[str]) -> None:
        game, order = self.game, self._setup.order
        for group in [seats] if order == "simultaneous" and seats else [[seat] for seat in seats]:
            waiting = group
            while waiting:
                await self._turns(waiting)
                if game.verdict:
                    return
                waiting = [seat for seat in waiting if game.goes_again(seat)]

    async def _turns(self, seats: list[str]) -> None:
        """One turn for each seat: all observe, then all choose, then all act."""
        game = self.game
        observations = [game.observe(seat) for seat in seats]
        logged = [observation.key in self._logged for observation in observations]
        if not any(logged):
            await self.before_turn()
        choices = await self._choose_together(observations)
        for number, (observation, choice) in enumerate(zip(observations, choices, strict=True)):
            if number and not logged[number]:
                await self.before_turn()
            await self.take_turn(observation, choice)
            if game.verdict:
                return

    async def _choose_together(self, observations: list[Observation]) -> list[Choice]:
        if len(observations) == 1:
            return [await self._choose(observations[0])]
        # When one seat halts, the others' calls are already paid for: let them be stored first.
        results = await asyncio.gather(*map(self._choose, observations), return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return [result for result in results if not isinstance(result, BaseException)]

    async def _choose(self, observation: Observation) -> Choice:
        agent = self._seats[observation.seat].agent
        logged = self._logged.get(observation.key)
        if logged is None:
            return await agent.act(observation)
        choice = choice_in(logged)
        agent.recall(observation, choice)
        return choice

    def upcoming(self) -> ev.Event | None:
        """The next stored event to replay, or None once play is live."""
        return self._past[0] if self._past else None

    async def before_turn(self) -> None:
        await self._host.before_turn()

    async def take_turn(self, observation: Observation, choice: Choice) -> None:
        await self.emit(take_turn(self.game, observation, choice))

    async def emit(self, event: ev.Event) -> None:
        """Append a new event, or while replaying, check it against the stored one."""
        if not self._past:
            await self._host.append(event)
        elif difference := describe_difference(self._past.popleft(), event):
            raise ReplayDiverged(f"The episode cannot be resumed. {difference}")
        self._deliver_injections()

    def _deliver_injections(self) -> None:
        while self._past and isinstance(following := self._past[0], ev.Injection):
            self.game.world.deliver(following.message)
            self._past.popleft()


def _check_same_kind(past: Sequence[ev.Event], *, is_led: bool) -> None:
    """Check that a fork's team has a lead if and only if its parent's had, to replay its turns."""
    was_led = isinstance(past[0], ev.WorkflowEvent)
    if was_led and not is_led:
        raise InputError(
            "A workflow team played this episode, so only one can go on with it. Name it as "
            "dynamic:LEAD,WORKERS or static:LEAD,WORKERS."
        )
    if is_led and not was_led:
        raise InputError("A workflow team cannot go on with an episode that had no lead.")


def extra_turns_error_text(who: str, condition: str) -> str:
    """The message for an agent that cannot play a condition with several turns a round."""
    return f"{who} makes one call a round, and under `{condition}` a seat can have several."
