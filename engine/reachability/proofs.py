"""Proves that a game cannot be won. None is no proof of the opposite."""

from engine.families import FAMILIES
from engine.reachability.reach import Reach
from engine.reachability.shortage import shortage
from engine.world.game import Game
from engine.world.scenario import Scenario


def obstacles(scenario: Scenario, seed: int, parties: list[list[str]]) -> list[str | None]:
    """For each party of seats: why it cannot meet the goal while the others stand idle, or None."""
    game = Game(scenario, seed)
    return [Reach(game, seats).obstacle() for seats in parties]


def proof_of_loss(game: Game) -> str | None:
    """Why nobody can win from this state, however many rounds are left, or None."""
    world = game.world
    if ladder := world.scenario.task.ladder:
        return FAMILIES[ladder.family].obstacle(world)
    reach = Reach(game, [seat.id for seat in world.seats.values() if not seat.retired])
    return reach.obstacle() or shortage(reach)
