"""A report's rows: the counts and figures of one team under one condition."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from app.analysis import CceSource
from app.store.sweeps import SweepTask
from app.sweeps.reports import spread
from app.sweeps.reports.load import CellResult, RowKey, scored_episodes
from app.sweeps.reports.means import MeanEstimate, total_of
from app.sweeps.reports.measures import MEASURES, ResultGroup, compute_measures

# By the most seats that each takes. A spreadsheet would read "3-4" as a date.
_SIZES = {2: "1 to 2", 4: "3 to 4", 7: "5 to 7", 12: "8 to 12", 20: "13 to 20"}
NO_SUITE = "none"


def size_of(task: SweepTask) -> str:
    """Return the range of the task's own number of seats, even if a condition merges them."""
    return next((name for most, name in _SIZES.items() if task.seats <= most), "21+")


class Grouping(NamedTuple):
    """A way to split a row's tasks into groups."""

    noun: str
    group_of: Callable[[SweepTask], str]


GROUPINGS = {
    "suite": Grouping("suite", lambda task: task.suite or NO_SUITE),
    "category": Grouping("category", lambda task: task.category),
    "size": Grouping("number of seats", size_of),
}

Figures = dict[str, MeanEstimate]


class RowFlags(msgspec.Struct, frozen=True):
    """How many scored episodes were not played quite as the team was set up."""

    # By setting that was left out or adapted for the provider, which includes harmless changes.
    dropped_settings: dict[str, int]
    # Those of the team's own settings that were not sent, which changes how it plays.
    unsent_settings: dict[str, int]
    # In which tools were called in text mode.
    text_mode: int
    # In which a seat forgot turns or messages.
    trimmed_context: int
    # With over 5% lost turns.
    many_lost_turns: int
    # The same count for each suite, category and size.
    many_lost_turns_by: dict[str, dict[str, int]]


class ReportRow(msgspec.Struct, frozen=True, kw_only=True):
    """The results of one team under one condition."""

    team: str
    condition: str
    # All that are planned. The next five add up to it.
    episodes: int
    scored: int
    errors: int
    stopped: int
    running: int
    waiting: int
    successes: int
    # Successes whose CCE is not known.
    unjudged: int
    # Episodes on a task and seed that the scripted team does not win.
    unproven: int
    tasks: int
    # Whether all its episodes are scored.
    complete: bool
    success_rate: float | None
    partial_rate: float | None
    cce: float | None
    cce_method: str
    per_turn: float | None
    # In dollars, of every episode that has begun, scored or not.
    total_cost: float | None
    # Each measure, by name.
    figures: Figures
    # For `suite`, `category` and `size`: the figures of each group.
    by: dict[str, dict[str, Figures]]
    across_seeds: spread.Spread | None
    across_repeats: spread.Spread | None
    flags: RowFlags

    @property
    def key(self) -> RowKey:
        return RowKey(self.team, self.condition)

    @property
    def unsent_mark(self) -> str:
        """The text that follows the team's label if some episodes lacked its settings."""
        unsent = self.flags.unsent_settings.items()
        parts = (f"{name} in {count:,} of {self.scored:,}" for name, count in unsent)
        return f" (without {', '.join(parts)})" if unsent else ""


def row_of(
    key: RowKey, results: Sequence[CellResult], source: CceSource, scripted: Sequence[CellResult]
) -> ReportRow:
    """Compute a row. `scripted` is the scripted team's episodes under the same condition."""
    by_task = defaultdict(list)
    for one in results:
        by_task[one.task].append(one)
    figures = compute_measures(ResultGroup(results, source, scripted))
    statuses, wins = Counter(one.status for one in results), figures["cce_on_successes"]
    scored = statuses["succeeded"] + statuses["failed"]
    costs = [one.cell.episode.cost for one in results if one.cell.episode]
    return ReportRow(
        team=key.team,
        condition=key.condition,
        episodes=len(results),
        scored=scored,
        errors=statuses["error"],
        stopped=statuses["stopped"],
        running=statuses["running"],
        waiting=statuses["waiting"],
        successes=statuses["succeeded"],
        unjudged=wins.total - wins.known,
        unproven=sum(one.cell.proven is False for one in results),
        tasks=len(by_task),
        complete=scored == len(results),
        success_rate=figures["success"].value,
        partial_rate=figures["partial"].value,
        cce=figures["cce"].value,
        cce_method=source.method,
        per_turn=figures["per_turn"].value,
        total_cost=total_of(costs),
        figures=figures,
        by={
            name: _parts(by_task.values(), group_of, source, figures)
            for name, (_, group_of) in GROUPINGS.items()
        },
        across_seeds=spread.across_seeds(results),
        across_repeats=spread.across_repeats(results),
        flags=_flags(results),
    )


def in_order(groups: Mapping[str, object]) -> list[str]:
    """Sort the names of groups: sizes by seats, and others alphabetically."""
    sizes = [*_SIZES.values(), "21+"]
    return sorted(groups, key=lambda name: (sizes.index(name) if name in sizes else -1, name))


def _parts(
    by_task: Iterable[list[CellResult]],
    group_of: Callable[[SweepTask], str],
    source: CceSource,
    whole: Figures,
) -> dict[str, Figures]:
    """Compute the figures of each group of a row's tasks. `whole` has the row's own."""
    groups: dict[str, list[CellResult]] = {}
    for results in by_task:
        groups.setdefault(group_of(results[0].cell.task), []).extend(results)
    if len(groups) == 1:
        (only,) = groups
        return {only: {name: mean for name, mean in whole.items() if MEASURES[name].by_group}}
    return {
        name: compute_measures(ResultGroup(groups[name], source), is_part=True)
        for name in in_order(groups)
    }


def _flags(results: Sequence[CellResult]) -> RowFlags:
    digests = [one.digest for one in results if one.digest]
    dropped = Counter(name for digest in digests for name in digest.dropped_settings)
    infos = scored_episodes(results)
    unsent = Counter(name for info in infos for name in info.unsent_settings)
    lossy = [one.cell.task for one in results if one.many_lost_turns]
    return RowFlags(
        dropped_settings=dict(sorted(dropped.items())),
        unsent_settings=dict(sorted(unsent.items())),
        text_mode=sum(digest.text_mode for digest in digests),
        trimmed_context=sum(bool(i.forgotten_turns or i.forgotten_messages) for i in infos),
        many_lost_turns=len(lossy),
        many_lost_turns_by={
            name: dict(Counter(map(of, lossy))) for name, (_, of) in GROUPINGS.items()
        },
    )
