"""Notes on episodes that were played under a version with a fault that has since been mended.

What was played cannot be corrected afterwards, so a report keeps the figures and marks them.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from app.experiments import identity
from app.experiments.reporting.gathering import Grid
from app.store.sweep_info import SweepTeam
from engine.counting import counted
from engine.versions import CONDITION_VERSIONS


class _Fault(NamedTuple):
    mended_in: int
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
    "random-spawn": _Fault(2, "some starts could not be won, so success is too low"),
    "oracle": _Fault(2, "seats saw private messages and the arguments of refused calls"),
    "isolated": _Fault(2, "seats could be told of a teammate's fall"),
}


def fault_notes(grid: Grid) -> Iterator[str]:
    affected = {name: Counter[str]() for name in _FAULTS}
    for key, played in grid.items():
        team = played[0].cell.team
        versions, used = identity.versions_in(team.key), _versions_used(team, key.condition)
        scored = sum(one.success is not None for one in played)
        for name, fault in _FAULTS.items():
            if scored and name in used and versions.get(name, 1) < fault.mended_in:
                affected[name][team.label] += scored
    for name, teams in affected.items():
        if teams:
            under = f" under {name}" if name in CONDITION_VERSIONS else ""
            yield (
                f"Known fault: {counted(teams.total(), 'episode')} of {', '.join(teams)}{under}, "
                f"from an earlier release, in which {_FAULTS[name].effect}. Play them again in a "
                "new sweep before you quote them."
            )


def _versions_used(team: SweepTeam, condition: str) -> tuple[str, ...]:
    if team.spec is not None:
        return identity.versions_used(team.spec, condition)
    # An imported team has only its key and its label.
    signs = {"requests": "prompt" in team.key, "custom": "code" in team.key}
    signs["noise"] = "planner" in team.key and "noise=" in team.label
    words = [part.partition("=")[0] for part in condition.split("+")]
    return (*(name for name, is_used in signs.items() if is_used), *words)
