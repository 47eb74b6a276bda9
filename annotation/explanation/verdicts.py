"""Finds the first verdict that applies to a lost episode, and puts it into words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation.explanation.experiments import LEAST_ROUNDS, Experiments, Step
from annotation.explanation.ladder_needs import LadderTrace, clash_of
from annotation.explanation.needs import Lapse, Node, Trace, as_unmet
from annotation.explanation.result import Explanation, Verdict
from annotation.explanation.turns import count_turns
from annotation.record import Record
from engine import events as ev
from engine.errors import InputError, RunError
from engine.runtime import Setup
from engine.text import counted
from engine.world.goals import Verifier
from engine.world.names import item_list
from engine.world.tools import describe_call

# The tools whose result reads as what the seat did.
_SELF_TOLD = ("commit", "craft_item", "trade_item", "transfer_items")
_NO_PROOF = "That is no proof: a better team might still have won."
_OWN_WORDS = "The reference team cannot read this team's messages"


class _Cause(NamedTuple):
    """A verdict in words, with the step that it names."""

    verdict: Verdict | None
    summary: str
    evidence: str = ""
    round: int | None = None
    seat: str | None = None
    action: int | None = None

    def at(self, step: ev.TurnEvent | ev.LeadEnd) -> "_Cause":
        seat, number = getattr(step, "seat", None), getattr(step, "number", None)
        return self._replace(round=step.round, seat=seat, action=number)


def explain(record: Record, verifier: Verifier | None = None) -> Explanation:
    """Say why an episode was lost. A win gets only its curve, facts and turns.

    Raises ReplayDiverged if playing the log again does not give its outcome.
    """
    try:
        setup = Setup.from_start(record.start, verifier)
    except (InputError, RunError) as error:
        if record.succeeded:
            return Explanation(verdict=None, summary="The team won.")
        summary = "Lost, for no known cause."
        return Explanation(verdict="unknown", summary=summary, evidence=str(error))
    tried = Experiments(record, setup)
    game, facts = tried.game, tried.takeovers.facts
    found: dict[str, Any] = {"facts": [fact.path([]) for fact in facts.all]}
    if record.succeeded:
        cause, useful = _Cause(None, f"The team won in round {record.end.round}."), set[int]()
    elif game.world.scenario.task.ladder:
        ladder = LadderTrace(record, game.world)
        goal = game.world.scenario.task.goal[0], game.goal.achieved[0], game.goal.required[0]
        found = {"unmet": [as_unmet(*goal, ladder.needs)], "facts": ladder.paths}
        needs = [node for root in ladder.needs for _, node in root.walk()]
        cause, useful = _Verdicts(record, tried, needs).first(), set[int]()
    else:
        trace = Trace(record, game, tried.takeovers.guide, facts)
        found["unmet"] = [as_unmet(*root) for root in trace.roots]
        found["facts"] = [fact.path(trace.needed_by.get(fact.name, [])) for fact in facts.all]
        cause, useful = _Verdicts(record, tried, list(trace.nodes())).first(), trace.useful
    turns = count_turns(record, useful)
    return Explanation(**cause._asdict(), **found, spare=tried.curve(), turns=turns)


class _Verdicts:
    """The verdicts on one lost episode. `needs` holds every need of its unmet checkpoints."""

    def __init__(self, record: Record, tried: Experiments, needs: list[Node]) -> None:
        self._record, self._tried = record, tried
        self._is_out_of_rounds = bool(tried.game.verdict and tried.game.verdict.out_of_rounds)
        missing = [node for node in needs if node.is_first_missing and node.seat]
        self._waits = sorted([*missing, *self._untold()], key=lambda n: (n.lapse, n.round or 0))

    def first(self) -> _Cause:
        tried, proof = self._tried, self._tried.proof
        if proof and isinstance(proof.event, ev.Start):
            return _Cause("unknown", "Lost from the start.", f"No team could win: {proof.reason}.")
        chance, spare = tried.last_chance() or (None, 0)
        if proof and isinstance(action := proof.event, ev.Action):
            was_lost_already = chance and chance.event is not action
            if not (was_lost_already and self._only_ends_it(action)):
                return self._fatal(action, proof.reason, chance)
        if chance and self._is_to_blame(chance, spare):
            return self._last_chance(chance, spare)
        can_read = tried.takeovers.can_read_the_talk
        if chance or (self._is_out_of_rounds and not can_read):
            return self._out_of_time(chance)
        why = tried.takeovers.why_unable() or "The reference team loses even from the first round."
        summary = f"Lost, for no known cause. {self._record.end.reason}"
        if self._waits:
            summary = f"Lost while waiting for {self._waits[0].what}: {self._waits[0].status}."
        return _Cause("unknown", summary, why if can_read else f"{_OWN_WORDS}.")

    def _is_to_blame(self, chance: Step, spare: int) -> bool:
        """Whether the last chance was thrown away, and did not just run out.

        If the seat could not even have slept, then hunger, a timer or a monster had left no time.
        """
        step = chance.event
        if spare < LEAST_ROUNDS or not isinstance(step, ev.Action):
            return isinstance(step, ev.LeadEnd)
        has_cause = (self._waits and self._waits[0].is_a_mistake) or self._tried.costliest
        return (chance.is_work and not has_cause) or self._tried.did_harm(step, chance.before)

    def _only_ends_it(self, action: ev.Action) -> bool:
        """Whether it is the last seat's last action, or a commit that could wait no longer."""
        game = self._tried.game
        if action.tool == "commit":
            return action.round == game.budget
        is_anyone_left = any(seat.active for seat in game.world.seats.values())
        return action is self._record.actions[-1] and not is_anyone_left

    def _fatal(self, action: ev.Action, reason: str | None, chance: Step | None) -> _Cause:
        evidence = f"That ended the episode. {self._record.end.reason}"
        if reason:
            evidence = f"After that nobody could win: {reason}."
        if action.tool == "commit":
            evidence = f"{evidence} {clash_of(self._record, action)}".strip()
        if chance and chance.event.round < action.round:
            evidence += (
                f" The reference team's last win is from round {chance.event.round}, before "
                f"{self._deed(chance.event)}."
            )
        state = next(state for each, state in self._record.states() if each is action)
        if (left := state[action.seat].get("allowance")) is not None:
            evidence += f" {action.seat} had {counted(left, 'byte')} left to send."
        summary = f"Lost in round {action.round}: {self._deed(action)}."
        return _Cause("fatal", summary, evidence).at(action)

    def _last_chance(self, chance: Step, spare: int) -> _Cause:
        evidence = (
            f"The reference team wins from just before this with {counted(spare, 'round')} to "
            f"spare, and from no later point. {_NO_PROOF}{self._ending()}"
        )
        summary = f"The last chance went in round {chance.event.round}: {self._deed(chance.event)}."
        return _Cause("last_chance", summary, evidence).at(chance.event)

    def _out_of_time(self, chance: Step | None) -> _Cause:
        evidence = f"No action ruled out a win. {_OWN_WORDS}, so it was not tried."
        if chance:
            evidence = (
                f"The reference team's last win is from round {chance.event.round}. "
                f"{_NO_PROOF}{self._ending()}"
            )
        summary = "Out of time, with no single step to blame."
        if not self._is_out_of_rounds:
            summary = f"No single step is to blame.{self._ending()}"
        cause = _Cause("out_of_time", summary, evidence)
        waits = self._waits
        if not (waits and waits[0].is_a_mistake) and (costliest := self._tried.costliest):
            (step, _), cost = costliest
            deed = self._deed(step)
            summary = f"Out of time. Round {step.round} cost {cost} spare rounds: {deed}."
            return cause._replace(summary=summary).at(step)
        is_one_seat = self._is_out_of_rounds and len({node.seat for node in waits}) == 1
        if waits and (is_one_seat or waits[0].lapse not in (Lapse.KEPT, Lapse.UNDONE)):
            first = waits[0]
            summary = f"Out of time, waiting for {first.what}: {first.status}."
            return _Cause("out_of_time", summary, evidence, first.round, first.seat, first.action)
        return cause

    def _ending(self) -> str:
        end = self._record.end
        return "" if self._is_out_of_rounds else f" It ended in round {end.round}. {end.reason}"

    def _untold(self) -> Iterator[Node]:
        """What a seat knew and never said, whether or not the trace has come to it."""
        for seat, round_, subject in self._tried.takeovers.untold():
            status = f"{seat} could have sent it from round {round_}, and never did"
            turns = (a for a in self._record.actions if (a.seat, a.round) == (seat, round_))
            yield Node(f"word of {subject}", status, Lapse.UNTOLD, seat, round_).at(
                next(turns, None)
            )
        for fact in self._tried.takeovers.facts.all:
            if fact.clue and {step.kind for step in fact.steps} == {"learnt"}:
                yield Node(fact.name, fact.summary([]), Lapse.UNSHARED).since(fact.steps[0])

    def _deed(self, step: ev.TurnEvent | ev.LeadEnd) -> str:
        """A step in words."""
        if isinstance(step, ev.LeadEnd):
            return "the lead gave no more work"
        if not isinstance(step, ev.Action):
            return f"{step.seat} made no usable call"
        if step.tool == "complete":
            states = (state for each, state in self._record.states() if each is step)
            bag = next(states)[step.seat]["bag"]
            return f"{step.seat} retired" + (f", holding {item_list(bag)}" if bag else "")
        if step.tool == "sleep":
            return f"{step.seat} slept"
        if step.outcome == "done" and step.tool in _SELF_TOLD:
            return f"{step.seat} {step.result.removeprefix('You ').rstrip('.')}"
        tried = {"refused": "tried in vain to", "walking": "set out to"}.get(step.outcome)
        fell = (
            ", and was knocked out" if step.delta.effects.get(step.seat, {}).get("hp") == 0 else ""
        )
        return f"{step.seat} {tried or 'chose to'} {describe_call(step.tool, step.args)}{fell}"
