"""Notes that say how many episodes a team's settings for one role or seat apply to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress

from pydantic import ValidationError

from app.store import DamagedLog, Store
from app.store.sweeps import Cell, Sweep
from engine.events import Start
from engine.world.scenario import Scenario

# A task's roles, by seat.
Roles = Mapping[str, str]


def report_override_notes(store: Store, sweep: Sweep) -> list[str]:
    """Return `override_notes` for a report, over the sweep's scored episodes."""
    labels = {team.label for team in sweep.teams if team.overrides}
    scored, roles = [], dict[str, Roles]()
    for cell in sweep.cells:
        if cell.team.label in labels and cell.episode and cell.episode.is_decided:
            scored.append(cell)
            if cell.task.id not in roles:
                with suppress(DamagedLog, ValidationError):
                    start = store.log(cell.episode.id, 1)[0]
                    assert isinstance(start, Start)
                    roles[cell.task.id] = Scenario.model_validate(start.scenario).written_roles
    readable = [cell for cell in scored if cell.task.id in roles]
    return override_notes(readable, roles, "scored episode(s)")


def override_notes(cells: Iterable[Cell], roles: Mapping[str, Roles], noun: str) -> list[str]:
    """Return a sentence for each team with such settings. `roles` is by task id."""
    teams, by_task = {}, defaultdict[str, Counter[str]](Counter)
    for cell in cells:
        teams[cell.team.label] = cell.team
        by_task[cell.team.label][cell.task.id] += 1
    notes = []
    for label, counts in by_task.items():
        parts = []
        for what, name in teams[label].overrides:
            has = (t for t in counts if name in (roles[t].values() if what == "role" else roles[t]))
            parts.append(f"for the {what} `{name}` reach {sum(counts[task] for task in has):,}")
        if parts:
            of = f"Of {counts.total():,} {noun} of `{label}`"
            notes.append(f"{of}, its settings {', and those '.join(parts)}.")
    return notes
