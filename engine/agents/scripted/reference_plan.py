"""Turns a task's reference plan into jobs. They use only what the seat has seen or been told."""

import re
from dataclasses import dataclass

from engine.agents.protocol import Call
from engine.agents.scripted import jobs
from engine.agents.scripted.draft import PlanDraft
from engine.agents.scripted.fighting import Fight, Rally, Revive
from engine.agents.scripted.jobs import Job
from engine.agents.scripted.knowledge import Knowledge
from engine.agents.scripted.travel import WAIT, walk_to
from engine.world import plan as s
from engine.world.briefing import Guide, MapPoint
from engine.world.placements import GateSpec, SignSpec
from engine.world.rules import SIGHT
from engine.world.tiles import steps_between

# More than a bag ever holds.
_ALL = 10**9
_OTHER_SIDE = {"bought": "sell", "sold": "buy"}


def follow(guide: Guide, script: dict[str, list[s.PlanStep]]) -> list[Job]:
    """Return the jobs of a reference plan, which `script` gives by seat."""
    draft = PlanDraft(guide)
    plan = [_job(draft, seat, step) for seat, steps in script.items() for step in steps]
    for order, job in enumerate(plan):
        job.order = order
    return plan


def promised_by(guide: Guide, plan: list[Job]) -> set[str]:
    """Return the things whose place somebody will read on a sign."""
    read = [guide.things[job.targets[0]].spec for job in plan if isinstance(job, jobs.InteractJob)]
    signs = [spec for spec in read if isinstance(spec, SignSpec)]
    return {clue.location for sign in signs for clue in sign.tells if clue.location}


def catch_up(queue: list[Job], call: Call, know: Knowledge) -> list[Job]:
    """Return a seat's jobs after a call that worked, but that the plan did not choose.

    The call counts for the first job that it does all or part of, by its result and not its words.
    The walks and waits that lead up to that job are then behind the seat.
    """
    for place, job in enumerate(queue):
        if job.tool == call.tool and _advance(job, know):
            passed = (Go, Rally, Pause, jobs.Approach, jobs.Receive)
            return [each for each in queue[:place] if not isinstance(each, passed)] + queue[place:]
    return queue


def _advance(job: Job, know: Knowledge) -> bool:
    """Count the seat's last result towards a job of the same tool, if it belongs to that job."""
    words = re.findall(r"[\w-]+", know.result.partition(" reads: ")[0])
    if isinstance(job, Fight | jobs.Build):
        # These see for themselves how far they are.
        return not {*job.targets}.isdisjoint(words)
    if job.done >= (job.count if isinstance(job, jobs.Harvest) else 1):
        return False
    if isinstance(job, jobs.Give | jobs.Craft | jobs.Trade):
        if words[3] != job.item or getattr(job, "side", "") == _OTHER_SIDE.get(words[1]):
            return False
        job.count -= int(words[2]) // (
            know.rules.recipes[job.item].makes if words[1] == "made" else 1
        )
        job.done = job.count <= 0
        return True
    if isinstance(job, jobs.Harvest):
        is_own = know.guide.things[words[-1]].spec.name == job.resource
    else:
        is_own = getattr(job, "item", None) in words or not {*job.targets}.isdisjoint(words)
    job.done += is_own
    return is_own


def _job(draft: PlanDraft, seat: str, step: s.PlanStep) -> Job:
    guide, places = draft.guide, draft.guide.places
    match step:
        case s.GoStep():
            return Go(seat=seat, point=places[step.go])
        case s.MeetStep():
            party = [member for owner in step.meet for member in draft.owners(owner)]
            return Rally(seat=seat, point=places[step.at], party=party, due=guide.rounds)
        case s.FindStep():
            return jobs.Approach(seat=seat, targets=[step.find])
        case s.HarvestStep():
            nodes = draft.called(step.harvest, "node")
            resource = guide.things[nodes[0]].spec.name
            return jobs.Harvest(seat=seat, resource=resource, targets=nodes, count=step.times)
        case s.CraftStep():
            stations = draft.stations_for(step.craft)
            return jobs.Craft(seat=seat, item=step.craft, targets=stations, count=step.times)
        case s.BuyStep() | s.SellStep():
            return jobs.Trade(
                seat=seat, side=step.kind, item=step.item, targets=[step.merchant], count=step.count
            )
        case s.GiveStep():
            kind = GiveInFull if step.count else jobs.Give
            point, count = places.get(step.at or ""), step.count or _ALL
            return kind(seat=seat, to=step.to, item=step.give, count=count, point=point)
        case s.GetStep():
            point = places.get(step.at or "")
            return jobs.Receive(seat=seat, giver=None, item=step.get, count=step.count, point=point)
        case s.BuildStep():
            return jobs.Build(seat=seat, targets=[step.build], stage=step.stage - 1, item=step.item)
        case s.InteractStep():
            return jobs.InteractJob(seat=seat, targets=[step.interact], until_open=step.until_open)
        case s.FightStep():
            monsters = draft.called(step.fight, "monster")
            return Fight(seat=seat, targets=monsters, strikes=step.strikes)
        case s.EquipStep():
            return Equip(seat=seat, item=step.equip)
        case s.UseStep(target=str(patient)) if guide.members[patient].knocked_out:
            point = guide.members[patient].start
            return Revive(seat=seat, patient=patient, item=step.use, point=point)
        case s.UseStep():
            return Use(seat=seat, item=step.use, on=step.target or seat)
        case s.SayStep():
            return jobs.Tell(seat=seat, text=step.say)
        case s.HearStep():
            return Pause(seat=seat, signals=[step.hear])
    assert isinstance(step, s.WaitStep)
    return Pause(seat=seat, until=step.wait_for_round)


@dataclass(eq=False, kw_only=True)
class Go(jobs.Reach):
    """Walks to a place. If that leads far away from it, it turns back once to look at a gate.

    A walk goes round a gate that the seat last saw shut, though plates may since have opened it.
    """

    start: MapPoint | None = None
    gate: str | None = None
    has_looked: bool = False

    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        start = self.start = self.start or know.guide.places.get(know.now.place or "")
        aim = self.point.tile
        detour = steps_between(know.tile, aim) - steps_between(start.tile, aim) if start else 0
        if start and detour > SIGHT and not self.has_looked:
            self.gate = _gate_seen_shut(know, {start.area, self.point.area})
        if self.gate in know.in_sight:
            self.gate, self.has_looked = None, True
        if self.gate:
            return Call("move_character", {"target": self.gate})
        return super().next_call(know)


def _gate_seen_shut(know: Knowledge, areas: set[int]) -> str | None:
    """Return a gate between these areas that plates open, and that was last seen shut."""
    things = know.guide.things
    for id_ in (id_ for id_ in know.last_seen if id_ in things and not know.is_open(id_)):
        spec = things[id_].spec
        switches = spec.opened_by if isinstance(spec, GateSpec) else []
        if {things[s].spec.kind for s in switches} == {"plate"} and set(things[id_].joins) == areas:
            return id_
    return None


@dataclass(eq=False, kw_only=True)
class GiveInFull(jobs.Give):
    """Waits at the meeting place until the seat has all that it is to give."""

    def waiting_for(self) -> str | None:
        return None

    def next_call(self, know: Knowledge) -> Call | None:
        if self.done or know.holdings[self.item] >= self.count:
            return super().next_call(know)
        return (self.point and walk_to(know, self.point, SIGHT // 2)) or WAIT


@dataclass(eq=False, kw_only=True)
class Equip(Job):
    tool = "equip_item"
    item: str

    def next_call(self, know: Knowledge) -> Call | None:
        if know.wears(self.item):
            return None
        return self.call(item=self.item) if know.holdings[self.item] else WAIT


@dataclass(eq=False, kw_only=True)
class Use(Job):
    tool = "use_item"
    item: str
    on: str

    def next_call(self, know: Knowledge) -> Call | None:
        if self.done or not know.holdings[self.item]:
            return None
        is_near = self.on == self.seat or self.on in know.in_sight
        return self.call(item=self.item, target=self.on) if is_near else WAIT


@dataclass(eq=False, kw_only=True)
class Pause(Job):
    until: int = 0

    def next_call(self, know: Knowledge) -> Call | None:
        # A timetable counts on seats that set out warm.
        is_cold = self.until > 0 and know.is_warming_up
        return WAIT if know.now.round < self.until or is_cold else None
