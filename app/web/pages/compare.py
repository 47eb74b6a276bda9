"""Two episodes side by side, and the lists from which a reader picks them."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Response

from app.replay.comparison import first_difference, mismatches
from app.replay.lineage import lineage_of
from app.replay.page_data import METHOD_TEXTS
from app.store import EpisodeInfo
from app.sweeps.reports import RowKey, episode_pairs, find_sweeps
from app.tidying import ItemFilter
from app.web.dependencies import StoreDep
from app.web.pages.cce_column import CceChoice, CceColumn
from app.web.pages.paging import Paging, url_with
from app.web.rendering import render
from engine import events as ev
from engine.errors import InputError

# The picker lists this many of a task's episodes, chosen from its newest.
CHOICES_LISTED, CHOICES_READ = 30, 1000
PAGE_SIZE = 50

router = APIRouter()


class PairedRows(CceChoice):
    """A row of a sweep's report, and its baseline."""

    team: str
    condition: str
    baseline_team: str
    baseline_condition: str
    page: int = 1


@router.get("/compare")
def show_comparison(store: StoreDep, a: str = "", b: str = "") -> Response:
    if missing := [f"`{name}`" for name, id_ in (("a", a), ("b", b)) if not id_.strip()]:
        raise InputError(
            f"The address has no episode for {' or '.join(missing)}. It takes two, as in "
            "/compare?a=ID&b=ID. Or open a replay and press Compare."
        )
    one, other = episodes = store.episode(a), store.episode(b)
    if one.id == other.id:
        raise InputError(
            f"`a` and `b` are both episode {one.id}. Open its replay and press Compare to pick "
            "another."
        )
    if one.task != other.task:
        raise InputError(
            f"Only episodes of one task can be compared. Episode {one.id} is of `{one.task}`, "
            f"and {other.id} is of `{other.task}`."
        )
    ours, theirs = (store.log(info.id, info.last_seq) for info in episodes)
    assert isinstance(ours[0], ev.Start)
    assert isinstance(theirs[0], ev.Start)
    return render(
        "compare/page.html",
        episodes=episodes,
        lineages=[lineage_of(store, info) for info in episodes],
        mismatches=mismatches(ours[0], theirs[0]),
        difference=msgspec.to_builtins(first_difference(ours, theirs)),
        cce_methods=METHOD_TEXTS,
    )


@router.get("/parts/episodes/{id_}/compare")
def show_choices(store: StoreDep, id_: str) -> Response:
    """Render the task's other episodes: relatives first, then those with the same settings."""
    episode = store.episode(id_)

    def distance(other: EpisodeInfo) -> tuple[bool, int]:
        is_related = episode.id == other.parent or other.id == episode.parent
        settings = ("seed", "condition", "order")
        return not is_related, sum(getattr(other, n) != getattr(episode, n) for n in settings)

    listed = store.episodes(episode.task, limit=CHOICES_READ, among=ItemFilter())
    others = [it for it in listed if it.id != episode.id]
    return render(
        "compare/choices.html",
        episode=episode,
        choices=sorted(others, key=distance)[:CHOICES_LISTED],
        total=store.count_episodes(episode.task) - 1,
    )


@router.get("/sweeps/{name}/pairs")
def show_pairs(store: StoreDep, name: str, rows: Annotated[PairedRows, Query()]) -> Response:
    sweep = find_sweeps(store, name)
    row = RowKey(rows.team, rows.condition)
    baseline = RowKey(rows.baseline_team, rows.baseline_condition)
    pairs = episode_pairs(sweep, row, baseline)
    return render(
        "compare/pairs.html",
        name=sweep.name,
        row=row,
        baseline=baseline,
        pairs=pairs,
        cce=CceColumn.read(store, sweep, rows),
        paging=Paging(len(pairs), PAGE_SIZE, rows.page),
        url=lambda page: url_with("", rows, page=page),
    )
