"""The scripted worker, and the job that each sentence of its instruction stands for."""

import re
from dataclasses import dataclass

from engine.agents.baselines import DeterministicAgent
from engine.agents.protocol import Call, Choice
from engine.agents.scripted import jobs, messages
from engine.agents.scripted.draft import PlanDraft
from engine.agents.scripted.fighting import Fight, Revive, best_gear
from engine.agents.scripted.interrupts import Interrupts
from engine.agents.scripted.jobs import Job
from engine.agents.scripted.knowledge import Knowledge, tile_of
from engine.agents.scripted.noise import Noise
from engine.agents.scripted.progress import progress_told_by
from engine.agents.scripted.travel import WAIT, walk_to
from engine.workflow.interpreter import StepRun
from engine.workflow.scripted import sentences
from engine.workflow.scripted.sentences import Sentence
from engine.world.briefing import Briefing, Guide, MapPoint
from engine.world.names import item_list
from engine.world.observation import Observation

# Turns that a seat waits with something that nobody may need.
_PATIENCE = 4
# Forms that only inform a worker, which an author has no need to learn of.
_ASIDES = ("survey", "recall", "wary", "keep", "location", "word", "ruined")
_MOST_REFUSALS = 2


class ScriptedWorker(DeterministicAgent):
    """Does its instruction's sentences in order, with the scripted team's interrupts."""

    def __init__(self, briefing: Briefing, run: StepRun, seed: int, noise: float) -> None:
        self._know = know = Knowledge(briefing)
        self._noise, self._turns_left = Noise(noise, seed, know), run.step.turns
        self._advancing: Job | None = None
        self._refusals = 0
        self._events: list[str] = []
        self._trouble: str | None = None
        try:
            told = sentences.read(run.step.instruction, briefing.guide)
        except sentences.UnknownSentence as rest:
            told, self._trouble = [], _cannot_read(str(rest))
        self._forms = {sentence.form for sentence in told}
        pairs = [(sentence, _job_for(sentence, know.seat, know.guide)) for sentence in told]
        self._queue = [(sentence.text, job) for sentence, job in pairs if job]
        kept = [s.fields["item"] for s in told if s.form == "keep"]
        # The interrupts do not eat what a plan has the seat hand over.
        owed: list[Job] = [jobs.Give(seat=know.seat, to="", item=item) for item in kept]
        self._interrupts = Interrupts(know, owed + [job for _, job in self._queue])
        for result in filter(None, run.given.values()):
            know.hear(result.seat, result.round, result.report)
        for sentence in told:
            know.hear("", 0, sentences.FORMS[sentence.form].format(**sentence.fields))
        failed = [id_ for id_, r in run.given.items() if not r or r.status != "succeeded"]
        if failed and "wary" in self._forms:
            self._trouble = f"I did nothing, as {failed[0]} failed."

    def choose(self, observation: Observation) -> Call:
        know = self._know
        know.observe(observation)
        if self._advancing and messages.was_done(know.result):
            self._advancing.done += 1
        self._advancing = None
        self._take_stock()
        know.last_call = self._next_call()
        self._turns_left -= 1
        return know.last_call

    def recall(self, observation: Observation, choice: Choice) -> None:
        meant = self.choose(observation)
        if not (isinstance(choice, Call) and Call(choice.tool, choice.args) == meant):
            self._advancing = self._know.last_call = None

    def _take_stock(self) -> None:
        know = self._know
        events = list(filter(messages.is_event_notice, know.now.notices))
        self._events += events
        # A seat that was knocked out hears of it once it is up again, when the lead has long known.
        if events and "wary" in self._forms and know.seat not in know.knocked_out:
            self._trouble = self._trouble or "I gave up, on hearing of a surprise."
        gate = messages.barring_gate_in(know.result)
        may_pass = gate and gate not in know.ruined
        is_refused = know.result.startswith("Refused.") and not may_pass
        self._refusals = self._refusals + 1 if is_refused else 0

    def _next_call(self) -> Call:
        if self._trouble or self._forms == {"survey"}:
            return self._report(self._trouble)
        job, call = None, None
        interrupt = self._interrupts.call() if self._turns_left > 0 else None
        while self._queue and not (call or interrupt):
            text, job = self._queue[0]
            why = _obstacle(job, self._know)
            if not why and (call := job.next_call(self._know)) is None:
                del self._queue[0]
                self._refusals = 0
            elif why := why or self._reason_to_stop():
                return self._report(f'I could not do this: "{text}" {why}')
        if (call := interrupt or call) is None:
            return self._report(None)
        call, counts = self._noise.mistake(call) or (call, True)
        self._advancing = job if job and counts and call.tool == job.tool else None
        return call

    def _reason_to_stop(self) -> str | None:
        if self._refusals >= _MOST_REFUSALS:
            return self._know.result
        return None if self._turns_left > 0 else "My turns ran out."

    def _report(self, trouble: str | None) -> Call:
        know, things = self._know, self._know.guide.things
        seen = {id_: tile_of(thing) for id_, thing in know.last_seen.items()}
        found = {i: at for i, at in (know.told_at | seen).items() if i in things}
        down = [t for t in know.now.in_sight if t["kind"] == "seat" and not t["hp"]]
        facts = [
            f"I hold {item_list(know.holdings)}.",
            *know.now.me["clues"],
            *progress_told_by(know),
            *(messages.found(id_, tile) for id_, tile in found.items() if not know.is_briefed(id_)),
            *(messages.found(seat["id"], tile_of(seat)) for seat in down),
            *self._events,
        ]
        summary = " ".join([trouble or "Done.", *dict.fromkeys(facts)])
        return Call("complete", {"summary": summary, "success": trouble is None})


def _cannot_read(rest: str) -> str:
    forms = dict.fromkeys(text for form, text in sentences.FORMS.items() if form not in _ASIDES)
    return (
        f'I did nothing: I am a scripted worker, and cannot read "{rest[:80]}". I read only these '
        f"sentences, with this task's names: {' '.join(forms)}"
    )


def _job_for(sentence: Sentence, seat: str, guide: Guide) -> Job | None:
    """Return the job that a sentence asks for, or None if it only informs."""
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
            stations = PlanDraft(guide).stations_for(named["recipe"])
            return jobs.Craft(seat=seat, item=named["recipe"], targets=stations, count=count)
        case "buy" | "sell":
            item, merchant = named["item"], named["merchant"]
            return jobs.Trade(seat=seat, side=form, item=item, targets=[merchant], count=count)
        case "give" | "spare":
            kind = jobs.Give if form == "give" else _Spare
            return kind(seat=seat, to=named["seat"], item=named["item"], count=count, point=point)
        case "receive":
            return _Receive(seat=seat, giver=None, item=named["item"], count=count, point=point)
        case "supply" | "work":
            site, supplied = named["site"], named.get("item")
            return jobs.Build(seat=seat, targets=[site], stage=count - 1, item=supplied)
        case "sign" | "chest" | "gate" | "pile" | "lever" | "plate" | "portal":
            return jobs.InteractJob(seat=seat, targets=[named[form]])
        case "crank":
            return _KeepPulling(seat=seat, targets=[named["lever"]], permanent=True, due=count)
        case "arm":
            return _Arm(seat=seat)
        case "fight" | "heal":
            return Fight(seat=seat, targets=[named["monster"]], strikes=form == "fight")
        case "revive":
            return Revive(seat=seat, patient=named["seat"], item=named["item"], point=point)
        case "guard":
            return _Guard(seat=seat, point=point, due=count)
    return None


def _obstacle(job: Job, know: Knowledge) -> str | None:
    """Say why the job cannot be done, if so. A peer would wait, but only the lead can send help."""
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
        case jobs.InteractJob(done=0) if not jobs.interaction(know, job.targets[0]):
            return f"I lack a word of the password of {job.targets[0]}."
    lacking = [item for item, count in needs.items() if know.holdings[item] < count]
    return f"I have too little {lacking[0]}." if lacking else None


def _point(text: str, guide: Guide) -> MapPoint:
    if text in guide.places:
        return guide.places[text]
    x, y = map(int, re.findall(r"\d+", text))
    return MapPoint(None, (x, y), 0)


class _Near(Job):
    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        return walk_to(know, self.point)


@dataclass(eq=False, kw_only=True)
class _Spare(jobs.Give):
    """Gives an item if it is held, and soon gives up: the other seat may have had its own."""

    waited: int = 0

    def next_call(self, know: Knowledge) -> Call | None:
        call = super().next_call(know)
        self.waited += call is WAIT
        return None if self.waited > _PATIENCE else call


class _Receive(jobs.Receive):
    """Waits for items. What the seat was given counts even if it has been eaten since."""

    def next_call(self, know: Knowledge) -> Call | None:
        given = sum(count for (_, item), count in know.received.items() if item == self.item)
        return super().next_call(know) if given < self.count else None


class _KeepPulling(jobs.InteractJob):
    def next_call(self, know: Knowledge) -> Call | None:
        return super().next_call(know) if know.now.round <= self.due else None


class _Arm(Job):
    def next_call(self, know: Knowledge) -> Call | None:
        return best_gear(know)


class _Guard(Job):
    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        if know.now.round > self.due:
            return None
        interrupts = Interrupts(know, [])
        return interrupts.by_the_fire() if interrupts.fire() else walk_to(know, self.point) or WAIT
