"""Plays a task in memory with the built-in teams, for certificates and variants."""

from typing import Any

from engine import events as ev
from engine.agents import scripted
from engine.agents.baselines import IdleAgent
from engine.agents.protocol import SeatedAgent
from engine.agents.spec import AgentSpec
from engine.credit import Credit
from engine.runtime import Setup, play_in_memory
from engine.teams import TeamSpec, parse_team
from engine.world.briefing import Briefing
from engine.world.game import TurnOrder
from tasks.loading import TaskFile, load_verifier

SEEDS = (0, 1, 42, 314, 819)
ORDERS: tuple[TurnOrder, ...] = ("sequential", "simultaneous")


class TaskRun:
    """One episode, which the constructor plays to its end."""

    def __init__(
        self,
        task: TaskFile,
        team: TeamSpec | str = "scripted",
        seed: int = 0,
        order: TurnOrder = "sequential",
        condition: str = "full",
        rounds: int | None = None,
    ) -> None:
        verifier = load_verifier(task.verifier, task.scenario)
        setup = Setup(task.scenario, seed, order, condition, rounds, verifier)
        log = play_in_memory(setup, parse_team(team) if isinstance(team, str) else team)
        start, end = log[0], log[-1]
        assert isinstance(start, ev.Start) and isinstance(end, ev.End)
        self.log, self.start, self.end = log, start, end
        self.actions = [event for event in log if isinstance(event, ev.Action)]
        self.credit = Credit(log)
        self.won = end.status == "succeeded"

    @property
    def achieved(self) -> list[int]:
        """How far each checkpoint was at the end."""
        return self._progress()[-1][1]

    def round_of(self, checkpoint: int) -> int:
        """The round in which a checkpoint was first met, in a win."""
        required = self.start.checkpoints[checkpoint].required
        return next(round_ for round_, counts in self._progress() if counts[checkpoint] == required)

    @property
    def chain(self) -> list[ev.Action]:
        """The actions that met the goal or kept a seat alive for it, and all that they drew on."""
        return [self.actions[number] for number in sorted(self.credit.chain)]

    @property
    def recorded_chain(self) -> list[ev.Action]:
        """The chain by the log's own links, so that a corrected analysis changes no variant."""
        return [self.actions[number] for number in sorted(self.credit.recorded_chain)]

    def _progress(self) -> list[tuple[int, list[int]]]:
        """Each change in how far the checkpoints are, with its round."""
        events = [event for event in self.log if isinstance(event, ev.Action | ev.RoundEnd)]
        changes = [(e.round, e.delta.achieved) for e in events if e.delta and e.delta.achieved]
        return [(0, self.start.achieved), *changes]


class PartlyIdleTeam(TeamSpec):
    """The scripted team with some seats idle. The planner knows which, and plans without them."""

    label: str = "scripted, some seats idle"
    default: AgentSpec = AgentSpec(model="scripted")
    idle: frozenset[str]

    def fill(
        self, briefings: dict[str, Briefing], seed: int, *more: Any, **named: Any
    ) -> dict[str, SeatedAgent]:
        return {
            seat: SeatedAgent(IdleAgent(), "idle", "idle")
            if seat in self.idle
            else SeatedAgent(
                scripted.ScriptedAgent(told, seed, 0, self.idle), "scripted", "scripted"
            )
            for seat, told in briefings.items()
        }
