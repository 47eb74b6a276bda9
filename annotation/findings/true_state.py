"""The findings that follow from the log and the true state, with no model."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec

from annotation.findings.finding import Finding
from annotation.findings.ladder import ladder_faults
from annotation.findings.setbacks import harm, lost_turn_runs
from annotation.findings.unmet_goals import UnmetGoals, holdings
from annotation.record import Record
from engine import events as ev
from engine.conditions import find_condition
from engine.errors import InputError
from engine.fold import FoldedState
from engine.world.names import item_list

# Stored findings carry this. Raise it when a rule below changes, so that they are found anew.
FINDINGS_VERSION = 3
LONG_IDLE = 5


def find_faults(record: Record) -> list[Finding]:
    """Find a team's mistakes. Without a ledger, only idling and lost turns can be found."""
    if record.start.scenario["task"].get("stationary"):
        # Seats gather nothing there, and sleep whenever they wait for a message.
        found = [*ladder_faults(record), *_repeated_refusals(record)]
    else:
        found = list(_idling(record))
        if record.has_ledger:
            unmet = UnmetGoals(record)
            found += _early_completes(record, unmet)
            found += _surplus(record, unmet)
            found += _unused_hand_overs(record)
            found += _repeated_refusals(record)
            found += harm(record)
    found += lost_turn_runs(record)
    return sorted(found, key=lambda finding: (finding.seq, finding.kind))


def _early_completes(record: Record, unmet: UnmetGoals) -> Iterator[Finding]:
    """Seats of a lost episode that retired with an item or skill that the goal still needed."""
    if record.succeeded:
        return
    retirements = [a for a in record.actions if a.tool == "complete" and a.outcome == "done"]
    order = {action.seat: action.number for action in retirements}
    for action, state in record.states():
        if order.get(action.seat) != action.number:
            continue
        kept = unmet.wanted_from[action.seat] & holdings(state[action.seat])
        work = [
            text
            for text, able in unmet.work.items()
            if action.seat in able
            and all(order.get(seat, action.number + 1) <= action.number for seat in able)
        ]
        reasons = [f"holding {item_list(kept)} that the goal still needed"] if kept else []
        reasons += [f"as the last seat that could {' or '.join(work)}"] if work else []
        if reasons:
            yield Finding.at(action, "early_complete", f"Retired {', and '.join(reasons)}.")


def _surplus(record: Record, unmet: UnmetGoals) -> Iterator[Finding]:
    """The last harvests of an item, as far back as their whole yield was left over at the end."""
    harvests = [
        (action, cue)
        for action in record.actions
        for cue in action.delta.cues
        if action.tool == "harvest_resource" and cue.kind == "gain"
    ]
    gatherers: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for action, cue in harvests:
        gatherers[cue.item][action.seat] = None
    drawn_on, explained = _drawn_on(record), Counter[str]()
    # First those that nothing drew on; then those handed on along with what was needed.
    harvests.sort(key=lambda pair: (pair[0].number in drawn_on, -pair[0].number))
    for action, cue in harvests:
        if explained[cue.item] + cue.amount <= unmet.left_over(cue.item):
            explained[cue.item] += cue.amount
            text = f"Gathered {cue.amount} {cue.item} that was never used or needed."
            if others := [seat for seat in gatherers[cue.item] if seat != action.seat]:
                text += f" Also gathered by {', '.join(others)}."
            yield Finding.at(action, "duplicate_gathering" if others else "surplus_gathering", text)


def _unused_hand_overs(record: Record) -> Iterator[Finding]:
    drawn_on = _drawn_on(record)
    last_turn = {event.seat: event.seq for event in record.log if isinstance(event, ev.TurnEvent)}
    for action in record.actions:
        if (transfer := record.hand_over(action)) and action.number not in drawn_on:
            # The episode's end may have come before the receiver could do anything.
            had_a_turn = last_turn.get(transfer.target, 0) > action.seq
            if had_a_turn or record.succeeded or record.final.state[transfer.target]["retired"]:
                items = f"{transfer.amount} {transfer.item}"
                text = f"Gave {items} to {transfer.target}, who never used it."
                yield Finding.at(action, "unused_hand_over", text)


def _drawn_on(record: Record) -> set[int]:
    links = (link for links in record.credit.links for link in links)
    return {link.action for link in links if link.kind == "item"} | record.success_actions.keys()


def _repeated_refusals(record: Record) -> Iterator[Finding]:
    """The same call refused again for the same reason, with no success of it in between."""
    runs: dict[bytes, list[ev.Action]] = {}
    every_run: list[list[ev.Action]] = []
    for action in record.actions:
        # A run is one team's, so it ends where a fork begins.
        is_own = action.number >= record.first_own
        call = msgspec.json.encode([is_own, action.seat, action.tool, action.args], order="sorted")
        if action.outcome != "refused":
            runs.pop(call, None)
        elif call in runs and runs[call][0].result == action.result:
            runs[call].append(action)
        else:
            runs[call] = [action]
            every_run.append(runs[call])
    for run in (run for run in every_run if len(run) > 1):
        text = f"Made the same {run[0].tool} call {len(run)} times. Each time: {run[0].result}"
        yield Finding.at(run[1], "repeated_refusal", text)


def _rounds_of_discussion(record: Record) -> int:
    try:
        return find_condition(record.start.condition).house_rules(seats=1).discussion
    except InputError:
        # Another engine's condition.
        return 0


def _idling(record: Record) -> Iterator[Finding]:
    """Long runs of sleep, except on a plate, in a discussion, or with every checkpoint met."""
    discussion = _rounds_of_discussion(record)
    required = [point.required for point in record.start.checkpoints]
    plates = {(t["x"], t["y"]) for t in record.start.state.values() if t["kind"] == "plate"}
    folded = FoldedState(record.start)
    stretches = {seat: [list[ev.Action]()] for seat in record.start.seats}
    for event in record.log:
        if isinstance(event, ev.Action):
            if event.number == record.first_own:
                for runs in stretches.values():
                    runs.append([])
            seat = folded.state.get(event.seat, {})
            is_all_met = required and folded.achieved == required
            on_duty = is_all_met or (seat.get("x"), seat.get("y")) in plates
            if event.tool == "sleep" and not on_duty and event.round > discussion:
                stretches[event.seat][-1].append(event)
            elif stretches[event.seat][-1]:
                stretches[event.seat].append([])
        folded.apply(event)
    for run in (run for runs in stretches.values() for run in runs if len(run) >= LONG_IDLE):
        text = f"Slept {len(run)} turns in a row, from round {run[0].round} to {run[-1].round}."
        yield Finding.at(run[0], "long_idling", text)
