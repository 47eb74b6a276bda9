"""Joins several sweeps into one for a report, by the rules that pool episodes within a sweep."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from app.store import Conflict, Store
from app.store.sweeps import Cell, Sweep, SweepTask, SweepTeam
from app.sweeps.plan import cross_play, identity
from engine.errors import InputError
from engine.text import counted

# No sweep's name has it.
JOINER = "+"
_MOST_REASONS = 8


@dataclass(frozen=True)
class JoinedSweep(Sweep):
    """The comparable episodes of several sweeps, each once. It is never stored."""

    # What joining them left out, renamed or pooled.
    notes: list[str] = field(default_factory=list)


class _Entry(NamedTuple):
    sweep: str
    cell: Cell


def find_sweeps(store: Store, names: str | Sequence[str]) -> Sweep:
    """Read one sweep, or join several, which are given as a list or as `A+B`."""
    given = [names] if isinstance(names, str) else names
    if not (each := dict.fromkeys(part for name in given for part in name.split(JOINER))):
        raise InputError("Name at least one sweep.")
    sweeps = [store.sweep(name) for name in each]
    return sweeps[0] if len(sweeps) == 1 else joined(sweeps)


def joined(sweeps: Sequence[Sweep]) -> JoinedSweep:
    """Join sweeps. Where their terms differ, the first to have scored an episode on them decides.

    Raises Conflict, with the reasons, if one of them has nothing that can be compared.
    """
    first = sweeps[0]
    if other := next((sweep for sweep in sweeps if sweep.order != first.order), None):
        raise Conflict(
            f"The sweeps cannot share a report: `{first.name}` has {first.order} turns, and "
            f"`{other.name}` has {other.order} turns. Report on each alone."
        )
    planned = [_Entry(sweep.name, cell) for sweep in sweeps for cell in sweep.cells]
    # Scored episodes come first, so that an episode that is only planned never displaces one.
    entries = dict(sorted(enumerate(planned), key=lambda found: _lateness(found[1].cell)))
    entries, left_out = _comparable(entries)
    for sweep in sweeps:
        if all(cell.team.reference for name, cell in entries.values() if name == sweep.name):
            raise Conflict(_refusal(sweep.name, left_out[sweep.name]))
    entries, renamed = _with_distinct_labels(entries)
    cells, pooled = _each_once(entries)
    return JoinedSweep(
        name=JOINER.join(sweep.name for sweep in sweeps),
        origin="import" if all(sweep.origin == "import" for sweep in sweeps) else "run",
        order=first.order,
        max_cost=None,
        created_at=first.created_at,
        cells=_with_shared_facts([cells[at] for at in sorted(cells)]),
        set_aside=sum(sweep.set_aside for sweep in sweeps),
        notes=[*_left_out_notes(left_out), *renamed, *pooled],
    )


def _lateness(cell: Cell) -> int:
    return 2 if cell.episode is None else 0 if cell.episode.is_decided else 1


def _comparable(entries: dict[int, _Entry]) -> tuple[dict[int, _Entry], dict[str, Counter[str]]]:
    """Keep one content of each task, one salt and one of each version. Count the rest by cause."""
    hashes: dict[str, tuple[str, str]] = {}
    versions: dict[str, tuple[str, int]] = {}
    salt: tuple[str, str] | None = None
    own_versions: dict[tuple[str, str, str], dict[str, int]] = {}
    kept, left_out = {}, defaultdict[str, Counter[str]](Counter)
    for at, (sweep, cell) in entries.items():
        if (kind := (sweep, cell.team.label, cell.condition)) not in own_versions:
            recorded = identity.versions_in(cell.team.key)
            used = identity.versions_used_by(cell.team, cell.condition)
            own_versions[kind] = {name: recorded.get(name, 1) for name in used}
        own = own_versions[kind]
        where, content = hashes.get(cell.task.id, (sweep, cell.task.hash))
        differing = [name for name in own if name in versions and versions[name][1] != own[name]]
        if cell.task.ladder and salt and salt[1] != identity.salt_of(cell.task):
            left_out[sweep][f"the ladder's salt is not the same as in `{salt[0]}`"] += 1
        elif not identity.is_same_task(content, cell.task.hash):
            left_out[sweep][f"the task `{cell.task.id}` is not the same as in `{where}`"] += 1
        elif differing:
            theirs = {name: versions[name][1] for name in differing}
            words = " and ".join(identity.versions_changed(theirs, own, tuple(differing)))
            where = versions[differing[0]][0]
            left_out[sweep][f"`{where}` was played by a release that differs in {words}"] += 1
        else:
            # A hash with the verifier's imports says more than one without.
            hashes[cell.task.id] = where, max(content, cell.task.hash, key=len)
            versions = {name: (sweep, number) for name, number in own.items()} | versions
            if cell.task.ladder and not salt:
                salt = sweep, identity.salt_of(cell.task)
            kept[at] = _Entry(sweep, cell)
    return kept, left_out


def _with_distinct_labels(entries: dict[int, _Entry]) -> tuple[dict[int, _Entry], list[str]]:
    """Add its sweep's name to a label that different teams have. Return notes on that."""
    teams = {(sweep, cell.team.label): cell.team for _, (sweep, cell) in sorted(entries.items())}
    # By label: each different team's first sweep and key. By sweep and label: that first sweep.
    kinds = defaultdict[str, dict[str, identity.Key]](dict)
    firsts: dict[tuple[str, str], str] = {}
    for (sweep, _), team in teams.items():
        for label, key in _named_in(team):
            same = (at for at, seen in kinds[label].items() if not identity.team_changes(seen, key))
            first = firsts.setdefault((sweep, label), next(same, sweep))
            kinds[label].setdefault(first, key)

    def name_of(sweep: str, label: str) -> str:
        name = label
        # More than once, should a team have that name already.
        while len(kinds[label]) > 1 and name in kinds:
            name = f"{name} ({firsts[sweep, label]})"
        return name

    def renamed(sweep: str, team: SweepTeam) -> SweepTeam:
        if (old := identity.crossing_in(team.key)) is None:
            return replace(team, label=name_of(sweep, team.label))
        new = old._replace(host=name_of(sweep, old.host), stranger=name_of(sweep, old.stranger))
        label = name_of(sweep, team.label) if new == old else cross_play.crossed_label(*new)
        return replace(team, label=label, key=identity.with_crossing(team.key, new))

    new = {(sweep, label): renamed(sweep, team) for (sweep, label), team in teams.items()}
    notes = []
    for label, keys in kinds.items():
        first_key, *others = keys.values()
        if others and not identity.crossing_in(first_key):
            words = dict.fromkeys(w for k in others for w in identity.team_changes(first_key, k))
            names = " and ".join(f"`{name_of(sweep, label)}`" for sweep in keys)
            notes.append(
                f"Kept apart: `{label}` is not the same team in every sweep. It differs in "
                f"{' and '.join(words)}, so it is shown as {names}."
            )
    return {
        at: _Entry(sweep, replace(cell, team=new[sweep, cell.team.label]))
        for at, (sweep, cell) in entries.items()
    }, notes


def _named_in(team: SweepTeam) -> Iterator[tuple[str, identity.Key]]:
    yield team.label, team.key
    if crossing := identity.crossing_in(team.key):
        yield from zip(crossing[:2], identity.side_keys(team.key), strict=True)


def _each_once(entries: dict[int, _Entry]) -> tuple[dict[int, Cell], list[str]]:
    """Drop copies of an episode. Another episode of one task, team and seed is a further repeat."""
    cells: dict[int, Cell] = {}
    taken = defaultdict[tuple[str, str, str, int], dict[int, _Entry]](dict)
    ids: set[str] = set()
    copies = repeats = 0
    for at, (sweep, cell) in entries.items():
        there = taken[cell.task.id, cell.team.label, cell.condition, cell.seed]
        is_shared = any(other.sweep != sweep for other in there.values())
        # A built-in team plays a world the same way every time, so a second run is no new sample.
        is_copy = is_shared and not identity.reads_briefing(cell.team.key)
        if cell.episode is None:
            if is_copy or (cell.repeat in there and there[cell.repeat].sweep != sweep):
                continue
        elif is_copy or cell.episode.id in ids:
            copies += 1
            continue
        else:
            ids.add(cell.episode.id)
            repeats += is_shared
        repeat = max(there) + 1 if cell.repeat in there else cell.repeat
        there[repeat] = _Entry(sweep, cell)
        cells[at] = replace(cell, repeat=repeat)
    notes = []
    if copies:
        notes.append(f"Counted once: {counted(copies, 'episode')} that another sweep has too.")
    if repeats:
        notes.append(
            f"Further repeats: {counted(repeats, 'episode')} of a team, task and seed that another "
            "sweep has played too."
        )
    return cells, notes


def _with_shared_facts(cells: list[Cell]) -> list[Cell]:
    """Give all cells one description of each task, each proof, and each row of the reference."""
    tasks: dict[str, SweepTask] = {}
    proofs = {(c.task.id, c.seed): c.proven for c in reversed(cells) if c.proven is not None}
    asked_for = {cell.team.label for cell in cells if not cell.team.reference}
    return [
        replace(
            cell,
            task=tasks.setdefault(cell.task.id, cell.task),
            team=replace(cell.team, reference=False)
            if cell.team.reference and cell.team.label in asked_for
            else cell.team,
            proven=proofs.get((cell.task.id, cell.seed)),
        )
        for cell in cells
    ]


def _left_out_notes(left_out: dict[str, Counter[str]]) -> Iterator[str]:
    for sweep, reasons in left_out.items():
        if reasons:
            yield (
                f"Not comparable: {counted(reasons.total(), 'episode')} of `{sweep}`, which no "
                f"figure counts. {_because(reasons)}"
            )


def _refusal(sweep: str, reasons: Counter[str]) -> str:
    return (
        f"No episode of `{sweep}` can be compared with the others. {_because(reasons)} Report on "
        "each sweep alone."
    )


def _because(reasons: Counter[str]) -> str:
    said = [f"{reason} ({count:,})" for reason, count in reasons.most_common(_MOST_REASONS)]
    more = "; and more" if len(reasons) > _MOST_REASONS else ""
    return f"The cause: {'; '.join(said)}{more}."
