"""Plays a task with the scripted team and keeps no log, to learn whether it can be won."""

from collections.abc import Callable, Mapping
from typing import get_args

from engine.agents.baselines import DeterministicAgent
from engine.agents.scripted.agent import ScriptedAgent
from engine.world.briefing import Briefing, briefings
from engine.world.game import Game, TurnOrder
from engine.world.goals import GameVerdict
from engine.world.scenario import Scenario


def can_be_won(scenario: Scenario, seed: int) -> bool:
    """Whether the scripted team wins in both turn orders. False is no proof of the opposite."""
    return all(play_scripted(scenario, seed, order).won for order in get_args(TurnOrder))


def play_scripted(scenario: Scenario, seed: int, order: TurnOrder) -> GameVerdict:
    """Play an episode under the usual rules, without the task's verifier, and return the verdict.

    It needs no event loop, so an episode can call it while it is being set up.
    """
    return play_out(Game(scenario, seed), order, lambda briefing: ScriptedAgent(briefing, seed))


def play_out(
    game: Game, order: TurnOrder, agent_for: Callable[[Briefing], DeterministicAgent]
) -> GameVerdict:
    """Play a new game to its end with built-in agents."""
    team = {seat: agent_for(told) for seat, told in briefings(game, order).items()}
    while game.verdict is None:
        finish_round(game, order, team, game.begin_round(order))
    return game.verdict


def finish_round(
    game: Game, order: TurnOrder, team: Mapping[str, DeterministicAgent], seats: list[str]
) -> None:
    """Play the turns that are left in a round, and end it. `seats` began the round, in order."""
    for group in [seats] if order == "simultaneous" else [[seat] for seat in seats]:
        while group := [seat for seat in group if game.goes_again(seat)]:
            for seat, call in [(seat, team[seat].choose(game.observe(seat))) for seat in group]:
                if reason := game.unusable(call.tool):
                    game.lose_turn(seat, reason)
                else:
                    game.act(seat, call.tool, call.args)
                if game.verdict:
                    return
    game.end_round()
