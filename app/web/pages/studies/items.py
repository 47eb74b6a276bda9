"""The items behind one of a report's numbers, each with every source's answer."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import Field

from annotation.stats import Category, answer_of
from annotation.study import (
    CONSENSUS,
    LEDGER,
    Answer,
    ItemKey,
    LabelSource,
    SampleItem,
    StudyData,
    Votes,
    count_votes,
    find_consensus,
    is_tie,
    open_ties,
    votes_in,
)
from app.store import NotFound, Store
from app.studies import Study, rater_notes, study_evidence
from app.web.pages.action_summary import ActionSummaries, ActionSummary
from app.web.pages.paging import Paging, url_with
from app.web.pages.studies.report import ReportSelection, Text, source_key
from engine.errors import InputError

PAGE_SIZE = 25

Answers = dict[LabelSource, Callable[[SampleItem], Answer | None]]
_Filter = tuple[str, Callable[[SampleItem], object]]


class ItemFilters(ReportSelection):
    # With a pair: what its first and its second said, as in `yes-no`, or `differ`.
    said: Text = ""
    only: Literal[
        "", "chat", "nontrivial", "unsure", "ties", "agreed", "alpha", "checks", "notes"
    ] = ""
    team: Text = ""
    page: Annotated[int, Field(ge=1)] = 1


@dataclass(frozen=True)
class ItemRow:
    item: SampleItem
    summary: ActionSummary
    answers: list[Answer | None]
    # The owner settles a tie blind, so the judges' and the ledger's answers wait until then.
    is_open_tie: bool
    # By rater.
    notes: dict[str, str]


@dataclass(frozen=True)
class ItemList:
    study: Study
    filters: ItemFilters
    # The filters in words.
    terms: list[str]
    sources: list[LabelSource]
    rows: list[ItemRow]
    paging: Paging

    @classmethod
    def read(cls, store: Store, study: Study, filters: ItemFilters) -> Self:
        given_by, held_out = filters.given_by or "person", filters.part == "held-out"
        evidence = study_evidence(store, study, given_by, held_out)
        counts = count_votes(evidence.labels)
        answers = _answers(evidence, counts)
        tests = list(_item_filters(answers, counts, filters, study.answers))
        notes = rater_notes(store, study, given_by)
        if filters.only == "notes":
            tests.append(("with a rater's note", lambda item: item.key in notes))
        sampled = {item.key for item in evidence.items if item.expected is None}
        blind = open_ties(counts, evidence.settled) & sampled
        # To be listed under what a judge said would give its verdict away.
        pair = [s for s in answers if source_key(s) in (filters.first, filters.second)]
        if blind and filters.said and CONSENSUS not in pair and any(s.gives_verdicts for s in pair):
            tests.append(("without open ties", lambda item: item.key not in blind))
        found = [
            item
            for item in sorted(evidence.items, key=lambda item: item.key)
            if (item.expected is not None) == (filters.only == "checks")
            and all(test(item) for _, test in tests)
        ]
        paging = Paging(len(found), PAGE_SIZE, filters.page)
        summaries = ActionSummaries(store)
        sources = [s for s in answers if s.kind == "rater" or filters.only != "checks"]
        rows = [
            ItemRow(
                item,
                summaries.of_item(*item.key, study.unit),
                [answers[source](item) for source in sources],
                item.key in blind,
                notes.get(item.key, {}),
            )
            for item in found[paging.rows]
        ]
        terms = [words for words, _ in tests]
        return cls(study, filters, terms, sources, rows, paging)

    def url(self, page: int) -> str:
        return url_with(f"/studies/{self.study.name}/items", self.filters, page=page)

    @property
    def report_url(self) -> str:
        path = f"/studies/{self.study.name}"
        return url_with(path, self.filters, said="", only="", team="", page=1)

    @property
    def pair(self) -> list[LabelSource]:
        wanted = self.filters.first, self.filters.second
        return [source for source in self.sources if source_key(source) in wanted]


def _answers(evidence: StudyData, counts: Votes) -> Answers:
    found: Answers = {
        LabelSource("rater", name): partial(_label, given)
        for name, given in sorted(evidence.labels.items())
        if given
    }
    others = {CONSENSUS: find_consensus(counts, evidence.settled), **evidence.judges}
    found |= {source: partial(_verdict, verdicts) for source, verdicts in others.items()}
    if evidence.ledger:
        found[LEDGER] = lambda item: None if item.is_chat else _verdict(evidence.ledger, item)
    return found


def _label(given: Mapping[ItemKey, Answer], item: SampleItem) -> Answer | None:
    return given.get(item.key)


def _verdict(verdicts: Mapping[ItemKey, Category], item: SampleItem) -> Answer | None:
    said = verdicts.get(item.key)
    return None if said is None else answer_of(said)


def _item_filters(
    answers: Answers, counts: Votes, filters: ItemFilters, offered: Sequence[Answer]
) -> Iterator[_Filter]:
    def count(item: SampleItem) -> Counter[Answer]:
        return counts.get(item.key, Counter())

    if filters.first or filters.second:
        yield _pair_filter(answers, filters, offered)
    if filters.team:
        yield f"from successes of {filters.team}", lambda i: i.team == filters.team and i.succeeded
    only: dict[str, _Filter] = {
        "chat": ("chat alone", lambda item: item.is_chat),
        "nontrivial": ("without trivial actions", lambda item: not item.is_trivial),
        "unsure": ("a rater was unsure", lambda item: count(item)["unsure"]),
        "ties": ("the raters are evenly split", lambda item: is_tie(count(item))),
        "agreed": ("with a consensus", answers[CONSENSUS]),
        "alpha": ("with two labels that are not unsure", lambda i: len(votes_in(count(i))) > 1),
        "checks": ("check items, which are in no figure", lambda item: True),
    }
    if filters.only in only:
        yield only[filters.only]


def _pair_filter(answers: Answers, filters: ItemFilters, offered: Sequence[Answer]) -> _Filter:
    sources = {source_key(source): source for source in answers}
    if filters.first not in sources or filters.second not in sources:
        raise NotFound("This report has no such pair. Go back to the study, and choose one.")
    first, second = sources[filters.first], sources[filters.second]
    cells = {f"{one}-{other}": (one, other) for one in offered for other in offered}
    if filters.said == "differ":
        words, wanted = (
            f"{first} and {second} disagree",
            {(a, b) for a, b in cells.values() if a != b},
        )
    elif filters.said in cells:
        one, other = cells[filters.said]
        words, wanted = f"{first} says {one}, and {second} says {other}", {(one, other)}
    elif filters.said:
        raise InputError(f"`said` is `differ`, or two answers such as `{[*cells][1]}`.")
    else:
        words, wanted = f"both {first} and {second} say {' or '.join(offered)}", {*cells.values()}
    return words, lambda i: (answers[first](i), answers[second](i)) in wanted
