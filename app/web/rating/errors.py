"""Errors as a rater gets them. The usual ones can name a study, an episode or the database."""

import logging
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from app.store import Conflict, NotFound, StoreError
from app.studies import MAX_NOTE, AnsweredElsewhere
from app.web.rendering import render
from engine.errors import InputError

_log = logging.getLogger(__name__)


class InvalidLink(Exception):
    """A rater's link is wrong or was revoked. Both get the same response."""


_ERRORS: tuple[tuple[Any, int, str, str], ...] = (
    (InvalidLink, 404, "link", "This link does not work."),
    (NotFound, 404, "item", "That question is not in your queue."),
    (
        AnsweredElsewhere,
        409,
        "item",
        "You had answered that question in another tab or on another device, and that answer "
        "stands. Go back to see it or change it.",
    ),
    (Conflict, 409, "item", "That question no longer takes this answer."),
    (
        (InputError, RequestValidationError, HTTPException),
        400,
        "input",
        "The request was not understood. An answer is one of those offered, and a note has at "
        f"most {MAX_NOTE:,} characters.",
    ),
)


class RaterRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_safely(request: Request) -> Response:
            try:
                return await handle(request)
            except Exception as error:
                return _error_response(request, *_explain(error))

        return handle_safely


def _explain(error: Exception) -> tuple[int, str, str]:
    for kinds, status, code, detail in _ERRORS:
        if isinstance(error, kinds):
            return status, code, detail
    # Without the address, which holds the token.
    if isinstance(error, StoreError):
        # It says what to do, and a traceback at each of the page's retries would bury that.
        _log.error("A request from the labelling page failed: %s", error)
    else:
        _log.error("A request from the labelling page failed.", exc_info=error)
    return 503, "server", "The server cannot answer just now."


def _error_response(request: Request, status: int, code: str, detail: str) -> Response:
    if "text/html" in request.headers.get("accept", "") or _is_the_link(request):
        return render("annotate/closed.html", status, is_temporary=code == "server")
    return JSONResponse({"code": code, "detail": detail}, status)


def _is_the_link(request: Request) -> bool:
    path: str = request.scope["path"]
    return path.strip("/").count("/") <= 1
