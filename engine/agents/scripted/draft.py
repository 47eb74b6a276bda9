"""An unordered plan: jobs, what each must wait for, and how much work each seat has."""

from collections import Counter, deque
from collections.abc import Hashable, Iterable

from engine.agents.scripted.jobs import Job
from engine.world.briefing import Guide, MapPoint
from engine.world.placements import GateSpec, MonsterSpec, PortalSpec
from engine.world.round_end import station_named
from engine.world.rules import STRIDE, Skills, has_skills
from engine.world.tiles import steps_between


class CannotPlan(Exception):
    """The planner sees no way to something that the goal needs."""


class PlanDraft:
    """The jobs that have been planned so far, and look-ups in the briefing."""

    def __init__(self, guide: Guide) -> None:
        self.guide = guide
        self.jobs: list[Job] = []
        self.load = Counter[str]()
        # Seats that stand on a plate until the end, and so take no other job.
        self.unavailable: set[str] = set()
        self._by_key: dict[Hashable, Job] = {}
        # Planning asks for these once for each unit of each item.
        self._skilled: dict[Hashable, set[str]] = {}
        self._called: dict[tuple[str, str | None], list[str]] = {}

    def add(self, job: Job, key: Hashable = None) -> Job:
        """Add a job, or merge it into one with the same key unless it would wait for itself."""
        same = self._by_key.get((job.seat, key)) if key else None
        if same and same not in job.prerequisites():
            before = same.turns
            same.count += job.count
            same.after = list(dict.fromkeys(same.after + job.after))
            self.load[job.seat] += same.turns - before
            return same
        self.jobs.append(job)
        self._by_key[job.seat, key] = job
        self.load[job.seat] += job.turns + self._walk(job.seat, job.point)
        return job

    def able(self, skills: Skills, among: Iterable[str] | None = None) -> list[str]:
        """Return the available seats that have these skills."""
        members = self.guide.members
        if (key := tuple(skills.items())) not in self._skilled:
            self._skilled[key] = {s for s in members if has_skills(members[s].skills, skills)}
        able = self._skilled[key] - self.unavailable
        return [seat for seat in (members if among is None else among) if seat in able]

    def choose(self, seats: Iterable[str], point: MapPoint | None, key: Hashable = None) -> str:
        """Choose an idle seat if there is one, so that all take part, or else the soonest done."""

        def cost(seat: str) -> tuple[bool, int, int]:
            walk = 0 if key and (seat, key) in self._by_key else self._walk(seat, point) + 2
            return self.load[seat] > 0, self.load[seat] + walk, len(self.guide.members[seat].skills)

        if not (seats := list(seats)):
            raise CannotPlan
        return min(seats, key=cost)

    def owners(self, owner: str | None) -> list[str]:
        """Return the seats that a seat's name or a role stands for. None stands for all."""
        return [s for s, member in self.guide.members.items() if owner in (None, s, member.role)]

    def called(self, name: str, kind: str | None = None) -> list[str]:
        """Return the ids of the things with this id or name."""
        if (name, kind) not in self._called:
            self._called[name, kind] = [
                id_
                for id_, thing in self.guide.things.items()
                if name in (id_, thing.spec.name) and kind in (None, thing.spec.kind)
            ]
        return list(self._called[name, kind])

    def stations_for(self, recipe: str) -> list[str]:
        """Return the things at which a recipe can be crafted, unbuilt sites included."""
        rules, things = self.guide.rules, self.guide.things
        at = rules.recipes[recipe].at
        return [id_ for id_ in things if at and station_named(rules, things[id_].spec) == at]

    def point_of(self, thing: str) -> MapPoint | None:
        """Return where to go for a thing, if the briefing says."""
        listing = self.guide.things[thing]
        if isinstance(listing.spec, MonsterSpec) and listing.spec.marches_to:
            return self.guide.places[listing.spec.marches_to]
        return listing.points[0] if len(listing.points) == 1 else None

    def passages(self, start: int, goal: int) -> list[str]:
        """Return the fewest gates and portals that lead from one area to another."""
        ways: dict[int, list[str]] = {start: []}
        queue = deque([start])
        while queue and goal not in ways:
            area = queue.popleft()
            for id_, listing in self.guide.things.items():
                spec, beyond = listing.spec, list[int]()
                if isinstance(spec, GateSpec) and area in listing.joins:
                    beyond = listing.joins if spec.opens_in_round <= self.guide.rounds else []
                elif isinstance(spec, PortalSpec) and [p.area for p in listing.points] == [area]:
                    beyond = [self.guide.places[spec.to].area]
                for other in (other for other in beyond if other not in ways):
                    ways[other] = [*ways[area], id_]
                    queue.append(other)
        return ways.get(goal, [])

    def _walk(self, seat: str, point: MapPoint | None) -> int:
        return turns_between(self.guide.members[seat].start, point)


def turns_between(start: MapPoint, end: MapPoint | None) -> int:
    """Estimate the turns of a walk, in a straight line."""
    return 0 if end is None else -(-steps_between(start.tile, end.tile) // STRIDE)
