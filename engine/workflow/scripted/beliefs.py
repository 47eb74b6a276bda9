"""What the scripted lead has learnt from its workers' reports."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from engine.agents.scripted import messages
from engine.workflow import language as wf
from engine.workflow.lead import LeadExchange
from engine.workflow.scripted import sentences
from engine.workflow.scripted.sentences import Sentence, say
from engine.workflow.validation import read_workflow
from engine.world.briefing import Guide, MapPoint
from engine.world.placements import Clue, GateSpec
from engine.world.tiles import Tile

_DONE_ONCE = ("sign", "chest", "pile", "gate", "fight")


class Beliefs:
    """The reports so far, in the form that the planner reads."""

    def __init__(self, guide: Guide, past: Sequence[LeadExchange]) -> None:
        self._guide = guide
        # By seat, the newest first.
        self._told: dict[str, list[str]] = {seat: [] for seat in guide.members}
        self._bags: dict[str, str] = {}
        self._down: set[str] = set()
        # Where seats were last seen lying.
        self._lying: dict[str, Tile] = {}
        earlier: set[str] = set()
        for exchange in (exchange for exchange in past if exchange.results):
            workflow = read_workflow(exchange.draft.text, "workflow", None, earlier)
            steps = {p.id: p for _, p in wf.walk(workflow) if isinstance(p, wf.Step)}
            earlier |= set(steps)
            for result in exchange.results:
                self._note(steps[result.step], result.status, result.report)

    def _note(self, step: wf.Step, status: str, report: str) -> None:
        (self._down.add if status == "knocked_out" else self._down.discard)(step.seat)
        bags = [b for b in re.findall(r"I hold [^.]*\.", report) if self._is_bag(b)]
        self._told[step.seat].insert(0, report)
        self._lying |= messages.locations_in(report)
        if step.seat not in self._down:
            self._lying.pop(step.seat, None)
        if bags:
            self._bags[step.seat] = bags[0]
        # A model does not report as a scripted worker does, so its success is believed.
        if status == "succeeded" and not report.startswith("Done. I hold "):
            with suppress(sentences.UnknownSentence):
                for sentence in sentences.read(step.instruction, self._guide):
                    self._told[step.seat].insert(0, self._as_done(sentence))

    def _is_bag(self, sentence: str) -> bool:
        items = messages.holdings_in(sentence)
        return items is not None and all(item in self._guide.rules.items for item in items)

    def _as_done(self, sentence: Sentence) -> str:
        form, named = sentence.form, sentence.fields
        if form in ("buy", "sell"):
            return f"I did {form} {sentence.count} {named['item']}."
        if form == "craft":
            made = sentence.count * self._guide.rules.recipes[named["recipe"]].makes
            return f"I did craft {made} {named['recipe']}."
        if form in _DONE_ONCE:
            spec = self._guide.things[thing := next(iter(named.values()))].spec
            return "" if isinstance(spec, GateSpec) and spec.open_for else f"Finished: {thing}."
        place = named.get("place") or named.get("point")
        return f"I was last at {place}." if place in self._guide.places else ""

    @property
    def guide(self) -> Guide:
        """The briefing, with each seat's last known place and whether it is knocked out."""
        members = dict(self._guide.members)
        for seat, reports in self._told.items():
            place = messages.last_place_in(" ".join(reports))
            start = self._guide.places.get(place, members[seat].start)
            if seat in self._down and seat in self._lying:
                start = MapPoint(None, self._lying[seat], start.area)
            if reports:
                members[seat] = members[seat]._replace(start=start, knocked_out=seat in self._down)
        return replace(self._guide, members=members)

    @property
    def reports(self) -> dict[str, str]:
        """A report for each seat whose bag is known. The first also holds all shared facts."""
        reports = {seat: bag for seat, bag in sorted(self._bags.items()) if seat not in self._down}
        # `guide` already says where seats are and which are down.
        facts = re.sub(r"(I was last at|Knocked out:) [^.]+\.", "", self._all_told)
        for seat in list(reports)[:1]:
            reports[seat] += f" {facts}"
        return reports

    def facts_about(self, things: Sequence[str]) -> list[str]:
        told = self._all_told
        words, places = messages.words_in(told), messages.locations_in(told)
        return [
            *(say("location", thing=id_, tile=places[id_]) for id_ in things if id_ in places),
            *(
                say("word", count=number, thing=id_, word=word)
                for (id_, number), word in sorted(words.items())
                if id_ in things and number
            ),
        ]

    @property
    def clues(self) -> list[Clue]:
        told, things = self._all_told, self._guide.things
        places = [Clue(location=id_) for id_ in messages.locations_in(told) if id_ in things]
        words = [(id_, n) for id_, n in messages.words_in(told) if id_ in things and n]
        return places + [Clue(password=id_, word=n) for id_, n in words]

    @property
    def ruined(self) -> list[str]:
        return [id_ for id_ in messages.losses_in(self._all_told)[0] if id_ in self._guide.things]

    @property
    def _all_told(self) -> str:
        return " ".join(report for reports in self._told.values() for report in reports)
