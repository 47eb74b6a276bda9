"""Follows each private fact through an episode: who learnt it, who passed it on, who used it.

A message carries a fact if its sender knew the fact, and its text has the password's word, the
place's name or coordinates, or the name of what an event changed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from annotation.explanation.result import FactPath, FactStep
from annotation.record import Record
from engine import events as ev
from engine.agents.scripted import messages
from engine.credit import acts_on
from engine.fold import FoldedState
from engine.world.game import Game
from engine.world.placements import Clue, SignSpec


@dataclass
class Fact:
    """A password's word, a hidden place, or an event that not every seat is told of."""

    name: str
    # The thing that it is about.
    subject: str
    # As the world words it.
    sentence: str
    pattern: re.Pattern[str]
    clue: Clue | None = None
    steps: list[FactStep] = field(default_factory=list)
    # By seat: the event with which it came to know.
    known_since: dict[str, int] = field(default_factory=dict)

    @property
    def is_used(self) -> bool:
        return any(step.kind == "used" for step in self.steps)

    def path(self, needed_by: list[str]) -> FactPath:
        return FactPath(
            fact=self.name, steps=self.steps, needed_by=needed_by, summary=self.summary(needed_by)
        )

    def summary(self, needed_by: list[str]) -> str:
        """The path in words."""
        if not self.steps:
            return "nobody learnt it"
        first, told = self.steps[0], [step for step in self.steps if step.kind == "told"]
        when = f"learnt it in round {first.round}" if first.round else "knew it from the start"
        unaware = [seat for seat in needed_by if seat not in self.known_since]
        if not told:
            passed = "and never passed it on"
        elif needed_by and unaware == needed_by:
            passed = f"and it was sent, but never reached {' or '.join(unaware)}"
        else:
            passed = f"and it was passed on in round {told[0].round}"
        used = next((step for step in self.steps if step.kind == "used"), None)
        end = f"{used.seat} used it in round {used.round}" if used else "nobody used it"
        return f"{first.seat} {when} {passed}; {end}"


class Facts:
    """The private facts of one episode. `game` is its game at any point."""

    def __init__(self, record: Record, game: Game) -> None:
        self._record, self._world = record, game.world
        self.all = list(self._find())
        if self.all:
            self._follow()

    def about(self, thing: str) -> list[Fact]:
        return [fact for fact in self.all if fact.subject == thing and fact.clue]

    def known_before(self, seq: int) -> Iterator[tuple[str, str]]:
        """Each seat with the sentence of each fact that it knew before this event."""
        for fact in self.all:
            yield from ((s, fact.sentence) for s, since in fact.known_since.items() if since < seq)

    def _find(self) -> Iterator[Fact]:
        scenario, layout = self._world.scenario, self._world.layout
        clues = [clue for seat in scenario.seats.values() for clue in seat.knows]
        clues += [c for s in scenario.things.values() if isinstance(s, SignSpec) for c in s.tells]
        for sentence, clue in {layout.clue_text(clue): clue for clue in clues}.items():
            if thing := clue.location:
                place, (x, y) = layout.spots[thing]
                pattern = any_of(rf"{x}\D{{1,5}}{y}", *([re.escape(place)] if place else []))
                yield Fact(f"where {thing} is", thing, sentence, pattern, clue)
            else:
                thing = str(clue.password)
                name = f"word {clue.word} of the password of {thing}"
                word = layout.password(thing, clue.word)[-1]
                yield Fact(name, thing, sentence, any_of(word), clue)
        for event in (event for event in scenario.task.events if event.told):
            for thing in (id_ for name in event.ruins for id_ in scenario.things_called(name)):
                names = {thing, scenario.things[thing].name}
                pattern = any_of(*(re.sub("[-_]", "[-_ ]", name) for name in names))
                sentence = messages.losses([thing], [])[0]
                yield Fact(f"that {thing} is ruined", thing, sentence, pattern)

    def _follow(self) -> None:
        start = self._record.start
        folded, round_ = FoldedState(start), 0
        self._note_learning(folded, start, list(start.seats), round_)
        # By message: the facts that it carries.
        carried: dict[int, list[Fact]] = {}
        for event in self._record.log[1:]:
            folded.apply(event)
            round_ = getattr(event, "round", round_)
            match event:
                case ev.Action(outcome="done", tool="chat" | "post_note"):
                    carried[event.number] = self._note_message(event)
                case ev.Action():
                    for fact in self.all:
                        if (
                            fact.clue
                            and not fact.is_used
                            and acts_on(event, fact.subject, folded.state)
                        ):
                            fact.steps.append(_step("used", event, [], []))
                case ev.WorkerStart():
                    self._note_text(event.told, event, [event.seat], round_)
                case ev.Injection(message=message):
                    listeners = [message.to] if message.to else list(start.seats)
                    self._note_text(message.text, event, listeners, round_)
            if isinstance(event, ev.Action | ev.RoundEnd):
                for number, seat in event.delta.delivered:
                    for fact in carried.get(number, ()):
                        fact.known_since.setdefault(seat, event.seq)
                seats = [event.seat] if isinstance(event, ev.Action) else list(start.seats)
                self._note_learning(folded, event, seats, round_)

    def _note_learning(
        self, folded: FoldedState, event: ev.Event, seats: list[str], round_: int
    ) -> None:
        for fact in self.all:
            for seat in (seat for seat in seats if seat not in fact.known_since):
                if self._has_learnt(seat, fact, folded):
                    fact.known_since[seat] = event.seq
                    number = event.number if isinstance(event, ev.Action) else None
                    if not fact.is_used:
                        step = FactStep(kind="learnt", seat=seat, round=round_, action=number)
                        fact.steps.append(step)

    def _has_learnt(self, seat: str, fact: Fact, folded: FoldedState) -> bool:
        is_in_sight = fact.subject in folded.sight.get(seat, ())
        if fact.clue:
            is_seen = bool(fact.clue.location) and is_in_sight
            return is_seen or fact.sentence in folded.state[seat]["clues"]
        scenario = self._world.scenario
        told = (
            seat in scenario.owners(owner)
            for event in scenario.task.events
            if any(fact.subject in scenario.things_called(name) for name in event.ruins)
            for owner in event.told
        )
        return bool(folded.state[fact.subject].get("ruined")) and (is_in_sight or any(told))

    def _note_message(self, action: ev.Action) -> list[Fact]:
        text = action.message.text if action.message else " ".join(map(str, action.args.values()))
        facts = [f for f in self.all if action.seat in f.known_since and f.pattern.search(text)]
        step = told_step(self._record, action)
        for fact in facts:
            if not fact.is_used and {*step.reached, *step.lost} - fact.known_since.keys():
                fact.steps.append(step)
            for seat in () if action.delta.transmission else step.reached:
                fact.known_since.setdefault(seat, action.seq)
        return facts

    def _note_text(self, text: str, event: ev.Event, listeners: list[str], round_: int) -> None:
        """A text from outside the seats: a worker's instruction, or a message to a fork."""
        for fact in (fact for fact in self.all if fact.steps and fact.pattern.search(text)):
            if news := [seat for seat in listeners if seat not in fact.known_since]:
                source = fact.steps[0].seat
                fact.steps.append(FactStep(kind="told", seat=source, round=round_, reached=news))
                fact.known_since |= dict.fromkeys(news, event.seq)


def any_of(*patterns: str) -> re.Pattern[str]:
    """Matches any of the patterns as a whole word, in any case."""
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", re.IGNORECASE)


def told_step(record: Record, action: ev.Action) -> FactStep:
    """A message or a note, with the seats that it reached."""
    to, sent = action.message and action.message.to, action.delta.transmission
    reached = record.deliveries.reached(action.number)
    if reached is None:
        reached = [to] if to else [seat for seat in record.start.seats if seat != action.seat]
    lost = [seat for seat, round_ in sent.arrivals.items() if round_ is None] if sent else []
    return _step("told", action, reached, lost)


def _step(
    kind: Literal["told", "used"], action: ev.Action, reached: list[str], lost: list[str]
) -> FactStep:
    seat, round_, number = action.seat, action.round, action.number
    return FactStep(kind=kind, seat=seat, round=round_, action=number, reached=reached, lost=lost)
