"""The labelling screen: under a rater's link, and for the owner's ties.

The guard lets all of /annotate through, so each route there takes `TheRater`.
"""

import gzip
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from annotation.guideline import Guideline, shipped_guideline
from annotation.study.practice import EXERCISES
from app import studies
from app.store import NotFound
from app.web.dependencies import MAX_NUMBER, StoreDep
from app.web.rating import queues
from app.web.rating.errors import InvalidLink, RaterRoute
from app.web.rating.queues import LabelQueue, LabelRequest, RaterQueue, TieQueue
from app.web.rendering import render
from app.web.responses import as_json

# From the preset that has no rule at all, so that markup, links and images stay text.
_markdown = MarkdownIt("zero").enable(
    [
        *("heading", "lheading", "list", "blockquote", "fence", "table", "hr"),
        *("emphasis", "backticks", "escape", "newline"),
    ]
)


def guideline_html(guideline: Guideline) -> Markup:
    """All but its first line, which is the question."""
    return Markup(_markdown.render(guideline.text.partition("\n")[2]))


_LINK, _TIES = "/annotate/{token}", "/studies/{name}/ties"
_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]

router = APIRouter()
_discreet = APIRouter(route_class=RaterRoute)


def _rater_desk(store: StoreDep, token: str) -> RaterQueue:
    try:
        return RaterQueue(store, studies.rater_by_token(store, token))
    except NotFound:
        raise InvalidLink from None


def _tie_desk(store: StoreDep, name: str, given_by: str = "person") -> TieQueue:
    return TieQueue(store, studies.find_study(store, name), given_by)


TheRater = Annotated[RaterQueue, Depends(_rater_desk)]
Position = Annotated[int, Path(ge=0, le=MAX_NUMBER)]


def _screen(desk: LabelQueue, guideline: Guideline, **context: Any) -> Response:
    return render(
        "annotate/screen.html",
        identity=desk.identity,
        standing=desk.standing(),
        question=guideline.question,
        guideline=guideline_html(guideline),
        max_note=studies.MAX_NOTE,
        **context,
    )


@router.get(_TIES)
def show_ties(desk: Annotated[TieQueue, Depends(_tie_desk)]) -> Response:
    return _screen(desk, desk.study.guideline, rater=None, study=desk.study.name)


@_discreet.api_route(_LINK, methods=["GET", "HEAD"])
@_discreet.get(f"{_LINK}/")
def show_labelling(store: StoreDep, desk: TheRater) -> Response:
    guideline = studies.find_study(store, desk.rater.study).guideline
    is_own = guideline.text != shipped_guideline().text
    return _screen(desk, guideline, rater=desk.rater, exercises=len(EXERCISES), is_own=is_own)


@_discreet.get(f"{_LINK}/practice")
def read_practice(_: TheRater) -> Response:
    return as_json(queues.practice())


@_discreet.post(f"{_LINK}/practice")
def finish_practice(store: StoreDep, desk: TheRater) -> Response:
    studies.finish_practice(store, desk.rater)
    return as_json({"practised": True})


def _add_queue(base: str, find_desk: Callable[..., LabelQueue]) -> None:
    the_desk = Depends(find_desk)

    @_discreet.post(f"{base}/next")
    def take_next(store: StoreDep, desk: Annotated[LabelQueue, the_desk]) -> Response:
        return as_json(queues.question(store, desk, desk.take_next()))

    @_discreet.get(f"{base}/items/{{position}}")
    def read_item(
        store: StoreDep, desk: Annotated[LabelQueue, the_desk], position: Position
    ) -> Response:
        return as_json(queues.question(store, desk, desk.at(position)))

    @_discreet.post(f"{base}/items/{{position}}/label")
    def save_label(
        store: StoreDep,
        desk: Annotated[LabelQueue, the_desk],
        position: Position,
        given: LabelRequest,
    ) -> Response:
        return as_json(queues.question(store, desk, desk.save(position, given)))

    @_discreet.get(f"{base}/items/{{position}}/episode")
    def read_blind_episode(
        request: Request, store: StoreDep, desk: Annotated[LabelQueue, the_desk], position: Position
    ) -> Response:
        body = queues.episode_of(store, desk.at(position).episode).gzipped
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(gzip.decompress(body), media_type="application/json")
        return Response(body, media_type="application/json", headers={"content-encoding": "gzip"})


_add_queue(_LINK, _rater_desk)
_add_queue(_TIES, _tie_desk)


# Or a mangled link would get the owner's error page, with its links into the site.
@_discreet.api_route("/annotate", methods=_METHODS)
@_discreet.api_route("/annotate/{rest:path}", methods=_METHODS)
def refuse_link() -> Response:
    raise InvalidLink


router.include_router(_discreet)
