"""The progress that members report when they plan again in mid-episode."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from engine.agents.scripted import messages
from engine.agents.scripted.knowledge import Knowledge
from engine.world.briefing import Guide, ListedSeat
from engine.world.names import item_list
from engine.world.placements import GateSpec, LeverSpec
from engine.world.rules import Items
from engine.world.things import Fields


def progress_told_by(know: Knowledge) -> list[str]:
    """Return the sentences in which a member reports what it has seen done."""
    seen = know.last_seen.items()
    things = [(t, id_ in know.read or is_finished(know.guide, t)) for id_, t in seen]
    return [
        *(f"I was last at {place}." for place in filter(None, [know.last_place])),
        *messages.losses(know.ruined, know.knocked_out),
        *(messages.found(s, know.told_at[s]) for s in know.knocked_out if s in know.told_at),
        *progress_sentences(things),
        *(f"I did {verb} {count} {item}." for (verb, item), count in know.item_actions.items()),
    ]


def progress_sentences(things: Collection[tuple[Fields, bool]]) -> Iterator[str]:
    """Word the state of things, each of which comes with whether it is finished."""
    if finished := [thing["id"] for thing, is_done in things if is_done]:
        yield f"Finished: {', '.join(finished)}."
    for site in (thing for thing, is_done in things if thing["kind"] == "site" and not is_done):
        yield f"{site['id']} has {site['stage']} stages built and lacks {item_list(site['needs'])}."


def is_finished(guide: Guide, thing: Fields) -> bool:
    """Whether a thing, by the look of it, needs no more work."""
    listing = guide.things.get(thing["id"])
    match thing["kind"], listing and listing.spec:
        case "gate", GateSpec(open_for=0) as gate:
            return bool(thing["open"] and (gate.stays_open or not gate.opened_by))
        case "lever", LeverSpec(on_for=0):
            return bool(thing["pulled"])
        case "chest", _:
            return bool(thing["open"])
        case "pile", _:
            return not thing["items"]
        case "monster", _:
            return not thing["hp"]
        case "site", _:
            return bool(thing["stage"] == thing["stages"])
    return False


class ReportedProgress:
    """The progress that all reports add up to. It is empty for those of round 1."""

    def __init__(self, reports: dict[str, str]) -> None:
        self._reports = reports
        text = " ".join(reports.values())
        self.finished = messages.names_after("Finished", text)
        self._ruined, self._knocked_out = messages.losses_in(text)
        # By verb (craft, buy or sell) and item.
        self.item_actions = Counter[tuple[str, str]]()
        for verb, count, item in re.findall(r"I did (craft|buy|sell) (\d{1,7}) ([\w-]+)\.", text):
            self.item_actions[verb, item] += int(count)
        # By site: the stages that are built, and what the next one lacks.
        self.sites: dict[str, tuple[int, Items]] = {}
        pattern = r"([\w-]+) has (\d{1,3}) stages built and lacks ([^.]*)\."
        sightings = [(int(n), messages.items_in(s), id_) for id_, n, s in re.findall(pattern, text)]
        for stage, lacks, site in sorted(sightings, key=lambda s: (s[0], -sum(s[1].values()))):
            self.sites[site] = stage, lacks

    def applied_to(self, guide: Guide) -> Guide:
        """Return the briefing as it would read now."""
        lost = set(self._ruined)
        lost |= {id_ for id_ in guide.things if _depends_on(guide, id_, lost - set(self.finished))}
        return replace(
            guide,
            members={seat: self._member(guide, seat) for seat in guide.members},
            things={id_: thing for id_, thing in guide.things.items() if id_ not in lost},
        )

    def _member(self, guide: Guide, seat: str) -> ListedSeat:
        member, report = guide.members[seat], self._reports.get(seat)
        if report is None:
            return member._replace(knocked_out=member.knocked_out or seat in self._knocked_out)
        start = guide.places.get(messages.last_place_in(report), member.start)
        return member._replace(start=start, knocked_out=False)


def _depends_on(guide: Guide, gate: str, lost: Collection[str]) -> bool:
    spec = guide.things[gate].spec
    return isinstance(spec, GateSpec) and any(switch in lost for switch in spec.opened_by)
