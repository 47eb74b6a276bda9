"""Turns the planner's jobs into steps: a sequence (lane) for each seat, and what steps wait for.

A step waits for the steps of other seats by naming their results. But a seat with no worker cannot
eat or flee, so in a dangerous world, workers stay on and wait in the world, as peers do.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from engine.agents.scripted import jobs
from engine.agents.scripted.draft import PlanDraft, turns_between
from engine.agents.scripted.fighting import Fight, Rally, Revive
from engine.agents.scripted.jobs import InteractJob, Job
from engine.workflow.language import MAX_INSTRUCTION
from engine.workflow.scripted.sentences import say
from engine.world.briefing import Guide, MapPoint
from engine.world.placements import Clue, GateSpec, Locked, MonsterSpec, SignSpec

# Turns that are allowed for what cannot be timed: a fight, a search, or a wait.
_OPEN_ENDED = 12


@dataclass(eq=False)
class PlannedStep:
    """One step of a lane, before it is written as a workflow's step."""

    seat: str
    sentences: list[str]
    # An estimate.
    turns: int
    targets: list[str] = field(default_factory=list)
    has_clues: bool = False
    # The step before it in its lane, and those of other lanes that it waits for.
    before: "PlannedStep | None" = None
    waits: list["PlannedStep"] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        """Whether it takes no more sentences. The rest of an instruction is kept for clues."""
        return sum(map(len, self.sentences)) > MAX_INSTRUCTION // 4

    def follows(self, other: "PlannedStep") -> bool:
        seen, stack = {self}, [self]
        while stack and other not in seen:
            step = stack.pop()
            fresh = {earlier for earlier in (step.before, *step.waits) if earlier} - seen
            seen |= fresh
            stack += fresh
        return other in seen

    def wait_for(self, other: "PlannedStep") -> None:
        """Wait for a step of another seat, unless the two would then wait for each other."""
        if other.seat != self.seat and other not in self.waits and not other.follows(self):
            self.waits.append(other)


class Lanes:
    def __init__(
        self,
        draft: PlanDraft,
        plan: list[Job],
        known: list[Clue],
        last_round: int,
        guards: dict[str, str],
    ) -> None:
        """`plan` is in the schedule's order. Work with no end of its own stops at `last_round`.

        `guards` has, by seat, a sentence for when its work is done.
        """
        self._draft, self._guide, self._last_round = draft, draft.guide, last_round
        self.lanes: defaultdict[str, list[PlannedStep]] = defaultdict(list)
        self.at = {seat: member.start for seat, member in self._guide.members.items()}
        # The seats that are left on a plate or at a lever.
        self.posted: set[str] = set()
        self._step_of: dict[Job, PlannedStep] = {}
        # By seat: what has to end before it may walk away.
        self._stays_for: defaultdict[str, list[Job]] = defaultdict(list)
        self._later: list[tuple[PlannedStep, list[Job]]] = []
        self._plan, self._stay_on = plan, bool(guards)
        # By seat and item: what it has been waiting for since it last did anything.
        self._due: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._clue_sources = _ClueSources(self._guide, plan, known)
        for job in plan:
            if not isinstance(job, jobs.Tell):
                self._place(job)
            if job in self._clue_sources.recalls:
                self._place(self._clue_sources.recalls[job])
        for seat, sentence in guards.items():
            is_up = self.lanes[seat] or not self._guide.members[seat].knocked_out
            if is_up and seat not in self.posted:
                self._add(seat, [sentence], None, self._guide.rounds, [])
        for step, awaited in self._later:
            for job in filter(self._step_of.__contains__, awaited):
                step.wait_for(self._step_of[job])
        self._merge()

    def _place(self, job: Job) -> None:
        seat, awaited = job.seat, self._awaited(job)
        is_down = self._guide.members[seat].knocked_out and not self.lanes[seat]
        if is_down:
            awaited += [j for j in self._plan if isinstance(j, Revive) and j.patient == seat]
        if not isinstance(job, jobs.Receive):
            self._due.pop(seat, None)
        elif job.giver and self._stay_on:
            self._due[seat][job.item] += self._plan[job.order - 1].count
            job = replace(job, giver=None, count=self._due[seat][job.item])
        elif job.giver:
            give = self._plan[job.order - 1]
            if not self.lanes[seat] or job.point != self.at[seat] or not self._stays_for[seat]:
                self._add(seat, self._sentences(job), job.point, 0, awaited)
            self._step_of[job] = self.lanes[seat][-1]
            self._later.append((self._step_of[give], [job]))
            self._stays_for[seat].append(give)
            return
        is_handover = isinstance(job, jobs.Give) and not (job.if_held or self._stay_on)
        if (is_handover or any(other.seat != seat for other in awaited)) and not is_down:
            self._walk_ahead(job)
        step = self._add(seat, self._sentences(job), job.point, self._turns(job), awaited)
        step.targets, self._step_of[job] = job.targets, step
        step.has_clues = isinstance(job, _Recall) or self._is_reading(job)
        if isinstance(job, jobs.InteractJob) and job.until_open:
            self._stays_for[seat] = self._switches(job.until_open)
            self.posted |= {seat} if job.permanent else set()

    def _add(
        self,
        seat: str,
        sentences: list[str],
        point: MapPoint | None,
        turns: int,
        awaited: list[Job],
    ) -> PlannedStep:
        lane = self.lanes[seat]
        turns += turns_between(self.at[seat], point)
        lane.append(PlannedStep(seat, sentences, turns, before=lane[-1] if lane else None))
        self._later.append((lane[-1], awaited + self._stays_for.pop(seat, [])))
        self.at[seat] = point or self.at[seat]
        return lane[-1]

    def _walk_ahead(self, job: Job) -> None:
        """Add a walk towards the job before its wait, since a seat with no worker stands still."""
        here, there = self.at[job.seat], job.point
        if there is None or there == here or isinstance(job, Fight | Rally):
            return
        if there.area == here.area:
            self._add(job.seat, [_go_near(there)], there, 0, [])
        for gate in self._draft.passages(here.area, there.area)[:1]:
            if self._guide.things[gate].spec.kind == "gate":
                walk = turns_between(here, self._draft.point_of(gate))
                self._add(job.seat, [say("approach", thing=gate)], None, walk, [])

    def _awaited(self, job: Job) -> list[Job]:
        awaited = self._clue_sources.of(job)
        for earlier in job.after:
            if isinstance(earlier, jobs.Tell):
                awaited += earlier.after
            elif not self._is_seen_in_the_world(earlier):
                awaited.append(earlier)
        if isinstance(job, jobs.InteractJob) and job.until_open and self._kind(job) == "lever":
            # A lever that springs back is pulled last.
            others = self._switches(job.until_open)
            awaited += [j for j in others if self._kind(j) != "lever" or not _is_sprung(j)]
        return awaited

    def _is_seen_in_the_world(self, job: Job) -> bool:
        """Whether a worker that needs the job done waits for that by itself."""
        if self._keeps_pulling(job) or (isinstance(job, jobs.Give) and job.if_held):
            return True
        return self._stay_on and not (self._is_reading(job) or isinstance(job, Rally | Revive))

    def _switches(self, gate: str) -> list[Job]:
        spec = self._guide.things[gate].spec
        assert isinstance(spec, GateSpec)
        work = [j for j in self._plan if isinstance(j, jobs.InteractJob | jobs.Build | Fight)]
        return [j for j in work if j.targets[0] in spec.opened_by and not self._keeps_pulling(j)]

    def _kind(self, job: Job) -> str:
        return self._guide.things[job.targets[0]].spec.kind

    def _keeps_pulling(self, job: Job) -> bool:
        """Whether the job keeps pulling a lever. It never ends, so others wait at the gate."""
        return isinstance(job, jobs.InteractJob) and job.permanent and self._kind(job) == "lever"

    def _turns(self, job: Job) -> int:
        things = [self._guide.things[id_] for id_ in job.targets]
        is_fight = any(isinstance(thing.spec, MonsterSpec) for thing in things)
        if self._stay_on or self._keeps_pulling(job) or is_fight:
            return self._guide.rounds
        is_search = any(len(thing.points) != 1 for thing in things)
        is_slow = is_search or isinstance(job, jobs.Receive | jobs.Harvest | jobs.Build)
        return job.turns + _OPEN_ENDED * is_slow

    def _sentences(self, job: Job) -> list[str]:
        point, count = job.point or self.at[job.seat], job.count
        target = job.targets[0] if job.targets else ""
        match job:
            case jobs.Harvest():
                return [say("harvest", resource=job.resource, times=count)]
            case jobs.Craft():
                return [say("craft", recipe=job.item, times=count)]
            case jobs.Trade():
                return [say(job.side, count=count, item=job.item, merchant=target)]
            case jobs.Give():
                form = "spare" if job.if_held else "give"
                return [say(form, count=count, item=job.item, seat=job.to, point=point)]
            case jobs.Receive(giver=None):
                return [say("receive", count=count, item=job.item, point=point)]
            case jobs.Build():
                form = "supply" if job.item else "work"
                return [say(form, item=job.item, count=job.stage + 1, site=target)]
            case jobs.InteractJob() if self._keeps_pulling(job):
                return [say("crank", lever=target, count=self._last_round)]
            case jobs.InteractJob():
                return [say(self._kind(job), **{self._kind(job): target})]
            case jobs.Approach():
                return [say("approach" if job.beside else "find", thing=target)]
            case jobs.Reach() if point.place:
                return [say("reach", place=point.place)]
            case Fight():
                return [say("fight" if job.strikes else "heal", monster=id_) for id_ in job.targets]
            case Revive():
                return [say("revive", seat=job.patient, point=point, item=job.item)]
            case _Recall():
                return [say("recall")]
            case Rally():
                return [_go_near(point), say("arm")]
        return [_go_near(point)]

    def _merge(self) -> None:
        """Merge a lane's steps between two points at which lanes meet, so one worker does them."""
        for lane in self.lanes.values():
            met: set[PlannedStep] = set()
            for step in lane:
                # A clue is needed each time; other results only mark a moment.
                step.waits = [w for w in step.waits if w not in met or w.has_clues]
                met.update(step.waits)
        awaited = {other for lane in self.lanes.values() for step in lane for other in step.waits}
        for lane in self.lanes.values():
            for step in lane[1:]:
                before = step.before
                if not (before is None or before in awaited or step.waits or before.is_full):
                    step.sentences = before.sentences + step.sentences
                    step.turns += before.turns
                    step.targets = before.targets + step.targets
                    step.before, step.waits = before.before, before.waits
                    lane.remove(before)

    def _is_reading(self, job: Job) -> bool:
        return isinstance(job, jobs.InteractJob) and self._kind(job) == "sign"


def _is_sprung(job: Job) -> bool:
    return isinstance(job, jobs.InteractJob) and job.until_open is not None


def _go_near(point: MapPoint) -> str:
    return say("near", place=point.place) if point.place else say("tile", tile=point.tile)


class _Recall(Job):
    """The job in which a seat that has just been revived says what it knows."""


def clues_to(thing: str, guide: Guide) -> list[Clue]:
    """Return the clues that a thing needs: its place, and the words of its password."""
    listing = guide.things[thing]
    words = listing.spec.password if isinstance(listing.spec, Locked) else 0
    place = [] if len(listing.points) == 1 else [Clue(location=thing)]
    return [*place, *(Clue(password=thing, word=n) for n in range(1, words + 1))]


class _ClueSources:
    """Says whose report will hold the clues that a job needs. Workers cannot chat."""

    def __init__(self, guide: Guide, plan: list[Job], known: Collection[Clue]) -> None:
        self._guide, self._known = guide, known
        self._readings: dict[Clue, Job] = {}
        for job in (job for job in plan if isinstance(job, InteractJob)):
            if isinstance(spec := guide.things[job.targets[0]].spec, SignSpec):
                self._readings |= dict.fromkeys(spec.tells, job)
        revivals = (job for job in plan if isinstance(job, Revive))
        self._recalls = [_Recall(seat=job.patient, after=[job]) for job in revivals]
        needed = {other for job in plan for other in self.of(job)}
        # By the revival that each follows.
        self.recalls = {job.after[0]: job for job in self._recalls if job in needed}

    def of(self, job: Job) -> list[Job]:
        """Return the jobs whose reports this job needs.

        A seat that is knocked out may know what no sign tells, unless this job is needed to revive
        it.
        """
        clues = [clue for id_ in job.targets for clue in clues_to(id_, self._guide)]
        lacking = [clue for clue in clues if clue not in self._known]
        readings = [self._readings[clue] for clue in lacking if clue in self._readings]
        is_untold = len(readings) < len(lacking) and not (job.targets[1:] and readings)
        return readings + [r for r in self._recalls if is_untold and job not in r.prerequisites()]
