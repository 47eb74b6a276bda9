"""The measures of a report: one record for each figure that a row has.

To add a column to the JSON, the CSV, the tables and the page, add a `Measure` to `MEASURES`.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Literal

import msgspec

from annotation.findings import JUDGED_KINDS, TRUE_STATE_KINDS
from app.analysis import CceSource
from app.store import EpisodeInfo
from app.store.sweeps import REFERENCE_TEAM
from app.sweeps.reports.load import CellResult, scored_episodes
from app.sweeps.reports.means import MeanEstimate, Sample, amount_of, share_of
from app.sweeps.reports.outcomes import (
    overall_resolved,
    overall_score,
    partial_of,
    rate,
    success_of,
)

# A percent is given as 0 to 1, and points as 0 to 100. A count has decimals, and "whole" has none.
Unit = Literal["percent", "points", "ratio", "count", "whole", "dollars"]
# "groups" stands for the tables by suite, category and size.
TableName = Literal["leaderboard", "overall", "effort", "findings", "groups"]


@dataclass(frozen=True)
class ResultGroup:
    """The episodes that a measure is computed over: a row's, or those of one part of a row."""

    results: Sequence[CellResult]
    source: CceSource
    # The scripted team's episodes under the same condition.
    scripted: Sequence[CellResult] = ()

    def mean(self, read: Callable[[CellResult], float | None]) -> MeanEstimate:
        """Return the mean of an amount over the scored episodes. `read` gives None if unknown."""
        return amount_of([[*map(read, cluster)] for cluster in self._scored_by_cluster])

    @cached_property
    def cce(self) -> MeanEstimate:
        mean = share_of(self._cce_samples)
        # Every failure is known to be 0, so a mean that left out some wins would be too low.
        return mean if self.cce_on_successes.complete else mean.withheld()

    @cached_property
    def cce_on_successes(self) -> MeanEstimate:
        samples = zip(self._cce_samples, self.results, strict=True)
        return share_of([sample for sample, one in samples if one.success])

    # Many measures read these two. Looking them up anew for each would slow a large report.
    @cached_property
    def episodes_by_cluster(self) -> list[list[EpisodeInfo]]:
        return [*map(scored_episodes, self._scored_by_cluster)]

    @cached_property
    def findings_by_cluster(self) -> list[list[dict[str, int] | None]]:
        clusters = self._scored_by_cluster
        return [[one.digest.findings if one.digest else None for one in own] for own in clusters]

    @cached_property
    def _cce_samples(self) -> list[Sample]:
        return [one.cce(self.source) for one in self.results]

    @cached_property
    def _scored_by_cluster(self) -> list[list[CellResult]]:
        clusters = defaultdict(list)
        for one in self.results:
            if one.success is not None:
                clusters[one.cluster].append(one)
        return list(clusters.values())


@dataclass(frozen=True)
class Measure:
    """One figure of a row: how it is computed, and where and how it is shown."""

    # Its key in JSON, and its column in CSV.
    name: str
    title: str
    # One sentence for the reference.
    description: str
    unit: Unit
    # Returning None leaves the figure out of the report.
    compute: Callable[[ResultGroup], MeanEstimate | None]
    # The tables that have a column for it. JSON and the leaderboard's CSV have every measure.
    tables: tuple[TableName, ...] = ()
    # Whether it is also computed for each suite, category and size. The "groups" tables need that.
    by_group: bool = True
    shows_interval: bool = False
    # The word for the episodes that have a value, as in "3 of 5 known".
    counted_as: str = "known"
    # Columns come in the order of `MEASURES`, unless this names the measure to stand before.
    before: str | None = None
    # Shows the column only if the sweep has unproven pairs, or a seat that forgot something.
    only_if: Literal["unproven", "forgotten"] | None = None
    # Whether its title names the source of CCE, and its cells are flagged for lost turns.
    is_cce: bool = False
    # Narrows the episodes that a cell links to. The keys are those of `CellFilters`.
    filters: Mapping[str, str] = field(default_factory=dict)


def _episode_measure(
    name: str, title: str, description: str, unit: Unit = "count", **options: Any
) -> Measure:
    """Return the measure for the mean of the `EpisodeInfo` field `name`, by default in "effort"."""

    def compute(group: ResultGroup) -> MeanEstimate:
        return amount_of([[*map(attrgetter(name), own)] for own in group.episodes_by_cluster])

    options.setdefault("tables", ("effort",))
    return Measure(name, title, description, unit, compute, **options)


def _per_turn(group: ResultGroup) -> MeanEstimate:
    """It is given whenever CCE is. Free messages can take it past 1, so it is not a share."""
    mean = group.mean(lambda one: one.per_turn(group.source))
    mean = msgspec.structs.replace(mean, total=len(group.results))
    return mean.withheld() if group.cce.value is None else mean


def _scripted_rate(group: ResultGroup) -> MeanEstimate:
    """On the group's own tasks and seeds. Under `full`, a pair's proof is such an episode."""
    won = {(one.task, one.seed): one.success for one in group.scripted if one.success is not None}

    def read(one: CellResult) -> float | None:
        proof = one.cell.proven if one.cell.condition == "full" else None
        found = won.get((one.task, one.seed), proof)
        return None if found is None else float(found)

    pairs = {(one.task, one.seed): one for one in group.results}.values()
    # It does not play the ladder's controls, so those are not missing.
    planned = {(one.task, one.seed) for one in group.scripted}
    own = (o for o in pairs if not o.cell.task.ladder or (o.task, o.seed) in planned or read(o))
    return rate(own, read)


def _all_findings(group: ResultGroup) -> MeanEstimate:
    clusters = group.findings_by_cluster
    return amount_of([[None if n is None else sum(n.values()) for n in own] for own in clusters])


def _state_findings(kind: str, group: ResultGroup) -> MeanEstimate:
    clusters = group.findings_by_cluster
    return amount_of([[None if n is None else n.get(kind, 0) for n in own] for own in clusters])


def _chat_findings(kind: str, group: ResultGroup) -> MeanEstimate | None:
    """The mean number of one kind of fault in chat, which only a judge finds."""
    if not (judge := group.source.judge):
        return None

    def read(one: CellResult) -> int | None:
        if one.cell.episode and not one.cell.episode.chats:
            return 0
        counts = one.digest.reviews.get(judge) if one.digest else None
        return None if counts is None else counts.get(kind, 0)

    mean = group.mean(read)
    # A silent episode is known to have none, so a mean that left out others would be too low.
    return mean if mean.complete else mean.withheld()


_MEASURES = (
    Measure(
        "success",
        "Success",
        "The share of the scored episodes that succeeded.",
        "percent",
        lambda group: rate(group.results, success_of),
        tables=("leaderboard", "groups"),
        shows_interval=True,
        counted_as="scored",
    ),
    Measure(
        "partial",
        "Partial success",
        "The mean of the scored episodes' partial success.",
        "percent",
        lambda group: rate(group.results, partial_of),
        tables=("leaderboard", "groups"),
        shows_interval=True,
        counted_as="scored",
    ),
    Measure(
        "cce",
        "CCE",
        "The mean CCE, with 0 for a failure. It is withheld until every win is traced.",
        "ratio",
        lambda group: group.cce,
        tables=("leaderboard", "groups"),
        shows_interval=True,
        is_cce=True,
    ),
    Measure(
        "cce_on_successes",
        "CCE on successes",
        "The mean CCE of the wins.",
        "ratio",
        lambda group: group.cce_on_successes,
        tables=("leaderboard", "groups"),
        shows_interval=True,
        counted_as="traced",
        is_cce=True,
        filters={"status": "succeeded"},
    ),
    Measure(
        "per_turn",
        "Per turn",
        "Contributing actions divided by seats x rounds played, with 0 for a failure.",
        "ratio",
        _per_turn,
        tables=("leaderboard", "groups"),
        shows_interval=True,
    ),
    Measure(
        "overall_resolved",
        "Overall Resolved",
        "The mean of the categories' success rates.",
        "percent",
        lambda group: overall_resolved(group.results),
        tables=("overall",),
        by_group=False,
        shows_interval=True,
        counted_as="scored",
    ),
    Measure(
        "overall_score",
        "Overall Score",
        "The mean of the categories' partial success, from 0 to 100.",
        "points",
        lambda group: overall_score(group.results),
        tables=("overall",),
        by_group=False,
        shows_interval=True,
        counted_as="scored",
    ),
    Measure(
        "success_on_proven",
        "Success on proven pairs",
        "Success on the tasks and seeds that the scripted team wins.",
        "percent",
        lambda group: rate((one for one in group.results if one.cell.proven), success_of),
        tables=("leaderboard",),
        by_group=False,
        shows_interval=True,
        counted_as="scored",
        before="partial",
        only_if="unproven",
        filters={"proven": "yes"},
    ),
    Measure(
        "scripted",
        "Scripted team",
        "The scripted team's success on the same tasks and seeds, under the same condition.",
        "percent",
        _scripted_rate,
        tables=("leaderboard",),
        by_group=False,
        counted_as="scored",
        filters={"team": REFERENCE_TEAM},
    ),
    _episode_measure(
        "rounds", "Rounds", "Rounds played in an episode.", tables=("effort", "groups")
    ),
    _episode_measure(
        "chats", "Chats", "Chat messages sent in an episode.", tables=("effort", "groups")
    ),
    _episode_measure("refused", "Refused", "Actions that the world refused in an episode."),
    _episode_measure("lost_turns", "Lost turns", "Turns that gave no action in an episode."),
    _episode_measure(
        "forgotten_turns",
        "Forgotten turns",
        "Turns that were dropped from the seats' memory in an episode.",
        before="cost",
        only_if="forgotten",
    ),
    _episode_measure(
        "forgotten_messages",
        "Forgotten messages",
        "Messages that were dropped from the seats' memory in an episode.",
        before="cost",
        only_if="forgotten",
    ),
    _episode_measure("input_tokens", "Tokens in", "Tokens sent to models in an episode.", "whole"),
    _episode_measure(
        "output_tokens", "Tokens out", "Tokens that models wrote in an episode.", "whole"
    ),
    _episode_measure(
        "cost",
        "Cost",
        "The cost of an episode, in dollars.",
        "dollars",
        tables=("effort", "groups"),
    ),
    Measure(
        "findings",
        "Findings",
        "Findings of all kinds from the true state in an episode.",
        "count",
        _all_findings,
        tables=("effort",),
        counted_as="read",
        before="input_tokens",
    ),
    *(
        Measure(
            kind,
            title,
            "Findings of this kind in an episode, from the true state.",
            "count",
            partial(_state_findings, kind),
            tables=("findings",),
            by_group=False,
            counted_as="read",
        )
        for kind, title in TRUE_STATE_KINDS.items()
    ),
    *(
        Measure(
            kind,
            title,
            "Findings of this kind in an episode's chat. It needs a judge.",
            "count",
            partial(_chat_findings, kind),
            tables=("findings",),
            by_group=False,
            counted_as="reviewed",
        )
        for kind, title in JUDGED_KINDS.items()
    ),
)
# By name, in the order of the JSON keys and the CSV columns.
MEASURES = {measure.name: measure for measure in _MEASURES}


def compute_measures(group: ResultGroup, *, is_part: bool = False) -> dict[str, MeanEstimate]:
    """Return a row's figures by name. For a part of a row, only those that are `by_group`."""
    wanted = (measure for measure in _MEASURES if measure.by_group or not is_part)
    return {one.name: mean for one in wanted if (mean := one.compute(group)) is not None}


def measures_in(table: TableName) -> list[Measure]:
    """Return the measures that a table can show, in the order of its columns."""
    names = list(MEASURES)
    shown = (measure for measure in _MEASURES if table in measure.tables)
    return sorted(shown, key=lambda one: (names.index(one.before or one.name), one.before is None))
