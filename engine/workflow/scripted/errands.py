"""The planner's job that each sentence stands for, and the few jobs that only a worker has."""

import re
from dataclasses import dataclass

from engine.agents.protocol import Call
from engine.agents.scripted import jobs
from engine.agents.scripted.draft import PlanDraft
from engine.agents.scripted.fighting import Fight, Revive, best_gear
from engine.agents.scripted.interrupts import Interrupts
from engine.agents.scripted.jobs import Job
from engine.agents.scripted.knowledge import Knowledge
from engine.agents.scripted.travel import WAIT, walk_to
from engine.workflow.scripted.sentences import Sentence
from engine.world.briefing import Guide, MapPoint
from engine.world.round_end import station_named

# Turns that a seat waits with something that nobody may need.
_PATIENCE = 4


def job_for(sentence: Sentence, seat: str, guide: Guide) -> Job | None:
    """None for a sentence that asks for no work."""
    named, count = sentence.fields, sentence.count
    where = named.get("point") or named.get("place") or named.get("tile")
    point = _point(where, guide) if where else None
    match form := sentence.form:
        case "reach":
            return jobs.Reach(seat=seat, point=point)
        case "near" | "tile":
            return _Near(seat=seat, point=point)
        case "find" | "approach":
            return jobs.Approach(seat=seat, targets=[named["thing"]], beside=form == "approach")
        case "harvest":
            nodes = PlanDraft(guide).called(named["resource"], "node")
            return jobs.Harvest(seat=seat, resource=named["resource"], targets=nodes, count=count)
        case "craft":
            at, things = guide.rules.recipes[named["recipe"]].at, guide.things.items()
            stations = [i for i, t in things if at and station_named(guide.rules, t.spec) == at]
            return jobs.Craft(seat=seat, item=named["recipe"], targets=stations, count=count)
        case "buy" | "sell":
            targets = [named["merchant"]]
            return jobs.Trade(
                seat=seat, side=form, item=named["item"], targets=targets, count=count
            )
        case "give" | "spare":
            kind = jobs.Give if form == "give" else _Spare
            return kind(seat=seat, to=named["seat"], item=named["item"], count=count, point=point)
        case "receive":
            return _Receive(seat=seat, giver=None, item=named["item"], count=count, point=point)
        case "supply" | "work":
            item = named.get("item")
            return jobs.Build(seat=seat, targets=[named["site"]], stage=count - 1, item=item)
        case "sign" | "chest" | "gate" | "pile" | "lever" | "plate" | "portal":
            return jobs.Interact(seat=seat, targets=[named[form]])
        case "crank":
            return _Crank(seat=seat, targets=[named["lever"]], for_good=True, due=count)
        case "arm":
            return _Arm(seat=seat)
        case "fight" | "heal":
            return Fight(seat=seat, targets=[named["monster"]], strikes=form == "fight")
        case "revive":
            return Revive(seat=seat, patient=named["seat"], item=named["item"], point=point)
        case "guard":
            return _Guard(seat=seat, point=point, due=count)
    return None


def obstacle(job: Job, know: Knowledge) -> str | None:
    """Why the job cannot be done. A peer would wait for help, but only the lead can send any."""
    if job.targets and all(target in know.ruined for target in job.targets):
        return f"{job.targets[0]} is ruined."
    needs: dict[str, int] = {}
    match job:
        case jobs.Harvest() if job.done < job.count:
            rule = know.rules.resources[job.resource]
            needs = {rule.tool: 1} if rule.tool else {}
            nodes = [know.last_seen.get(node, {}).get("stock") for node in job.targets]
            if not rule.regrows and all(stock == 0 for stock in nodes):
                return f"No {job.resource} is left."
        case jobs.Craft(done=0):
            needs = {i: n * job.count for i, n in know.rules.recipes[job.item].uses.items()}
        case jobs.Give(done=0) if not isinstance(job, _Spare):
            needs = {job.item: 1}
        case Revive(done=0) if not know.last_seen.get(job.patient, {}).get("hp"):
            needs = {job.item: 1}
        case jobs.Interact(done=0) if not jobs.interaction(know, job.targets[0]):
            return f"I lack a word of the password of {job.targets[0]}."
    lacking = [item for item, count in needs.items() if know.holdings[item] < count]
    return f"I have too little {lacking[0]}." if lacking else None


def _point(text: str, guide: Guide) -> MapPoint:
    if text in guide.places:
        return guide.places[text]
    x, y = map(int, re.findall(r"\d+", text))
    return MapPoint(None, (x, y), 0)


@dataclass(eq=False, kw_only=True)
class _Near(Job):
    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        return walk_to(know, self.point)


@dataclass(eq=False, kw_only=True)
class _Spare(jobs.Give):
    """The other seat may have had its own, and left."""

    waited: int = 0

    def next_call(self, know: Knowledge) -> Call | None:
        call = super().next_call(know)
        self.waited += call is WAIT
        return None if self.waited > _PATIENCE else call


@dataclass(eq=False, kw_only=True)
class _Receive(jobs.Receive):
    """What the seat was given counts even if it has been eaten since."""

    def next_call(self, know: Knowledge) -> Call | None:
        given = sum(count for (_, item), count in know.received.items() if item == self.item)
        return super().next_call(know) if given < self.count else None


@dataclass(eq=False, kw_only=True)
class _Crank(jobs.Interact):
    def next_call(self, know: Knowledge) -> Call | None:
        return super().next_call(know) if know.now.round <= self.due else None


@dataclass(eq=False, kw_only=True)
class _Arm(Job):
    def next_call(self, know: Knowledge) -> Call | None:
        return best_gear(know)


@dataclass(eq=False, kw_only=True)
class _Guard(Job):
    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        if know.now.round > self.due:
            return None
        reflexes = Interrupts(know, [])
        return reflexes.by_the_fire() if reflexes.fire() else walk_to(know, self.point) or WAIT
