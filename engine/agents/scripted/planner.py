"""Plans what the team does to the world's things: opens, reads, builds and defeats them."""

from collections.abc import Callable, Collection, Hashable
from functools import partial

from engine.agents.scripted import messages
from engine.agents.scripted.draft import CannotPlan, PlanDraft
from engine.agents.scripted.fighting import Fight, Rally, Revive
from engine.agents.scripted.jobs import Approach, Build, InteractJob, Job, Tell
from engine.agents.scripted.progress import ReportedProgress
from engine.agents.scripted.supply import ItemBatch, Supply
from engine.world import placements as p
from engine.world.briefing import Guide, MapPoint
from engine.world.tiles import steps_between


class Planner:
    """Adds jobs to `draft`, each after what it needs. `reports` has each seat's report."""

    def __init__(self, guide: Guide, reports: dict[str, str], absent: Collection[str] = ()) -> None:
        self.progress = ReportedProgress(reports)
        self.guide = self.progress.applied_to(guide)
        self.draft = PlanDraft(self.guide)
        self.draft.unavailable |= set(absent)
        holdings = {seat: messages.holdings_in(text) or {} for seat, text in reports.items()}
        holdings |= {seat: {} for seat in absent}
        self.supply = Supply(self, holdings, self.progress.finished)
        self._reported = " ".join(reports.values())
        self._planned: dict[str, list[Job]] = {id_: [] for id_ in self.progress.finished}
        # The things whose place somebody will read on a sign.
        self.promised: set[str] = set()

    def add(self, job: Job, key: Hashable = None) -> Job:
        """Add a job, after the jobs that revive its seat, open its way and reveal its target."""
        member = self.guide.members[job.seat]
        self.draft.load[job.seat] += 1
        if member.knocked_out:
            job.after += self._once(job.seat, lambda: self._revive(job.seat))
        for point in self._points(job):
            for passage in self.draft.passages(member.start.area, point.area):
                if isinstance(self.guide.things[passage].spec, p.GateSpec):
                    job.after += self.activate(passage, sparing=job.seat)
        if job.targets and job.targets[0] not in messages.locations_in(self._reported):
            readings = self._read_about(p.Clue(location=job.targets[0]))
            self.promised |= {job.targets[0]} if readings else set()
            job.after += readings
        self.draft.load[job.seat] -= 1
        return self.draft.add(job, key)

    def has_planned(self, thing: str) -> bool:
        return thing in self._planned

    def activate(
        self, thing: str, seats: list[str] | None = None, sparing: str | None = None
    ) -> list[Job]:
        """Plan to open, read or pull a thing. `sparing` is a seat to keep free if possible."""
        spec = self.guide.things[thing].spec
        if isinstance(spec, p.GateSpec) and not spec.by_hand:
            return self._once(thing, lambda: self._work_switches(thing, spec, sparing))
        return self._once(thing, lambda: [self._interact(thing, seats)])

    def build(self, site: str, finishers: list[str] | None = None) -> list[Job]:
        return self._once(site, lambda: self._build(site, finishers))

    def defeat(
        self, monster: str, seats: list[str] | None = None, *, alone: bool = False
    ) -> list[Job]:
        """Plan a fight. With `alone`, one seat fights if one is enough, so that it has the loot."""
        return self._once(monster, lambda: self._defeat(monster, seats, alone))

    def stations(self, station: str | None) -> tuple[list[str], list[Job]]:
        """The things that serve as this station, and the jobs that build one if none stands."""
        if station is None or (standing := self.draft.called(station, "station")):
            return ([] if station is None else standing), []
        structures = self.guide.rules.structures
        for name in (name for name, kind in structures.items() if kind.becomes == station):
            site = self.draft.called(name, "site")[0]
            return [site], self.build(site)
        raise CannotPlan

    def armed_with(self, weapon: str, party: list[str], is_boss: bool) -> list[str]:
        """Those of a party who are to fight a monster that only this weapon hurts."""
        return [seat for seat in party if seat in self.supply.holders(weapon)] or party

    def signal(self, text: str, job: Job, listeners: list[Job]) -> None:
        """Make jobs of other seats wait until `job` is done and its seat has said so."""
        if any(listener.seat != job.seat for listener in listeners):
            job = self.draft.add(Tell(seat=job.seat, text=text, after=[job]))
        for listener in listeners:
            listener.after.append(job)
            listener.signals += [text] if listener.seat != job.seat else []

    def _once(self, name: str, plan: Callable[[], list[Job]]) -> list[Job]:
        if name not in self._planned:
            self._planned[name] = []
            self._planned[name] = plan()
        return self._planned[name]

    def _points(self, job: Job) -> list[MapPoint]:
        listing = self.guide.things[job.targets[0]] if job.targets else None
        if listing and isinstance(listing.spec, p.GateSpec):
            return []
        return [job.point] if job.point else listing.points if listing else []

    def _read_about(self, clue: p.Clue) -> list[Job]:
        for id_, listing in self.guide.things.items():
            if isinstance(listing.spec, p.SignSpec) and clue in listing.spec.tells:
                return self.activate(id_)
        return []

    def _interact(self, thing: str, seats: list[str] | None) -> Job:
        spec, point = self.guide.things[thing].spec, self.draft.point_of(thing)
        lock = spec if isinstance(spec, p.Locked) else None
        able = self.draft.able(lock.skill if lock else {}, seats)
        with_key = [s for s in able if lock and lock.key and s in self.supply.holders(lock.key)]
        seat = self.draft.choose(with_key or able, point)
        self.draft.load[seat] += 1
        after = [*self.supply.keep(lock.key, seat)] if lock else []
        for word in range(1, (lock.password if lock else 0) + 1):
            if (thing, word) not in messages.words_in(self._reported):
                after += self._read_about(p.Clue(password=thing, word=word))
        job = self.add(InteractJob(seat=seat, targets=[thing], point=point, after=after))
        if isinstance(spec, p.ChestSpec | p.PileSpec):
            for item, count in spec.holds.items():
                self.supply.put(item, ItemBatch(seat, count, [job]))
        return job

    def _work_switches(self, gate: str, spec: p.GateSpec, sparing: str | None) -> list[Job]:
        lasting: list[Job] = []
        together: list[Job] = []
        for id_ in (id_ for id_ in spec.opened_by if id_ not in self.progress.finished):
            switch = self.guide.things[id_].spec
            springs_back = isinstance(switch, p.LeverSpec) and switch.on_for
            if springs_back or isinstance(switch, p.PlateSpec):
                permanent = not (spec.stays_open or spec.open_for)
                busy = [job.seat for job in together]
                together.append(self._assign_switch(id_, gate, busy, sparing, permanent))
            elif switch.kind == "site":
                lasting += self.build(id_)
            else:
                lasting += self.defeat(id_) if switch.kind == "monster" else self.activate(id_)
        levers = [j for j in together if self.guide.things[j.targets[0]].spec.kind == "lever"]
        for job in levers if len(levers) > 1 else []:
            walk = Approach(
                seat=job.seat, targets=job.targets, point=job.point, beside=True, after=[*job.after]
            )
            self.signal(f"I am ready at {job.targets[0]}.", self.add(walk), levers)
        return lasting + together

    def _assign_switch(
        self, switch: str, gate: str, busy: list[str], sparing: str | None, permanent: bool
    ) -> Job:
        """Give a plate or a sprung lever to the seat that the rest of the plan needs least."""
        spec, point = self.guide.things[switch].spec, self.draft.point_of(switch)
        able = self.draft.able(spec.skill if isinstance(spec, p.Locked) else {})
        free = [seat for seat in able if seat not in busy and not (permanent and seat == sparing)]
        owners = {s for c in self.guide.goal if c.owner for s in self.draft.owners(c.owner)}
        carriers = {s for item in self.guide.rules.items for s in self.supply.holders(item)}

        def missed(seat: str) -> tuple[bool, bool, int, bool]:
            skills = len(self.guide.members[seat].skills)
            return seat == sparing, seat in owners, skills, seat in carriers

        least = min(map(missed, free), default=None)
        seat = self.draft.choose([seat for seat in free if missed(seat) == least], point)
        after = [*self.supply.keep(spec.key, seat)] if isinstance(spec, p.Locked) else []
        job = InteractJob(
            seat=seat,
            targets=[switch],
            point=point,
            until_open=gate,
            permanent=permanent,
            last=permanent,
            after=after,
        )
        self.draft.unavailable |= {seat} if permanent else set()
        return self.add(job)

    def _build(self, site: str, finishers: list[str] | None) -> list[Job]:
        stages = self.guide.rules.structures[self.guide.things[site].spec.name].stages
        point, before = self.draft.point_of(site), list[Job]()
        built, lacking = self.progress.sites.get(site, (0, stages[0].uses))
        for number, stage in list(enumerate(stages))[built:]:
            able = self.draft.able(stage.skill, finishers if stage is stages[-1] else None)
            workers = sorted(able, key=self.draft.load.__getitem__)[: stage.work]
            if stage.work and not workers:
                raise CannotPlan
            build = partial(Build, targets=[site], point=point, stage=number)
            jobs: list[Job] = []
            for item, count in (lacking if number == built else stage.uses).items():
                for batch in self.supply.claim(item, count, workers[0] if workers else None):
                    job = build(seat=batch.seat, item=item, after=batch.after + before)
                    jobs.append(self.add(job, ("build", site, number, item)))
            share = -(-stage.work // max(len(workers), 1))
            before = [self.add(build(seat=s, count=share, after=[*jobs])) for s in workers] or jobs
        return before

    def _defeat(self, monster: str, seats: list[str] | None, alone: bool) -> list[Job]:
        spec, point = self.guide.things[monster].spec, self.draft.point_of(monster)
        species = self.guide.rules.monsters[spec.name]
        party = self.draft.able({"combat": 1}, seats) or self.draft.able({}, seats)
        if weapon := species.only_hurt_by:
            party = self.armed_with(weapon, party, species.boss)
        if not species.boss and (alone or weapon or not self.draft.able({"combat": 1}, seats)):
            standing = [seat for seat in party if not self.guide.members[seat].knocked_out]
            party = [self.draft.choose(standing or party, point)]
        healers = [s for s in self.draft.able({"healing": 1}) if species.boss and s not in party]
        after = {seat: [*self.supply.keep(weapon, seat)] for seat in party}
        after |= {seat: [] for seat in healers}
        if species.boss and point:
            others = [q for q in self.guide.places.values() if q.area == point.area and q != point]
            camp = min(others, key=lambda q: steps_between(q.tile, point.tile), default=point)
            rallies = [
                self.add(Rally(seat=s, point=camp, party=[*after], after=after[s])) for s in after
            ]
            after = {seat: [*rallies] for seat in after}
        fight = partial(Fight, targets=[monster], point=point)
        fights = [self.add(fight(seat=s, strikes=s in party, after=after[s])) for s in after]
        return fights[: len(party)]

    def _revive(self, patient: str) -> list[Job]:
        members, point = self.guide.members, self.guide.members[patient].start
        standing = [seat for seat in members if not members[seat].knocked_out]
        for name, item in self.guide.rules.items.items():
            able = self.draft.able(item.skill, standing)
            if item.revives and able and self.supply.can_get(name):
                holding = [seat for seat in able if seat in self.supply.holders(name)]
                seat = self.draft.choose(holding or able, point)
                after = self.supply.bring(name, 1, seat, None)
                revive = Revive(seat=seat, patient=patient, item=name, point=point, after=after)
                return [self.add(revive)]
        raise CannotPlan
