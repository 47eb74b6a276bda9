"""A study's report as its page shows it, with links to other reports and to its items."""

from dataclasses import dataclass
from math import ceil, floor
from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from annotation.stats import answer_of
from annotation.study import CONSENSUS, GivenBy, LabelSource, SourcePair, TeamCce
from app.store import Store
from app.studies import Study, StudyReport, StudySummary, study_report
from app.web.dependencies import PLAIN_TEXT
from app.web.pages.action_summary import ActionSummaries, ActionSummary
from app.web.pages.paging import url_with

Text = Annotated[str, Field(max_length=600, pattern=PLAIN_TEXT)]

DISAGREEMENTS_SHOWN = 5


class ReportSelection(BaseModel):
    """The query that selects a report, and the pair of sources that it shows in detail."""

    given_by: GivenBy | None = None
    part: Literal["open", "held-out"] = "open"
    # The pair in front, by `source_key`.
    first: Text = ""
    second: Text = ""


class Axis(NamedTuple):
    """A plot's axis. `at` gives a value's position as a CSS percentage."""

    ticks: list[float]

    def at(self, value: float) -> str:
        low, high = self.ticks[0], self.ticks[-1]
        return f"{100 * (value - low) / (high - low):.2f}%"


def source_key(source: LabelSource) -> str:
    """Name a source in a URL. The kind is included, since a rater may have a judge's name."""
    return f"{source.kind}:{source}"


@dataclass(frozen=True)
class ReportView:
    """A report, with the order, axes and links that its page needs."""

    study: Study
    selection: ReportSelection
    # None while the part that was asked for is held out.
    report: StudyReport | None
    summaries: ActionSummaries

    @classmethod
    def read(
        cls, store: Store, study: Study, summary: StudySummary, selection: ReportSelection
    ) -> Self:
        only_models = summary.labels["model"] and not summary.labels["person"]
        given_by: GivenBy = selection.given_by or ("model" if only_models else "person")
        held_out = selection.part == "held-out"
        is_sealed = held_out and study.is_holding_out
        report = None if is_sealed else study_report(store, study, given_by, held_out)
        selection = selection.model_copy(update={"given_by": given_by})
        return cls(study, selection, report, ActionSummaries(store))

    @property
    def pairs(self) -> list[SourcePair]:
        """The pairs: the consensus first, and last a rater against a consensus with its votes."""

        def rank(pair: SourcePair) -> int:
            first, second = pair.sources
            if CONSENSUS in pair.sources:
                return 0 if first == CONSENSUS else 4
            return 1 if second.kind == "rater" else 2 if first.kind == "judge" else 3

        return sorted(self.report.pairs if self.report else [], key=rank)

    @property
    def against_consensus(self) -> list[SourcePair]:
        return [pair for pair in self.pairs if pair.sources[0] == CONSENSUS]

    @property
    def pair(self) -> SourcePair:
        """The pair in detail: by default the first finished judge under the raters' guideline."""
        wanted = self.selection.first, self.selection.second
        version = self.study.guideline.version

        def rank(pair: SourcePair) -> tuple[bool, ...]:
            first, second = pair.sources
            return (
                (source_key(first), source_key(second)) == wanted,
                not pair.unfinished,
                pair.n > 0,
                first == CONSENSUS and second.guideline == version,
                first == CONSENSUS and second.kind == "judge",
                second.kind == "rater",
            )

        # Never the judge that agrees best.
        return max(self.pairs, key=rank)

    @property
    def disagreements(self) -> list[tuple[ActionSummary, str, str, bool]]:
        shown = self.pair.disagreements[:DISAGREEMENTS_SHOWN]
        return [
            (
                self.summaries.of_item(d.episode, d.action, self.study.unit),
                answer_of(d.first),
                answer_of(d.second),
                d.open_tie,
            )
            for d in shown
        ]

    @property
    def kappa_axis(self) -> Axis:
        """One kappa axis for the whole page, so that its plots can be compared."""
        found = [*self.pairs, self.pair.chat, self.pair.without_trivial]
        values = [v for a in found if a for v in (a.kappa, *(a.interval or ())) if v is not None]
        least = min([0.0, *values])
        step = 0.25 if least >= -0.25 else 0.5
        return Axis([n * step for n in range(floor(least / step), round(1 / step) + 1)])

    @property
    def bias_axis(self) -> Axis:
        biases = [bias for team in self._teams for bias in team.bias.values()]
        sizes = [abs(v) for bias in biases for v in (bias.value or 0, *(bias.interval or ()))]
        reach = ceil(max([0.1, *sizes]) * 10) / 10
        return Axis([-reach, 0, reach])

    share_axis = Axis([0, 0.5, 1])

    def url(self, pair: SourcePair | None = None, **changes: str) -> str:
        path = f"/studies/{self.study.name}"
        return url_with(path, self.selection, **_pair_query(pair), **changes)

    def items_url(self, pair: SourcePair | None = None, **filters: str) -> str:
        chosen = {"first": "", "second": ""} | _pair_query(pair)
        url = url_with(f"/studies/{self.study.name}/items", self.selection, **chosen)
        query = urlencode({name: value for name, value in filters.items() if value})
        return f"{url}&{query}".removesuffix("&")

    def has_bias(self, name: str) -> bool:
        """Whether a judge has a bias: not if it is unfinished or was asked another question."""
        return any(team.bias[name].episodes for team in self._teams)

    @property
    def _teams(self) -> list[TeamCce]:
        return self.report.estimates if self.report else []

    def judge_pair(self, name: str) -> SourcePair:
        return next(pair for pair in self.against_consensus if pair.raters[1] == name)


def _pair_query(pair: SourcePair | None) -> dict[str, str]:
    if not pair:
        return {}
    return {"first": source_key(pair.sources[0]), "second": source_key(pair.sources[1])}
