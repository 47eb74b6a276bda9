"""The page of the answers behind a question's rate in a sweep's report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from app.analysis import Asked, ItemAnswer, episode_answers
from app.store import EpisodeInfo, NotFound, Store
from app.studies import OpenTies, open_ties_on
from app.sweeps.reports import (
    EpisodeTally,
    asked_in,
    find_sweeps,
    load_results,
    tallies_of,
    without_reference,
)
from app.web.dependencies import StoreDep
from app.web.pages.action_summary import ActionSummaries
from app.web.pages.paging import Paging, url_with
from app.web.rendering import render

PAGE_SIZE = 25
# No answer has a capital letter.
UNANSWERED = "Unanswered"

router = APIRouter()


class AnswerFilters(BaseModel):
    # A question's version, or its name.
    question: str = ""
    judge: str = ""
    team: str = ""
    condition: str = ""
    status: Literal["", "succeeded", "failed"] = ""
    answer: str = ""
    page: int = 1
    # Whether to list the answers although a study has open ties among them.
    reveal: Literal["", "true"] = ""


@dataclass(frozen=True)
class AnswerList:
    """One page of one judge's answers to one question."""

    sweep: str
    filters: AnswerFilters
    asked: Asked
    # All that the sweep was asked.
    others: list[Asked]
    # By filter: the values that the sweep has.
    offered: dict[str, list[str]]
    # By answer, under the other filters.
    counts: Counter[str]
    rows: list[tuple[EpisodeInfo, ItemAnswer]]
    paging: Paging
    # The owner settles ties blind, so while there are any the page leaves the rows out.
    open_ties: list[OpenTies]

    @classmethod
    def read(cls, store: Store, name: str, filters: AnswerFilters) -> Self:
        sweep = find_sweeps(store, name)
        grid = without_reference(load_results(store, sweep, lambda _: True))
        others = asked_in(one for results in grid.values() for one in results)
        asked = _chosen(sweep.name, others, filters)
        results = (
            one
            for key, own in grid.items()
            if filters.team in ("", key.team) and filters.condition in ("", key.condition)
            for one in own
            if filters.status in ("", one.status)
        )
        tallies = list(tallies_of(results, asked))
        answers = (*asked.answers, UNANSWERED)
        counts = Counter({word: sum(_count(t, word) for t in tallies) for word in answers})
        paging = Paging(sum(_count(t, filters.answer) for t in tallies), PAGE_SIZE, filters.page)
        offered = {
            "team": [*dict.fromkeys(key.team for key in grid)],
            "condition": [*dict.fromkeys(key.condition for key in grid)],
        }
        rows = list(_page(store, asked, tallies, filters.answer, paging.rows))
        filters = filters.model_copy(update={"question": asked.version, "judge": asked.judge})
        episodes = {info.id for tally in tallies if (info := tally.result.cell.episode)}
        ties = [] if filters.reveal else open_ties_on(store, asked.version, episodes)
        return cls(sweep.name, filters, asked, others, offered, counts, rows, paging, ties)

    def url(self, page: int = 1, **changes: str) -> str:
        return url_with(f"/sweeps/{self.sweep}/answers", self.filters, page=page, **changes)


@router.get("/sweeps/{name}/answers")
def show_sweep_answers(
    store: StoreDep, name: str, filters: Annotated[AnswerFilters, Query()]
) -> Response:
    listing = AnswerList.read(store, name, filters)
    return render("sweeps/answers.html", listing=listing, summaries=ActionSummaries(store))


def _chosen(sweep: str, offered: list[Asked], filters: AnswerFilters) -> Asked:
    for one in offered:
        if filters.question in ("", one.version, one.question) and filters.judge in ("", one.judge):
            return one
    raise NotFound(
        f"The sweep `{sweep}` has no answers to such a question. Ask one with: agentworld ask "
        "QUESTION.md --sweep NAME --judge MODEL"
    )


def _count(tally: EpisodeTally, answer: str) -> int:
    if answer == UNANSWERED:
        return tally.items - tally.answered
    return tally.counts.get(answer, 0) if answer else tally.items


def _page(
    store: Store, asked: Asked, tallies: list[EpisodeTally], answer: str, rows: slice
) -> Iterator[tuple[EpisodeInfo, ItemAnswer]]:
    """Yield these rows of the list. Only the logs of their own episodes are read."""
    passed = 0
    for tally in tallies:
        first, passed = passed, passed + _count(tally, answer)
        info = tally.result.cell.episode
        if info and max(first, rows.start) < min(passed, rows.stop):
            items = episode_answers(store, info.id, asked)
            own = [one for one in items if answer in ("", one.answer or UNANSWERED)]
            yield from ((info, one) for one in own[max(rows.start - first, 0) : rows.stop - first])
