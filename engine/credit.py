"""The ledger's causal chain: the actions that met the goal, and the earlier ones they drew on.

The links and `met_by` in a log are part of the rules, which `verify` checks, so they never change.
`Credit` corrects two things that they get wrong, from the log alone:

- A hand-over among those who hold an item for a checkpoint does not meet that checkpoint.
- In a workflow team, a clue travels in a worker's report, as it does in chat between peers.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property

from engine import events as ev
from engine.fold import FoldedState
from engine.world.checkpoints import Holds
from engine.world.ledger import Link
from engine.world.names import name_key
from engine.world.placements import SignSpec
from engine.world.scenario import Scenario
from engine.world.state import Cue, State
from engine.world.things import Fields

# By hidden thing: the action that read where it is.
_Clues = dict[str, int]
# Parts of a seat's stock of one item, oldest first: how many, and the action that brought them.
_Stock = deque[tuple[int, int | None]]


class Credit:
    """Which actions of a finished episode led to its result. Actions are given by number."""

    def __init__(self, log: Sequence[ev.Event]) -> None:
        start, end = log[0], log[-1]
        assert isinstance(start, ev.Start) and isinstance(end, ev.End)
        self._log, self._start, self._end = log, start, end
        self._actions = [event for event in log if isinstance(event, ev.Action)]

    @cached_property
    def met_by(self) -> list[list[int]]:
        """For each checkpoint, the actions that count towards it."""
        return [self._met(place, numbers) for place, numbers in enumerate(self._end.met_by)]

    @property
    def kept_alive_by(self) -> list[int]:
        """The actions that kept a required seat alive.

        Empty unless the team won, since staying alive adds no partial success.
        """
        return self._end.kept_alive_by if self._end.status == "succeeded" else []

    @cached_property
    def links(self) -> list[list[Link]]:
        """For each action, the earlier ones that it drew on."""
        links = [list(action.links) for action in self._actions]
        if self._start.lead and not self._start.is_foreign:
            for number, link in _reported_clues(self._log, self._start, self._scenario):
                if all(other.action != link.action for other in links[number]):
                    links[number].append(link)
        return links

    @cached_property
    def chain(self) -> set[int]:
        """The actions that met the goal or kept a seat alive for it, and all that they drew on."""
        return with_causes([*self.met_by, self.kept_alive_by], self.links)

    @property
    def recorded_chain(self) -> set[int]:
        """The chain without the corrections, which may change in any release while this cannot."""
        links = [action.links for action in self._actions]
        return with_causes([*self._end.met_by, self._end.kept_alive_by], links)

    @cached_property
    def _scenario(self) -> Scenario:
        return Scenario.model_validate(self._start.scenario)

    def _met(self, place: int, recorded: list[int]) -> list[int]:
        gifts = [gift for n in recorded if (gift := hand_over(self._start, self._actions[n]))]
        if not gifts:
            return recorded
        point = self._scenario.task.goal[place]
        if not isinstance(point, Holds) or point.each:
            return recorded
        owners = self._scenario.owners(point.owner)
        if not any(gift.source in owners for gift in gifts):
            return recorded
        stocks = _stocks(self._log, self._start, point.holds, owners)
        parts = deque(part for seat in owners for part in stocks[seat])
        return sorted({source for _, source in _take(parts, point.count) if source is not None})


def with_causes(roots: list[list[int]], links: list[list[Link]]) -> set[int]:
    """These actions, and all that they drew on."""
    chain = {number for numbers in roots for number in numbers}
    for number in reversed(range(len(links))):
        if number in chain:
            chain.update(link.action for link in links[number])
    return chain


def hand_over(start: ev.Start, action: ev.Action) -> Cue | None:
    """What the action gave to another seat, or None."""
    gifts = (cue for cue in action.delta.cues if cue.kind == "give")
    return next((cue for cue in gifts if cue.target in start.seats), None)


def _stocks(
    log: Sequence[ev.Event], start: ev.Start, item: str, owners: list[str]
) -> dict[str, _Stock]:
    """Each owner's final stock of the item. Items keep their source when owners pass them on."""
    folded = FoldedState(start)
    counts = {seat: _held(folded.state[seat], item) for seat in owners}
    stocks = {seat: _Stock([(counts[seat], None)]) for seat in owners}
    for event in log:
        if not isinstance(event, ev.Action | ev.RoundEnd):
            continue
        folded.apply(event)
        action = event if isinstance(event, ev.Action) else None
        gift = action and hand_over(start, action)
        if gift and gift.item == item and gift.source in stocks and gift.target in stocks:
            stocks[gift.target] += _take(stocks[gift.source], gift.amount)
            counts[gift.source] -= gift.amount
            counts[gift.target] += gift.amount
        for seat in stocks.keys() & event.delta.effects:
            change = _held(folded.state[seat], item) - counts[seat]
            counts[seat] += change
            if change > 0:
                stocks[seat].append((change, action.number if action else None))
            else:
                _take(stocks[seat], -change)
    return stocks


def _held(seat: Fields, item: str) -> int:
    return int(seat["bag"].get(item, 0)) + (item in seat["gear"].values())


def _take(stock: _Stock, amount: int) -> _Stock:
    taken = _Stock()
    while amount > 0 and stock:
        size, source = stock.popleft()
        if size > amount:
            stock.appendleft((size - amount, source))
        taken.append((min(size, amount), source))
        amount -= size
    return taken


def _reported_clues(
    log: Sequence[ev.Event], start: ev.Start, scenario: Scenario
) -> Iterator[tuple[int, Link]]:
    """Yield a clue link for each action that found or used a hidden thing after a report on it.

    As with chat, the text is not read. A report reaches the workers that are given it, and through
    a dynamic lead those of its later workflows.
    """
    folded = FoldedState(start)
    seen = {seat: set(things) for seat, things in folded.sight.items()}
    clues = defaultdict[str, _Clues](dict)
    reports: dict[int, _Clues] = {}
    through_lead: list[int] = []
    sought = {point.subject for point in scenario.task.goal if point.kind == "discovered"}
    for event in log:
        folded.apply(event)
        match event:
            case ev.WorkflowStart():
                through_lead = list(reports)
            case ev.WorkerEnd() if event.report:
                reports[event.worker] = dict(clues[event.seat])
            case ev.WorkerStart():
                for worker in (*event.given, *through_lead):
                    for thing, reading in reports.get(worker, {}).items():
                        if thing not in seen[event.seat]:
                            clues[event.seat].setdefault(thing, reading)
            case ev.Action():
                seat, state = event.seat, folded.state
                for thing, reading in clues[seat].items():
                    is_sighted = f"+{thing}" in event.delta.sight.get(seat, ())
                    is_found = is_sighted and not sought.isdisjoint((thing, state[thing]["type"]))
                    if is_found or acts_on(event, thing, state):
                        yield event.number, Link(reading, "clue", thing)
                for thing in _places_read(event, scenario, state):
                    if thing not in seen[seat]:
                        clues[seat].setdefault(thing, event.number)
        if isinstance(event, ev.Action | ev.RoundEnd):
            for seat in event.delta.sight:
                seen[seat] |= folded.sight[seat]


def _places_read(action: ev.Action, scenario: Scenario, state: State) -> Iterator[str]:
    if "clues" in action.delta.effects.get(action.seat, {}):
        for id_, spec in scenario.things.items():
            if isinstance(spec, SignSpec) and acts_on(action, id_, state):
                yield from (clue.location for clue in spec.tells if clue.location)


def acts_on(action: ev.Action, id_: str, state: State) -> bool:
    """Whether the action named the thing, or crafted at it, and was done from beside it."""
    if action.outcome != "done" or action.tool == "move_character" or id_ not in state:
        return False
    thing, seat = state[id_], state[action.seat]
    named = {name_key(str(action.args.get(key))) for key in ("target", "merchant", "site")}
    is_station = action.tool == "craft_item" and thing["kind"] in ("station", "site")
    if not is_station and named.isdisjoint((name_key(id_), name_key(thing["type"]))):
        return False
    # A portal takes the seat away from where it acted.
    return thing["kind"] == "portal" or all(abs(thing[axis] - seat[axis]) <= 1 for axis in "xy")
