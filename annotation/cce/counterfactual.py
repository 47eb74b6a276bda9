"""The counterfactual method: replay the episode with one action replaced by `sleep`.

An action is necessary if the outcome is then worse. Teammates do not react, so this can never
credit chat.
"""

from collections.abc import Callable, Collection

import msgspec

from annotation.cce.graph import Graph, new_graph
from annotation.record import Record
from engine import events as ev
from engine.runtime import ReplayDiverged, Setup
from engine.world.game import Game
from engine.world.goals import Verifier, partial_success


class NecessaryAction(msgspec.Struct, frozen=True):
    """A necessary action, and the first later necessary one that goes wrong without it."""

    action: int
    breaks: int | None
    instead: str


def find_necessary(
    record: Record, verifier: Verifier | None = None, progress: Callable[[int], None] | None = None
) -> list[NecessaryAction]:
    """Find the necessary actions, in time that grows with the square of the episode's length.

    Without a win, an action is necessary if partial success is lower without it. `progress` is
    called with the number of actions tried so far.
    """
    record.need_ledger("counterfactual")
    setup = Setup.from_start(record.start, verifier)
    _check_baseline(record, setup)
    found: dict[int, NecessaryAction] = {}
    for done, action in enumerate(reversed(record.actions), 1):
        if _may_matter(action) and action.outcome != "refused":
            game, changed = replay_without(record, setup, {action.number})
            if _score(game) < _recorded_score(record):
                breaks = next((number for number in changed if number in found), None)
                instead = "" if breaks is None else changed[breaks]
                found[action.number] = NecessaryAction(action.number, breaks, instead)
        if progress:
            progress(done)
    return list(found.values())[::-1]


def counterfactual_graph(record: Record, necessary: list[NecessaryAction]) -> Graph:
    """Build the graph from the result of `find_necessary`."""
    graph = new_graph(record, "counterfactual", contributing=False)
    loss = "the goal is missed" if record.succeeded else "partial success is lower"
    for need in necessary:
        graph.nodes[need.action].update(contributing=True, reason=f"Without it, {loss}.")
        if need.breaks is not None:
            reason = f"Without it, this happens instead: {need.instead}"
            graph.add_edge(need.action, need.breaks, kind="necessary", reason=reason)
    return graph


def replay_without(
    record: Record, setup: Setup, left_out: Collection[int]
) -> tuple[Game, dict[int, str]]:
    """Replay without some actions. Return the game, and why each action that now fails does."""
    game, changed = setup.new_game(), dict[int, str]()
    for event in record.log:
        if game.verdict:
            break
        if isinstance(event, ev.RoundStart):
            game.begin_round(setup.order)
        elif isinstance(event, ev.RoundEnd):
            game.end_round()
        elif isinstance(event, ev.Action) and event.number not in left_out:
            # A message changes no outcome, but the allowance that it uses is part of the state.
            if not (_may_matter(event) or event.delta.transmission):
                continue
            if not game.world.seats[event.seat].hp:
                changed[event.number] = f"{event.seat} is knocked out."
                continue
            step = game.act(event.seat, event.tool, event.args)
            if event.outcome == "done" and step.outcome != "done":
                changed[event.number] = step.result
    return game, changed


def _may_matter(action: ev.Action) -> bool:
    """Whether to replay an action. A refused one counts: it may work once another is left out."""
    return action.tool not in ("sleep", "chat", "post_note")


def _score(game: Game) -> tuple[bool, float]:
    won = game.verdict is not None and game.verdict.status == "succeeded"
    return won, partial_success(game.goal.achieved, game.goal.required)


def _recorded_score(record: Record) -> tuple[bool, float]:
    return record.succeeded, record.end.partial or 0.0


def _check_baseline(record: Record, setup: Setup) -> None:
    """Check that the full replay gives the recorded outcome, or every action would seem needed."""
    game, _ = replay_without(record, setup, ())
    if _score(game) != _recorded_score(record) or game.state_hash != record.end.state_hash:
        raise ReplayDiverged(
            "Playing the log again does not give its outcome; `agentworld verify` says where."
        )
