"""Puts a draft's jobs into one order for the whole team.

Each seat does its jobs in that order, and none waits for a later one, so there is no deadlock.
"""

from collections import Counter, defaultdict

from engine.agents.scripted.draft import PlanDraft, turns_between
from engine.agents.scripted.fighting import Rally
from engine.agents.scripted.jobs import Give, InteractJob, Job, Receive
from engine.world.briefing import MapPoint
from engine.world.placements import MonsterSpec, PortalSpec


class Schedule:
    """A draft's jobs in order. Each gets its `due` round, and each `Give` its `Receive`."""

    def __init__(self, draft: PlanDraft) -> None:
        self._draft, self._guide = draft, draft.guide
        self._at = {seat: member.start for seat, member in self._guide.members.items()}
        self._free = dict.fromkeys(self._at, 1)
        self._planned: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(Counter)
        self.jobs: list[Job] = []
        waiting, placed = list(draft.jobs), set[Job]()
        while ready := [job for job in waiting if placed.issuperset(job.after)]:
            busy = {seat for job in waiting if not job.last for seat in _seats(job)}
            job = min(ready, key=lambda job: (job.last and job.seat in busy, self._start(job)))
            self._place(job)
            waiting.remove(job)
            placed.add(job)
        rallies = [job for job in self.jobs if isinstance(job, Rally)]
        for rally in rallies:
            rally.due = max(other.due for other in rallies if other.point == rally.point)

    def _point(self, job: Job) -> MapPoint | None:
        """Return a job's place. Seats meet where items will be used, or where the receiver is."""
        if isinstance(job, Give) and not job.if_held:
            there = self._at[job.to]
            return job.point if job.point and job.point.area == there.area else there
        return job.point

    def _start(self, job: Job) -> int:
        point = self._point(job)
        there = [self._free[seat] + turns_between(self._at[seat], point) for seat in _seats(job)]
        specs = [self._guide.things[id_].spec for id_ in job.targets]
        arrivals = [spec.arrives for spec in specs if isinstance(spec, MonsterSpec)]
        return max(*there, *arrivals, *(earlier.due for earlier in job.after), 0)

    def _place(self, job: Job) -> None:
        job.due, job.point = self._start(job) + job.turns, self._point(job)
        if isinstance(job, Give) and job.if_held:
            # Most seats will not have the item, so the job is not expected to move or hold them.
            self._append(job)
            return
        self._go(job)
        if isinstance(job, Give):
            planned = self._planned[job.to, job.item]
            planned[job.seat] += job.count
            self._go(
                Receive(
                    seat=job.to,
                    giver=job.seat,
                    item=job.item,
                    count=planned[job.seat],
                    planned=planned,
                    point=job.point,
                    due=job.due - 1,
                )
            )

    def _go(self, job: Job) -> None:
        if job.point:
            for passage in self._draft.passages(self._at[job.seat].area, job.point.area):
                if isinstance(self._guide.things[passage].spec, PortalSpec):
                    self._append(InteractJob(seat=job.seat, targets=[passage]))
            self._at[job.seat] = job.point
        self._free[job.seat] = job.due
        self._append(job)

    def _append(self, job: Job) -> None:
        job.order = len(self.jobs)
        self.jobs.append(job)


def _seats(job: Job) -> list[str]:
    return [job.seat, job.to] if isinstance(job, Give) and not job.if_held else [job.seat]
