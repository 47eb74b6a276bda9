"""Finds the first verdict that applies to a lost episode."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation.explanation.ladder_needs import LadderTrace
from annotation.explanation.needs import Lapse, Node, Trace, as_unmet
from annotation.explanation.result import Explanation, SpareRounds, Verdict
from annotation.explanation.takeovers import Takeovers
from annotation.explanation.turns import count_turns
from annotation.record import Record
from engine import events as ev
from engine.errors import InputError, RunError
from engine.reachability import proof_of_loss
from engine.runtime import ReplayDiverged, Setup
from engine.text import counted
from engine.world.game import Game
from engine.world.goals import Verifier
from engine.world.names import item_list
from engine.world.tools import describe_call

# With fewer rounds to spare at the last chance, the loss is put down to time and not to the step.
LEAST_SPARE = 3
# The curve of spare rounds has about so many points, besides those that the verdict needs.
_POINTS = 20
# The fields of the state whose change can rule out a win.
_LASTING = {"bag", "gear", "retired", "open", "ruined", "pulled", "held", "stage", "choice"}
# The tools whose result reads as what the seat did.
_SELF_TOLD = ("commit", "craft_item", "trade_item", "transfer_items")
_NO_PROOF = "That is no proof: a better team might still have won."


class _Cause(NamedTuple):
    """A verdict in words, with the step that it names."""

    verdict: Verdict | None
    summary: str
    evidence: str = ""
    round: int | None = None
    seat: str | None = None
    action: int | None = None


class _Chance(NamedTuple):
    """The last step before which the reference team wins."""

    step: ev.TurnEvent | ev.LeadEnd
    spare: int


def explain(record: Record, verifier: Verifier | None = None) -> Explanation:
    """Say why an episode was lost. A win gets only its curve, facts and turns.

    Raises ReplayDiverged if playing the log again does not give its outcome.
    """
    try:
        setup = Setup.from_start(record.start, verifier)
    except (InputError, RunError) as error:
        if record.succeeded:
            return Explanation(verdict=None, summary="The team won.")
        return Explanation(
            verdict="unknown", summary="Lost, for no known cause.", evidence=str(error)
        )
    return _Inquiry(record, setup).explanation()


class _Inquiry:
    """Plays one log again, and looks for a proof and for the last chance."""

    def __init__(self, record: Record, setup: Setup) -> None:
        self._record = record
        self._takeovers = Takeovers(setup, record)
        self._game = self._takeovers.position.game
        # By round: the position at its start, and the result of a takeover from there.
        self._saved: dict[int, tuple[ev.RoundStart, bytes]] = {}
        self._spare: dict[int, int | None] = {}
        # The first event after which nobody can win, and why not.
        self._proof: tuple[ev.Event, str] | None = None
        self._cannot_judge = self._takeovers.why_unable()
        self._follow()

    def explanation(self) -> Explanation:
        record, game, facts = self._record, self._game, self._takeovers.facts
        rounds = list(self._saved)
        for round_ in rounds[:: -(-len(rounds) // _POINTS) or 1] + rounds[-1:]:
            self._spare_at(round_)
        found: dict[str, Any] = {"facts": [fact.path([]) for fact in facts.all]}
        if record.succeeded:
            cause, useful = _Cause(None, f"The team won in round {record.end.round}."), set[int]()
        elif game.world.scenario.task.ladder:
            ladder = LadderTrace(record, game.world)
            goal = game.world.scenario.task.goal[0], game.goal.achieved[0], game.goal.required[0]
            found = {"unmet": [as_unmet(*goal, ladder.needs)], "facts": ladder.paths}
            nodes = [node for root in ladder.needs for _, node in root.walk()]
            cause, useful = self._cause([*self._untold(), *nodes]), ladder.useful
        else:
            trace = Trace(record, game, self._takeovers.guide, facts)
            found["unmet"] = [as_unmet(*root) for root in trace.roots]
            found["facts"] = [fact.path(trace.needed_by.get(fact.name, [])) for fact in facts.all]
            cause, useful = self._cause(list(trace.nodes())), trace.useful
        turns = count_turns(record, useful)
        return Explanation(**cause._asdict(), **found, spare=self._curve(), turns=turns)

    def _follow(self) -> None:
        record, game, takeovers = self._record, self._game, self._takeovers
        for event in record.log:
            takeovers.follow(event)
            if isinstance(event, ev.RoundStart) and not (self._proof or self._cannot_judge):
                self._saved[event.round] = event, takeovers.save()
            if not (record.succeeded or self._proof) and _may_close_a_way(event, game):
                is_lost_by_it = isinstance(event, ev.Action) and game.verdict
                reason = proof_of_loss(game)
                if reason or is_lost_by_it:
                    self._proof = event, reason or record.end.reason
        status = game.verdict and game.verdict.status
        if (status, game.state_hash) != (record.end.status, record.end.state_hash):
            raise ReplayDiverged(
                "Playing the log again does not give its outcome; `agentworld verify` says where."
            )
        if not takeovers.can_read_the_talk:
            self._saved.clear()

    def _spare_at(self, round_: int) -> int | None:
        if round_ not in self._spare:
            start, saved = self._saved[round_]
            self._spare[round_] = self._takeovers.spare_rounds(saved, start.seq)
        return self._spare[round_]

    def _curve(self) -> list[SpareRounds]:
        first = {action.round: action.number for action in reversed(self._record.actions)}
        points = (item for item in sorted(self._spare.items()) if item[0] in first)
        return [SpareRounds(round=r, action=first[r], spare=spare) for r, spare in points]

    def _cause(self, needs: list[Node]) -> _Cause:
        event, reason = self._proof or (None, "")
        if isinstance(event, ev.Start):
            return _Cause("unknown", "Lost from the start.", f"No team could win: {reason}.")
        chance = self._last_chance()
        if isinstance(event, ev.Action):
            return self._fatal(event, reason, chance)
        if chance and (chance.spare >= LEAST_SPARE or isinstance(chance.step, ev.LeadEnd)):
            return self._missed(chance)
        if chance or (not self._takeovers.can_read_the_talk and self._is_out_of_rounds):
            return self._out_of_time(chance, needs)
        why = self._cannot_judge or "The reference team loses from every round, even the first."
        if not self._takeovers.can_read_the_talk:
            why = "The reference team cannot read this team's messages."
        return _Cause("unknown", f"Lost, for no known cause. {self._record.end.reason}", why)

    @property
    def _is_out_of_rounds(self) -> bool:
        return bool(self._game.verdict and self._game.verdict.out_of_rounds)

    def _last_chance(self) -> _Chance | None:
        """Scans back from the end: a takeover can lose from one point and win from the next."""
        round_ = next((r for r in reversed(self._saved) if self._spare_at(r) is not None), None)
        if round_ is None:
            return None
        (start, saved), takeovers = self._saved[round_], self._takeovers
        position, steps = takeovers.restore(saved), []
        for event in self._record.log[self._record.log.index(start) + 1 :]:
            if isinstance(event, ev.RoundStart):
                break
            if isinstance(event, ev.TurnEvent | ev.LeadEnd):
                steps.append((event, takeovers.save(position)))
            takeovers.follow(event, position)
        for step, before in reversed(steps):
            is_too_late = self._proof and step.seq > self._proof[0].seq
            if not is_too_late and (spare := takeovers.spare_rounds(before, step.seq)) is not None:
                return _Chance(step, spare)
        return None

    def _fatal(self, action: ev.Action, reason: str, chance: _Chance | None) -> _Cause:
        evidence = f"After that nobody could win: {reason.rstrip('.')}."
        if reason == self._record.end.reason:
            evidence = f"That ended the episode. {reason}"
        if chance and chance.step.round < action.round:
            evidence += f" The reference team's last win is from round {chance.step.round}."
        if isinstance(left := self._allowance_before(action), int):
            evidence += f" {action.seat} had {counted(left, 'byte')} left to send."
        summary = f"Lost in round {action.round}: {self._deed(action)}."
        return _Cause("fatal", summary, evidence, action.round, action.seat, action.number)

    def _allowance_before(self, action: ev.Action) -> object:
        state = next(state for each, state in self._record.states() if each is action)
        return state[action.seat].get("allowance")

    def _missed(self, chance: _Chance) -> _Cause:
        step, spare = chance.step, counted(chance.spare, "round")
        evidence = (
            f"The reference team wins from just before this with {spare} to spare, and from no "
            f"later point. {_NO_PROOF}"
        )
        if isinstance(step, ev.LeadEnd):
            summary = f"Lost in round {step.round}: the lead gave no more work. {step.reason}"
            return _Cause("last_chance", summary, evidence, step.round)
        summary = f"The last chance went in round {step.round}: {self._deed(step)}."
        if not self._is_out_of_rounds:
            summary += f" In round {self._record.end.round}: {self._record.end.reason}"
        number = step.number if isinstance(step, ev.Action) else None
        return _Cause("last_chance", summary, evidence, step.round, step.seat, number)

    def _out_of_time(self, chance: _Chance | None, needs: list[Node]) -> _Cause:
        evidence = (
            "No action ruled out a win. The reference team cannot read this team's messages, so "
            "there is no curve of spare rounds."
        )
        if chance:
            round_, spare = max(self._spare.items(), key=lambda item: (item[1] or 0, item[0]))
            evidence = (
                f"The reference team has {counted(spare or 0, 'round')} to spare from round "
                f"{round_}, and its last win is from round {chance.step.round}. {_NO_PROOF}"
            )
        missing = [node for node in needs if node.is_first_missing and node.seat]
        first = min(missing, key=lambda node: (node.lapse, node.round or 0), default=None)
        is_one_seat = len({node.seat for node in missing}) == 1
        if not (first and first.lapse and (first.lapse < Lapse.KEPT or is_one_seat)):
            return _Cause("out_of_time", "Out of time, with no single step to blame.", evidence)
        summary = f"Out of time, waiting for {first.what}: {first.status}."
        return _Cause("out_of_time", summary, evidence, first.round, first.seat, first.action)

    def _untold(self) -> Iterator[Node]:
        """What the reference protocol had for a seat to say, and the seat never said."""
        for seat, round_, item in self._takeovers.untold():
            status = f"{seat} could have sent it from round {round_}, and never did"
            turns = (a for a in self._record.actions if (a.seat, a.round) == (seat, round_))
            yield Node(f"`{item}`", status, Lapse.UNTOLD, seat, round_).at(next(turns, None))

    def _deed(self, turn: ev.TurnEvent) -> str:
        """A turn in words."""
        if not isinstance(turn, ev.Action):
            return f"{turn.seat} made no usable call"
        if turn.tool == "complete":
            bag = self._game.world.seats[turn.seat].bag
            return f"{turn.seat} retired" + (f", holding {item_list(bag)}" if bag else "")
        if turn.tool == "sleep":
            return f"{turn.seat} slept"
        if turn.outcome == "done" and turn.result.startswith("You ") and turn.tool in _SELF_TOLD:
            return f"{turn.seat} {turn.result.removeprefix('You ').rstrip('.')}"
        tried = {"refused": "tried in vain to", "walking": "set out to"}.get(
            turn.outcome, "chose to"
        )
        return f"{turn.seat} {tried} {describe_call(turn.tool, turn.args)}"


def _may_close_a_way(event: ev.Event, game: Game) -> bool:
    """Whether an event could be the first after which there is a proof. Most cannot."""
    if not isinstance(event, ev.Action | ev.RoundEnd):
        return isinstance(event, ev.Start)
    tool = event.tool if isinstance(event, ev.Action) and event.outcome == "done" else ""
    return tool != "harvest_resource" and (
        bool(game.verdict)
        or tool == "interact"
        or any(c.get("hp") == 0 or _LASTING & c.keys() for c in event.delta.effects.values())
    )
