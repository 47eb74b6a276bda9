"""Decides which stored episodes can be pooled with those that a command asks for.

A user's change to a team or a task takes effect at once. An upgrade, which changes a declared
version or a shipped task, takes effect only when an episode that depends on it is to be played.
Until then a sweep stays as it was played, and keeps its report. The shipped variants come from
one generator, so they are upgraded together: a sweep never holds some of each version.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from app.store import Conflict, EpisodeInfo
from app.store.sweeps import REFERENCE_TEAM, Cell, Sweep, SweepTask, SweepTeam
from app.sweeps.plan import identity, team_info
from app.sweeps.plan.climb import with_skips
from app.sweeps.plan.design import SweepDesign
from app.sweeps.plan.selection import GridPoint, Selection, point_of
from engine.teams import TeamSpec
from engine.world.game import TurnOrder
from tasks.catalogue import list_catalogue
from tasks.loading import SALT_VARIABLE, SUITES, TaskFile, shipped_task

_MOST_CAUSES = 8


@dataclass(frozen=True)
class IdentityBasis:
    """Everything that decides the identities of a sweep's cells."""

    order: TurnOrder
    tasks: dict[str, SweepTask]
    teams: dict[str, SweepTeam]

    def cells(self, points: Iterable[GridPoint], played: dict[str, EpisodeInfo]) -> list[Cell]:
        found = []
        for id_, label, condition, seed, repeat in points:
            task, team = self.tasks[id_], self.teams[label]
            name = identity.identity_of(task, team, condition, self.order, seed, repeat)
            found.append(Cell(task, team, condition, seed, repeat, name, None, played.get(name)))
        return found


class _Cause(NamedTuple):
    text: str
    is_upgrade: bool = False


class _Outdated(NamedTuple):
    cause: _Cause
    # Whether it is set aside only if the user asks for that.
    is_protected: bool


def pooled_cells(
    design: SweepDesign,
    chosen: Selection,
    old: Sweep,
    stored: IdentityBasis,
    played: dict[str, EpisodeInfo],
) -> tuple[list[Cell], list[str]]:
    """Return the whole sweep's cells after this command, and notes on what it outdates.

    `stored` also has the tasks and teams that were dropped. Raises Conflict if finished work would
    be set aside and `design.redo` does not ask for that.
    """
    points = list(dict.fromkeys([*map(point_of, old.cells), *chosen.points]))
    current = {id_: _described(file) for id_, file in chosen.tasks.items()}
    asked = _as_asked(design, chosen, old, stored, current)
    variants = _upgraded_variants(asked)
    before = IdentityBasis(stored.order, asked.tasks | stored.tasks, asked.teams | stored.teams)
    laid_out: list[tuple[IdentityBasis, list[Cell]]] = []

    def cells_of(basis: IdentityBasis) -> list[Cell]:
        """Cached: most commands change nothing, and a large sweep's identities take seconds."""
        if (cells := next((cells for seen, cells in laid_out if seen == basis), None)) is None:
            laid_out.append((basis, cells := basis.cells(points, played)))
        return cells

    def outdated_by(basis: IdentityBasis) -> list[_Outdated]:
        pairs = zip(cells_of(before), cells_of(basis), strict=True)
        return list(_outdated(pairs, before.order != basis.order, asked, variants))

    wanted = [cell for cell in cells_of(asked) if point_of(cell) in chosen.points]
    # The levels that a climb skips are not played, and so bring in no upgrade.
    skipped = {cell.identity for cell in with_skips(replace(old, cells=cells_of(asked))).skipped}
    missing = [cell for cell in wanted if not cell.is_decided and cell.identity not in skipped]
    latest = _upgraded(asked, wanted, chosen, current, variants)
    new = latest if design.redo else _upgraded(asked, missing, chosen, current, variants)
    lost = outdated_by(new)
    if not design.redo and any(one.is_protected for one in lost):
        raise Conflict(_refusal(old.name, outdated_by(latest)))
    notes = [_set_aside(cause, count) for cause, count in _counted(lost).items()]
    if kept := _counted(outdated_by(latest)) - _counted(lost):
        notes += [
            f"{cause.text} since {count:,} episode(s) were played. They still count, but new ones "
            "cannot be pooled with them."
            for cause, count in kept.items()
        ]
    return cells_of(new), notes


def _as_asked(
    design: SweepDesign,
    chosen: Selection,
    old: Sweep,
    stored: IdentityBasis,
    current: dict[str, SweepTask],
) -> IdentityBasis:
    """Return the basis with the user's changes, but without any upgrade."""
    tasks = {task.id: task for task in old.tasks}
    for id_, task in current.items():
        was = stored.tasks.get(id_, task)
        is_shipped = was.source == task.source == id_
        is_shipped &= identity.salt_of(was) == identity.salt_of(task)
        # Release 0.1 did not record what a verifier imports.
        is_unrecorded = was.hash == chosen.tasks[id_].scenario.content_hash
        tasks[id_] = was if was.hash != task.hash and (is_shipped or is_unrecorded) else task
    teams = {team.label: team for team in old.teams}
    # Every team has the same, or a report could compare teams across two versions.
    versions = identity.versions_in(old.teams[0].key) if teams else {}
    known = {label: team for label, team in stored.teams.items() if label in chosen.teams}
    elsewhere = {n for n, team in known.items() if identity.has_new_address(team, chosen.teams[n])}
    for label, spec in chosen.teams.items():
        if label in known:
            # Where no team has a new address, `moved` is about an earlier command's change.
            moved = design.moved and (label in elsewhere or not elsewhere)
            key = identity.key_after_changes(known[label], spec, moved=moved)
        else:
            key = identity.team_key(spec)
        was_added = teams[label].reference if label in teams else True
        reference = label == REFERENCE_TEAM and was_added and not chosen.names_reference
        key = identity.with_versions(key, versions)
        teams[label] = SweepTeam(label, reference, key, spec.model_dump_json())
    return IdentityBasis(design.order or old.order, tasks, teams)


def _is_shipped_variant(task: SweepTask) -> bool:
    return task.parent is not None and task.source == task.id


def _upgraded_variants(basis: IdentityBasis) -> dict[str, SweepTask]:
    """Return today's version of each shipped variant of the basis that an upgrade has changed."""
    hashes = {id_: task.hash for id_, task in basis.tasks.items() if _is_shipped_variant(task)}
    return {
        entry.id: _described(shipped_task(entry.id))
        for entry in (list_catalogue() if hashes else ())
        if hashes.get(entry.id, entry.task_hash) != entry.task_hash
    }


def _upgraded(
    basis: IdentityBasis,
    cells: list[Cell],
    chosen: Selection,
    current: dict[str, SweepTask],
    variants: dict[str, SweepTask],
) -> IdentityBasis:
    """Return the basis with the upgrades that playing these cells would bring in."""
    kinds = {(cell.team.label, cell.condition) for cell in cells}
    used = {n for label, how in kinds for n in identity.versions_used(basis.teams[label].spec, how)}
    declared, playing = identity.declared_versions(), {label for label, _ in kinds}
    teams = {}
    for label, team in basis.teams.items():
        versions = identity.versions_in(team.key) | {name: declared.get(name, 1) for name in used}
        # What release 0.1 did not record is recorded from now on.
        key = identity.team_key(chosen.teams[label]) | team.key if label in playing else team.key
        teams[label] = replace(team, key=identity.with_versions(key, versions))
    tasks = basis.tasks | {cell.task.id: current[cell.task.id] for cell in cells}
    if any(_is_shipped_variant(cell.task) for cell in cells):
        tasks |= variants
    return IdentityBasis(basis.order, tasks, teams)


def _described(file: TaskFile) -> SweepTask:
    scenario, task = file.scenario, file.scenario.task
    # A shipped task is found by its id, wherever a later version is installed.
    is_shipped = task.ladder is not None or file.path.is_relative_to(SUITES.resolve())
    return SweepTask(
        id=file.id,
        title=task.title,
        parent=None if file.parent == file.id else file.parent,
        suite=file.suite,
        category=task.category,
        seats=len(scenario.seats),
        hash=identity.task_hash(file),
        source=file.id if is_shipped else str(file.path),
    )


def _outdated(
    pairs: Iterable[tuple[Cell, Cell]],
    has_new_order: bool,
    asked: IdentityBasis,
    variants: dict[str, SweepTask],
) -> Iterator[_Outdated]:
    """Yield an entry for each episode that holds work and that its cell would lose."""
    known: dict[tuple[str, ...], tuple[_Cause, bool]] = {}
    for was, cell in pairs:
        if was.episode and was.identity != cell.identity and _holds_work(was.episode):
            if (kind := point_of(was)[:3]) not in known:
                is_paid = not team_info.is_free(TeamSpec.model_validate_json(was.team.spec or ""))
                known[kind] = _cause(was, cell, has_new_order, asked, variants), is_paid
            cause, is_paid = known[kind]
            # Undoing a change brings the earlier episode back, and so costs nothing.
            yield _Outdated(cause, cause.is_upgrade or (is_paid and cell.episode is None))


def _holds_work(episode: EpisodeInfo) -> bool:
    """False for an error before any reply, so that a wrong setting can simply be corrected."""
    is_unmetered = episode.input_tokens is None and episode.actions > 0
    was_paid_for = bool(episode.input_tokens or episode.cost) or is_unmetered
    return episode.is_decided or episode.status == "running" or was_paid_for


def _cause(
    was: Cell, cell: Cell, has_new_order: bool, asked: IdentityBasis, variants: dict[str, SweepTask]
) -> _Cause:
    old, new = was.team.key, cell.team.key
    # The name in the identity decides, since a team that has moved has only a new address.
    names = [key | {"address": key.get("endpoint", "")} for key in (old, new)]
    if changed := identity.choices_changed(*names):
        spec = TeamSpec.model_validate_json(cell.team.spec or "")
        words = " and ".join(identity.with_address(one, spec) for one in changed)
        return _Cause(f"For the team `{was.team.label}`, {words} changed")
    if has_new_order:
        return _Cause("The turn order changed")
    if identity.salt_of(was.task) != identity.salt_of(cell.task):
        return _Cause(f"{SALT_VARIABLE}, which draws the ladder's instances, changed")
    if was.task.hash != asked.tasks[was.task.id].hash:
        return _Cause(f"The task `{was.task.id}` changed")
    used = identity.versions_used(was.team.spec, was.condition)
    changed = identity.versions_changed(identity.versions_in(old), identity.versions_in(new), used)
    if was.task.hash != cell.task.hash:
        # One cause for a whole suite, and not a line for each of its tasks.
        is_one_of_many = was.task.id in variants and len(variants) > 1
        many = f"{len(variants):,} tasks of the suite `{cell.task.suite}`"
        changed.append(many if is_one_of_many else f"the task `{was.task.id}`")
    return _Cause(f"An upgrade changed {' and '.join(changed)}", is_upgrade=True)


def _counted(outdated: list[_Outdated]) -> Counter[_Cause]:
    return Counter(one.cause for one in outdated)


def _set_aside(cause: _Cause, count: int) -> str:
    undo = "" if cause.is_upgrade else " Undo that, and they do again."
    advice = undo + _if_moved([cause])
    return f"{cause.text}, so {count:,} earlier episode(s) no longer count.{advice}"


def _refusal(name: str, outdated: list[_Outdated]) -> str:
    counts = _counted(outdated)
    lines = [f"- {cause.text}: {n:,} episode(s)." for cause, n in counts.most_common(_MOST_CAUSES)]
    lines += ["- And more."] if len(counts) > _MOST_CAUSES else []
    return "\n".join(
        [
            f"New episodes cannot be pooled with {len(outdated):,} that the sweep `{name}` has, so "
            "nothing was played or changed.",
            *lines,
            "Leave this sweep and its report as they are, and start one with another name. Or add "
            "--redo to set those episodes aside and play them again." + _if_moved(counts),
        ]
    )


def _if_moved(causes: Iterable[_Cause]) -> str:
    has_moved = any(identity.is_about_endpoint(cause.text) for cause in causes)
    return " If the same models have only moved, add --moved." if has_moved else ""
