"""Notes on episodes that were played under a version with a fault that has since been fixed.

What was played cannot be corrected afterwards, so a report keeps the figures and marks them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from app.sweeps.plan import identity
from app.sweeps.reports.load import ResultsByRow
from engine.text import counted
from engine.versions import CONDITION_VERSIONS


class _Fault(NamedTuple):
    fixed_in: int
    effect: str


# By the name of a declared version, or a condition's word.
_FAULTS = {
    "requests": _Fault(
        2,
        "some failures of a provider, and calls in a model's own markup, were scored as lost "
        "turns, Ollama could cut prompts, and some tokens were not charged",
    ),
    "custom": _Fault(
        2, "an agent's seats and episodes could share state through a class or a module"
    ),
    "noise": _Fault(
        2, "the scripted team made the same slips in every task, so p-values can be far too small"
    ),
    "random": _Fault(
        2, "the random team made the same draws in every task, so p-values can be too small"
    ),
    "random-spawn": _Fault(2, "some starts could not be won, so success is too low"),
    "oracle": _Fault(2, "seats saw private messages and the arguments of refused calls"),
    "isolated": _Fault(2, "seats could be told of a teammate's fall"),
}
# By the hash that each of these tasks had in release 0.1.
_FALSE_BRIEFS = (
    "4c08f68bbb5b9f67",  # fallen-trapper-hard
    "a498388be17b2b47",  # magic-staff-hard
    "e8597b2d3e8d3b77",  # scattered-crew-hard
    "7aa13406015fcb3e",  # thinning-party-hard
)


def fault_notes(grid: ResultsByRow) -> Iterator[str]:
    # By where a fault was met and what it did: each team's episodes.
    affected = defaultdict[tuple[str, str], Counter[str]](Counter)
    for key, results in grid.items():
        team = results[0].cell.team
        versions = identity.versions_in(team.key)
        used = identity.versions_used_by(team, key.condition)
        tasks = [one.cell.task for one in results if one.success is not None]
        for name, fault in _FAULTS.items():
            if tasks and name in used and versions.get(name, 1) < fault.fixed_in:
                under = f" under {name}" if name in CONDITION_VERSIONS else ""
                affected[under, fault.effect][team.label] += len(tasks)
        for task in tasks if "requests" in used or "custom" in used else ():
            if task.hash in _FALSE_BRIEFS:
                effect = "a brief said that its seat held an item which it did not"
                affected[f" on {task.id}", effect][team.label] += 1
    for (where, effect), teams in affected.items():
        yield (
            f"Known fault: {counted(teams.total(), 'episode')} of {', '.join(teams)}{where}, from "
            f"an earlier release, in which {effect}. Play them again in a new sweep before you "
            "quote them."
        )
