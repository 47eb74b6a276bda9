"""The labelling screen: under a rater's link, and for the owner's ties.

The guard lets all of /annotate through, so each route there takes `RaterQueueDep`.
"""

import gzip
import re
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from annotation.guideline import Guideline, shipped_guideline
from annotation.questions import UNSURE, YES_OR_NO, Question
from annotation.study import EXERCISES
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


def guideline_html(guideline: Guideline, question: Question | None = None) -> Markup:
    """Render a question's rules, or else a guideline's Markdown after its first line."""
    rules = question.rules if question else guideline.text.partition("\n")[2]
    return Markup(_markdown.render(rules))


def _answer_keys(answers: tuple[str, ...]) -> dict[str, str]:
    """By answer, the key that gives it: Y and N, a digit's own, or else its place in the list."""
    is_digits = all(re.fullmatch("[0-9]", answer) for answer in answers)
    keys = "yn" if answers == YES_OR_NO else answers if is_digits else "123456789"
    return dict(zip(answers, keys, strict=False)) | {UNSURE: "u"}


_LINK, _TIES = "/annotate/{token}", "/studies/{name}/ties"
_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]

router = APIRouter()
_rater_router = APIRouter(route_class=RaterRoute)


def _rater_queue(store: StoreDep, token: str) -> RaterQueue:
    try:
        return RaterQueue(store, studies.rater_by_token(store, token))
    except NotFound:
        raise InvalidLink from None


def _tie_queue(store: StoreDep, name: str, given_by: str = "person") -> TieQueue:
    return TieQueue(store, studies.find_study(store, name), given_by)


RaterQueueDep = Annotated[RaterQueue, Depends(_rater_queue)]
Position = Annotated[int, Path(ge=0, le=MAX_NUMBER)]


def _screen(queue: LabelQueue, **context: Any) -> Response:
    study = queue.study
    return render(
        "annotate/screen.html",
        identity=queue.identity,
        progress=queue.progress(),
        question=study.guideline.question,
        guideline=guideline_html(study.guideline, study.question),
        unit=study.unit,
        answer_keys=_answer_keys(study.answers),
        is_of_cce=not study.question,
        max_note=studies.MAX_NOTE,
        **context,
    )


@router.get(_TIES)
def show_ties(queue: Annotated[TieQueue, Depends(_tie_queue)]) -> Response:
    return _screen(queue, rater=None, study=queue.study.name)


@_rater_router.api_route(_LINK, methods=["GET", "HEAD"])
@_rater_router.get(f"{_LINK}/")
def show_labelling(queue: RaterQueueDep) -> Response:
    is_own = queue.study.guideline.text != shipped_guideline().text
    return _screen(queue, rater=queue.rater, exercises=len(EXERCISES), is_own=is_own)


@_rater_router.get(f"{_LINK}/practice")
def read_practice(_: RaterQueueDep) -> Response:
    return as_json(queues.practice_json())


@_rater_router.post(f"{_LINK}/practice")
def finish_practice(store: StoreDep, queue: RaterQueueDep) -> Response:
    studies.finish_practice(store, queue.rater)
    return as_json({"practised": True})


def _add_queue(base: str, find_queue: Callable[..., LabelQueue]) -> None:
    """Add the routes that work through a queue, under the path `base`."""
    queue_dep = Depends(find_queue)

    @_rater_router.post(f"{base}/next")
    def take_next(store: StoreDep, queue: Annotated[LabelQueue, queue_dep]) -> Response:
        return as_json(queues.item_json(store, queue, queue.take_next()))

    @_rater_router.get(f"{base}/items/{{position}}")
    def read_item(
        store: StoreDep, queue: Annotated[LabelQueue, queue_dep], position: Position
    ) -> Response:
        return as_json(queues.item_json(store, queue, queue.at(position)))

    @_rater_router.post(f"{base}/items/{{position}}/label")
    def save_label(
        store: StoreDep,
        queue: Annotated[LabelQueue, queue_dep],
        position: Position,
        label: LabelRequest,
    ) -> Response:
        return as_json(queues.item_json(store, queue, queue.save(position, label)))

    @_rater_router.get(f"{base}/items/{{position}}/episode")
    def read_blind_episode(
        request: Request,
        store: StoreDep,
        queue: Annotated[LabelQueue, queue_dep],
        position: Position,
    ) -> Response:
        body = queues.load_blind_episode(store, queue.at(position).episode).gzipped
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(gzip.decompress(body), media_type="application/json")
        return Response(body, media_type="application/json", headers={"content-encoding": "gzip"})


_add_queue(_LINK, _rater_queue)
_add_queue(_TIES, _tie_queue)


# Or a mangled link would get the owner's error page, with its links into the site.
@_rater_router.api_route("/annotate", methods=_METHODS)
@_rater_router.api_route("/annotate/{rest:path}", methods=_METHODS)
def refuse_link() -> Response:
    raise InvalidLink


router.include_router(_rater_router)
