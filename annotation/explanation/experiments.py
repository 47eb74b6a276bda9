"""Plays a log again, and looks for a proof of the loss, the last chance and the costliest step."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from annotation.explanation.result import SpareRounds
from annotation.explanation.takeovers import Takeovers
from annotation.record import Record
from engine import events as ev
from engine.agents.protocol import Call
from engine.reachability import proof_of_loss
from engine.runtime import ReplayDiverged, Setup
from engine.world.game import Game

# Takeovers differ by a round or two for no fault of the team's. Less than this is not told apart.
LEAST_ROUNDS = 3
# The curve of spare rounds has about so many points, besides those that the verdict needs.
_POINTS = 16
# The fields of the state whose change can rule out a win.
_LASTING = {"bag", "gear", "retired", "open", "ruined", "pulled", "held", "stage", "choice"}
_PASSIVE = ("sleep", "chat", "post_note", "move_character")


class Proof(NamedTuple):
    """The first event after which nobody can win. `reason` is None if it just ended the game."""

    event: ev.Event
    reason: str | None


class Step(NamedTuple):
    """A turn, or the lead's last word, with the position before it."""

    event: ev.TurnEvent | ev.LeadEnd
    before: bytes

    @property
    def is_work(self) -> bool:
        """Whether it did more than wait, talk or walk."""
        turn = self.event
        return isinstance(turn, ev.Action) and turn.outcome == "done" and turn.tool not in _PASSIVE


class Experiments:
    """Proofs and takeovers in one episode. Raises ReplayDiverged if the log is not the rules'."""

    def __init__(self, record: Record, setup: Setup) -> None:
        self._record = record
        self.takeovers = takeovers = Takeovers(setup, record)
        # As it ended.
        self.game = game = takeovers.position.game
        self.proof: Proof | None = None
        # By round: the place of its start in the log, and the position then.
        self._saved: dict[int, tuple[int, bytes]] = {}
        self._spare: dict[int, int | None] = {}
        can_judge = takeovers.why_unable() is None
        for place, event in enumerate(record.log):
            takeovers.follow(event)
            if isinstance(event, ev.RoundStart) and can_judge and not self.proof:
                self._saved[event.round] = place, takeovers.save()
            if not (record.succeeded or self.proof) and _may_close_a_way(event, game):
                reason = proof_of_loss(game)
                if reason or (isinstance(event, ev.Action) and game.verdict):
                    self.proof = Proof(event, reason)
        status = game.verdict and game.verdict.status
        if (status, game.state_hash) != (record.end.status, record.end.state_hash):
            raise ReplayDiverged(
                "Playing the log again does not give its outcome; `agentworld verify` says where."
            )
        if not takeovers.can_read_the_talk:
            self._saved.clear()
        rounds = list(self._saved)
        for round_ in rounds[:: -(-len(rounds) // _POINTS) or 1] + rounds[-1:]:
            self._spare_at(round_)

    def curve(self) -> list[SpareRounds]:
        """The takeovers that were tried at the start of a round."""
        first = {action.round: action.number for action in reversed(self._record.actions)}
        points = (point for point in sorted(self._spare.items()) if point[0] in first)
        return [SpareRounds(round=r, action=first[r], spare=spare) for r, spare in points]

    def last_chance(self) -> tuple[Step, int] | None:
        """The last step before which the reference team wins, and its rounds to spare.

        It scans back from the end, since a takeover can lose from one point and win from the next.
        """
        round_ = next((r for r in reversed(self._saved) if self._spare_at(r) is not None), None)
        for step in reversed(self._steps(round_) if round_ else []):
            if (spare := self._spare_before(step)) is not None:
                return step, spare
        return None

    def did_harm(self, turn: ev.Action, before: bytes) -> bool:
        """Whether the reference team still wins if the seat sleeps in place of an action."""
        position = self.takeovers.restore(before)
        position.take_turn(turn.seat, Call("sleep"))
        return self.takeovers.spare_rounds(self.takeovers.save(position), turn.seq) is not None

    @cached_property
    def costliest(self) -> tuple[Step, int] | None:
        """The step that cost the most spare rounds for good, if any stands out, and how many."""
        if not (drop := self._largest_drop()):
            return None
        for round_ in range(*drop):
            self._spare_at(round_)
        if not (drop := self._largest_drop()) or drop[1] - drop[0] > 1:
            return None
        steps = self._steps(drop[0])
        spares = [*map(self._spare_before, steps), self._spare[drop[1]]]
        best = _best_from_here(spares)
        costs = [(before - after, n) for n, (before, after) in enumerate(pairwise(best))]
        cost, place = max(costs, default=(0, 0))
        # A turn that changes nothing costs one round. Any more is luck, as with lost messages.
        return (steps[place], cost) if cost >= LEAST_ROUNDS and steps[place].is_work else None

    def _largest_drop(self) -> tuple[int, int] | None:
        """The two points of the curve between which more was lost than the rounds that passed."""
        rounds = [round_ for round_ in sorted(self._spare) if self._spare[round_] is not None]
        points = zip(rounds, _best_from_here([self._spare[r] for r in rounds]), strict=True)
        drops = [(x - y - (b - a - 1), a, b) for (a, x), (b, y) in pairwise(points)]
        size, start, end = max(drops, default=(0, 0, 0))
        return (start, end) if size >= LEAST_ROUNDS else None

    def _spare_at(self, round_: int) -> int | None:
        if round_ not in self._spare:
            place, saved = self._saved[round_]
            self._spare[round_] = self.takeovers.spare_rounds(saved, self._record.log[place].seq)
        return self._spare[round_]

    def _spare_before(self, step: Step) -> int | None:
        return self.takeovers.spare_rounds(step.before, step.event.seq)

    def _steps(self, round_: int) -> list[Step]:
        """The steps of a round, up to any proof."""
        (place, saved), takeovers = self._saved[round_], self.takeovers
        position, steps = takeovers.restore(saved), []
        for event in self._record.log[place + 1 :]:
            if isinstance(event, ev.RoundStart):
                break
            if isinstance(event, ev.TurnEvent | ev.LeadEnd):
                steps.append(Step(event, takeovers.save(position)))
            if self.proof and event is self.proof.event:
                break
            takeovers.follow(event, position)
        return steps


def _best_from_here(spares: list[int | None]) -> list[int]:
    """For each point, the most rounds to spare from it or from a later one."""
    best = [-1]
    for spare in reversed(spares):
        best.append(max(best[-1], -1 if spare is None else spare))
    return best[:0:-1]


def _may_close_a_way(event: ev.Event, game: Game) -> bool:
    """Whether an event could be the first after which there is a proof. Most cannot."""
    if not isinstance(event, ev.Action | ev.RoundEnd):
        return isinstance(event, ev.Start)
    tool = event.tool if isinstance(event, ev.Action) and event.outcome == "done" else ""
    changes = event.delta.effects.values()
    is_lasting = any(fields.get("hp") == 0 or _LASTING & fields.keys() for fields in changes)
    return bool(game.verdict) or tool == "interact" or (is_lasting and tool != "harvest_resource")
