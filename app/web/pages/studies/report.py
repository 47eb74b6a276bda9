"""Which report of a study a page shows, and the addresses of its neighbours and its items."""

from dataclasses import dataclass
from math import ceil, floor
from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from annotation.study.report import CONSENSUS, GivenBy, LabelSource, SourcePair, TeamCce
from app.store import Store
from app.studies import Study, StudyReport, StudySummary, study_report
from app.web.dependencies import PLAIN_TEXT
from app.web.pages.studies.action_summary import ActionSummaries, ActionSummary

Text = Annotated[str, Field(max_length=600, pattern=PLAIN_TEXT)]

DISAGREEMENTS_SHOWN = 5


class ReportSelection(BaseModel):
    given_by: GivenBy | None = None
    part: Literal["open", "held-out"] = "open"
    # The pair in front, by `key_of`.
    first: Text = ""
    second: Text = ""


class Axis(NamedTuple):
    ticks: list[float]

    def at(self, value: float) -> str:
        low, high = self.ticks[0], self.ticks[-1]
        return f"{100 * (value - low) / (high - low):.2f}%"


def key_of(source: LabelSource) -> str:
    """With its kind, since a rater may have a judge's name."""
    return f"{source.kind}:{source}"


def address(study: Study, path: str, choice: ReportSelection, **changes: object) -> str:
    query = choice.model_copy(update=changes).model_dump(exclude_defaults=True)
    return f"/studies/{study.name}{path}?{urlencode(query)}".removesuffix("?")


@dataclass(frozen=True)
class ReportView:
    study: Study
    choice: ReportSelection
    # None while the part that was asked for is held out.
    report: StudyReport | None
    deeds: ActionSummaries

    @classmethod
    def read(
        cls, store: Store, study: Study, summary: StudySummary, choice: ReportSelection
    ) -> Self:
        only_models = summary.labels["model"] and not summary.labels["person"]
        given_by: GivenBy = choice.given_by or ("model" if only_models else "person")
        held_out = choice.part == "held-out"
        is_sealed = held_out and study.is_holding_out
        report = None if is_sealed else study_report(store, study, given_by, held_out)
        return cls(
            study, choice.model_copy(update={"given_by": given_by}), report, ActionSummaries(store)
        )

    @property
    def pairs(self) -> list[SourcePair]:
        """Those with the consensus first, and last those in which a rater meets its own votes."""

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
        """By default the first finished judge under the raters' guideline, never the best."""
        wanted, version = (self.choice.first, self.choice.second), self.study.guideline.version

        def rank(pair: SourcePair) -> tuple[bool, ...]:
            first, second = pair.sources
            return (
                (key_of(first), key_of(second)) == wanted,
                not pair.unfinished,
                pair.n > 0,
                first == CONSENSUS and second.guideline == version,
                first == CONSENSUS and second.kind == "judge",
                second.kind == "rater",
            )

        return max(self.pairs, key=rank)

    @property
    def disagreements(self) -> list[tuple[ActionSummary, bool, bool]]:
        shown = self.pair.disagreements[:DISAGREEMENTS_SHOWN]
        return [(self.deeds.at(d.episode, d.action), d.first, d.second) for d in shown]

    @property
    def kappa_axis(self) -> Axis:
        """One for the whole page, so that its plots can be compared."""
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
        return address(self.study, "", self.choice, **_named(pair), **changes)

    def items_url(self, pair: SourcePair | None = None, **filters: str) -> str:
        choice = self.choice.model_copy(update={"first": "", "second": ""} | _named(pair))
        query = urlencode({name: value for name, value in filters.items() if value})
        return f"{address(self.study, '/items', choice)}&{query}".removesuffix("&")

    def has_bias(self, name: str) -> bool:
        """An unfinished judge has none, nor has one that was asked another question."""
        return any(team.bias[name].episodes for team in self._teams)

    @property
    def _teams(self) -> list[TeamCce]:
        return self.report.estimates if self.report else []

    def judge_pair(self, name: str) -> SourcePair:
        return next(pair for pair in self.against_consensus if pair.raters[1] == name)


def _named(pair: SourcePair | None) -> dict[str, str]:
    return {"first": key_of(pair.sources[0]), "second": key_of(pair.sources[1])} if pair else {}
