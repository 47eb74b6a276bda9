"""One team under one condition: its counts, its figures, and those of its parts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import msgspec

from app.analysis.digests import CceSource
from app.store.sweeps import SweepTask
from app.sweeps.reports import measures, outcomes, spread
from app.sweeps.reports.load import CellResult, RowKey
from app.sweeps.reports.means import MeanEstimate, total_of

# By the most seats that each takes. A spreadsheet would read "3-4" as a date.
_SIZES = {2: "1 to 2", 4: "3 to 4", 7: "5 to 7", 12: "8 to 12", 20: "13 to 20"}
NO_SUITE = "none"


def size_of(task: SweepTask) -> str:
    """The task's own number of seats, also under a condition that merges them."""
    return next((name for most, name in _SIZES.items() if task.seats <= most), "21+")


GROUPINGS: dict[str, Callable[[SweepTask], str]] = {
    "suite": lambda task: task.suite or NO_SUITE,
    "category": lambda task: task.category,
    "size": size_of,
}

Figures = dict[str, MeanEstimate]


class Flags(msgspec.Struct, frozen=True):
    """How many scored episodes were not played quite as the team was set up."""

    dropped_settings: dict[str, int]
    # Those of the team's own settings that were not sent, which changes how it plays.
    unsent_settings: dict[str, int]
    text_mode: int
    trimmed_context: int
    # With over 5% lost turns: in all, and by grouping and group.
    many_lost_turns: int
    many_lost_turns_by: dict[str, dict[str, int]]


class ReportRow(msgspec.Struct, frozen=True, kw_only=True):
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
    complete: bool
    success_rate: float | None
    partial_rate: float | None
    cce: float | None
    cce_method: str
    per_turn: float | None
    # Of every episode begun, scored or not.
    total_cost: float | None
    figures: Figures
    # By grouping, and then by group.
    by: dict[str, dict[str, Figures]]
    across_seeds: spread.Spread | None
    across_repeats: spread.Spread | None
    flags: Flags

    @property
    def key(self) -> RowKey:
        return RowKey(self.team, self.condition)

    @property
    def unsent_mark(self) -> str:
        """What follows the team's label, if some episodes went without its settings."""
        unsent = self.flags.unsent_settings.items()
        parts = (f"{name} in {count:,} of {self.scored:,}" for name, count in unsent)
        return f" (without {', '.join(parts)})" if unsent else ""


def row_of(
    key: RowKey, played: Sequence[CellResult], source: CceSource, scripted: Sequence[CellResult]
) -> ReportRow:
    """`scripted` is the scripted team's episodes under the same condition."""
    by_task = defaultdict(list)
    for one in played:
        by_task[one.task].append(one)
    proven = [one for one in played if one.cell.proven]
    rates, amounts = _rates(played, source), measures.amounts_of(played)
    figures = {
        **rates,
        "overall_resolved": outcomes.overall_resolved(played),
        "overall_score": outcomes.overall_score(played),
        "success_on_proven": outcomes.rate(proven, outcomes.success_of),
        "scripted": _scripted_rate(key, played, scripted),
        **amounts,
        **measures.findings_of(played, source.judge),
    }
    statuses, wins = Counter(one.status for one in played), figures["cce_on_successes"]
    scored = statuses["succeeded"] + statuses["failed"]
    costs = [one.cell.episode.cost for one in played if one.cell.episode]
    return ReportRow(
        team=key.team,
        condition=key.condition,
        episodes=len(played),
        scored=scored,
        errors=statuses["error"],
        stopped=statuses["stopped"],
        running=statuses["running"],
        waiting=statuses["waiting"],
        successes=statuses["succeeded"],
        unjudged=wins.total - wins.known,
        unproven=sum(one.cell.proven is False for one in played),
        tasks=len(by_task),
        complete=scored == len(played),
        success_rate=figures["success"].value,
        partial_rate=figures["partial"].value,
        cce=figures["cce"].value,
        cce_method=source.method,
        per_turn=figures["per_turn"].value,
        total_cost=total_of(costs),
        figures=figures,
        by={
            name: _parts(by_task.values(), group_of, source, rates | amounts)
            for name, group_of in GROUPINGS.items()
        },
        across_seeds=spread.across_seeds(played),
        across_repeats=spread.across_repeats(played),
        flags=_flags(played),
    )


def in_order(groups: Mapping[str, object]) -> list[str]:
    sizes = [*_SIZES.values(), "21+"]
    return sorted(groups, key=lambda name: (sizes.index(name) if name in sizes else -1, name))


def _rates(played: Sequence[CellResult], source: CceSource) -> Figures:
    rates = measures.rates_of(played, source)
    return rates | {"per_turn": measures.per_turn_of(played, source, rates["cce"])}


def _parts(
    by_task: Iterable[list[CellResult]],
    group_of: Callable[[SweepTask], str],
    source: CceSource,
    whole: Figures,
) -> dict[str, Figures]:
    groups: dict[str, list[CellResult]] = {}
    for played in by_task:
        groups.setdefault(group_of(played[0].cell.task), []).extend(played)
    if len(groups) == 1:
        return dict.fromkeys(groups, whole)
    return {
        name: _rates(groups[name], source) | measures.amounts_of(groups[name])
        for name in in_order(groups)
    }


def _scripted_rate(
    key: RowKey, played: Sequence[CellResult], scripted: Sequence[CellResult]
) -> MeanEstimate:
    """On the row's own tasks and seeds. Under `full`, a pair's proof is such an episode."""
    won = {(one.task, one.seed): one.success for one in scripted if one.success is not None}

    def read(one: CellResult) -> float | None:
        found = won.get((one.task, one.seed), one.cell.proven if key.condition == "full" else None)
        return None if found is None else float(found)

    return outcomes.rate({(one.task, one.seed): one for one in played}.values(), read)


def _flags(played: Sequence[CellResult]) -> Flags:
    digests = [one.digest for one in played if one.digest]
    dropped = Counter(name for digest in digests for name in digest.dropped_settings)
    infos = [one.cell.episode for one in played if one.cell.episode and one.success is not None]
    unsent = Counter(name for info in infos for name in info.unsent_settings)
    lossy = [one.cell.task for one in played if one.many_lost_turns]
    return Flags(
        dropped_settings=dict(sorted(dropped.items())),
        unsent_settings=dict(sorted(unsent.items())),
        text_mode=sum(digest.text_mode for digest in digests),
        trimmed_context=sum(bool(i.forgotten_turns or i.forgotten_messages) for i in infos),
        many_lost_turns=len(lossy),
        many_lost_turns_by={name: dict(Counter(map(of, lossy))) for name, of in GROUPINGS.items()},
    )
