"""The settings of one episode, apart from its team."""

from dataclasses import dataclass
from typing import Self

from engine import events as ev
from engine.agents.scripted.win_check import can_be_won
from engine.conditions import find_condition
from engine.errors import InputError, RunError
from engine.families import instance
from engine.world.game import Game, TurnOrder
from engine.world.goals import Verifier
from engine.world.rng import draw
from engine.world.rules import RULES_VERSION
from engine.world.scenario import Scenario
from engine.world.task import MAX_ROUNDS


@dataclass(frozen=True)
class Setup:
    """The task, seed, turn order and condition of an episode. Invalid ones raise InputError."""

    # As written, or as a stored start says that it was played.
    scenario: Scenario
    seed: int = 0
    order: TurnOrder = "sequential"
    condition: str = "full"
    # The round budget, in place of the task's own.
    rounds: int | None = None
    verifier: Verifier | None = None
    # From a stored start. A new episode draws its own: see `team_seed`.
    stored_team_seed: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "condition", find_condition(self.condition).name)
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"An episode has 1 to {MAX_ROUNDS:,} rounds, not {self.rounds:,}.")
        if self.scenario.task.verifier and self.verifier is None:
            raise InputError(f"The task needs its verifier, {self.scenario.task.verifier}.")

    @classmethod
    def from_start(cls, start: ev.Start, verifier: Verifier | None = None) -> Self:
        """The setup of a stored episode. Raises if these rules cannot run it again."""
        if start.rules_version is None or start.seed is None:
            raise InputError(
                "This episode was imported from another engine, so it has no rules or seed. It "
                "can be viewed, judged and labelled, but not run again."
            )
        if start.rules_version != RULES_VERSION:
            raise RunError(
                f"This episode was played by rules version {start.rules_version} and this is "
                f"version {RULES_VERSION}. It can be viewed, but not run again."
            )
        scenario = Scenario.model_validate(start.scenario)
        seed = start.seed
        team_seed = seed if start.team_seed is None else start.team_seed
        return cls(scenario, seed, start.order, start.condition, start.rounds, verifier, team_seed)

    @property
    def team_seed(self) -> int:
        """The seed of the built-in teams' draws, such as the noisy team's slips.

        It depends on the task, because statistics over tasks need independent episodes.
        """
        if self.stored_team_seed is not None:
            return self.stored_team_seed
        # JSON readers keep whole numbers exact only below 2**53.
        return draw(self.seed, 0, self.scenario.written_hash, "team", 2**53)

    def new_game(self) -> Game:
        """The game before its first round, with the condition applied."""
        condition = find_condition(self.condition)
        scenario = self.scenario
        # One from a stored start is already as it was played.
        if scenario.written is None:
            scenario = instance(scenario, self.seed, budgets=not condition.has_one_seat)
            scenario = condition.apply(scenario, self.seed, can_be_won)
        if condition.sets_rounds and self.rounds not in (None, scenario.task.rounds):
            raise InputError(f"`{self.condition}` sets the round budget, so give no other.")
        house = condition.house_rules(len(scenario.written_roles))
        game = Game(scenario, self.seed, self.rounds, house, self.verifier)
        if house.discussion >= game.budget:
            raise InputError(
                f"`{self.condition}` leaves none of the {game.budget} rounds for work."
            )
        if game.verdict or game.goal.achieved == game.goal.required:
            under = f" and `{self.condition}`" if scenario.written else ""
            raise InputError(
                f"With seed {self.seed}{under}, the task is decided before anyone acts."
            )
        return game
