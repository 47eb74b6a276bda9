"""Which jobs need a clue, and whose report will hold it. Workers cannot pass clues on by chat."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.agents.scripted.fighting import Revive
from engine.agents.scripted.jobs import Interact, Job
from engine.world.briefing import Guide
from engine.world.placements import Clue, Locked, SignSpec


@dataclass(eq=False, kw_only=True)
class Recall(Job):
    """A seat that has just been revived says what it knows."""


def clues_to(thing: str, guide: Guide) -> list[Clue]:
    listing = guide.things[thing]
    words = listing.spec.password if isinstance(listing.spec, Locked) else 0
    place = [] if len(listing.points) == 1 else [Clue(location=thing)]
    return [*place, *(Clue(password=thing, word=n) for n in range(1, words + 1))]


class Informants:
    def __init__(self, guide: Guide, plan: list[Job], known: Collection[Clue]) -> None:
        self._guide, self._known = guide, known
        self._readings: dict[Clue, Job] = {}
        for job in (job for job in plan if isinstance(job, Interact)):
            if isinstance(spec := guide.things[job.targets[0]].spec, SignSpec):
                self._readings |= dict.fromkeys(spec.tells, job)
        revivals = (job for job in plan if isinstance(job, Revive))
        self._recalls = [Recall(seat=job.patient, after=[job]) for job in revivals]
        needed = {other for job in plan for other in self.of(job)}
        # By the revival that each follows.
        self.recalls = {job.after[0]: job for job in self._recalls if job in needed}

    def of(self, job: Job) -> list[Job]:
        """A seat that is down may know what no sign tells, unless this job is to get it up."""
        clues = [clue for id_ in job.targets for clue in clues_to(id_, self._guide)]
        lacking = [clue for clue in clues if clue not in self._known]
        readings = [self._readings[clue] for clue in lacking if clue in self._readings]
        is_untold = len(readings) < len(lacking) and not (job.targets[1:] and readings)
        return readings + [r for r in self._recalls if is_untold and job not in _behind(r)]


def _behind(job: Job) -> set[Job]:
    found, stack = set[Job](), [job]
    while stack:
        fresh = set(stack.pop().after) - found
        found |= fresh
        stack += fresh
    return found
