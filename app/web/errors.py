"""Turns errors into responses: JSON with a `detail` sentence for programs, a page for people."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.store import Conflict, NotFound, StoreError
from app.web.rendering import render
from engine.errors import InputError, RunError

MAX_BODY = 64 * 1024
_MAX_DETAIL = 1000


class Busy(InputError):
    """The server is at a limit. The same request can succeed later."""


_STATUS: dict[type[Exception], int] = {
    NotFound: 404,
    Conflict: 409,
    Busy: 429,
    InputError: 400,
    StoreError: 503,
    RunError: 409,
}


def json_error(status: int, message: str) -> Response:
    return JSONResponse({"detail": _printable(message)}, status)


def error_response(request: HTTPConnection, status: int, message: str) -> Response:
    """Return an error as JSON for the API and sockets, and as a page elsewhere."""
    if request.scope["type"] != "http" or f"{request.scope['path']}/".startswith("/api/"):
        return json_error(status, message)
    # The page reads no data, since visitors without access get it too.
    name = HTTPStatus(status).phrase
    return render("error.html", status, code=status, name=name, why=_printable(message))


def handle_errors(app: FastAPI) -> None:
    for kind in (*_STATUS, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _handle)


def explain_body_limit(app: ASGIApp) -> ASGIApp:
    """Rewrite Starlette's 413, which is plain text and passes no error handler, as our error."""

    async def explaining(scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def send_or_replace(message: Message) -> None:
            nonlocal replaced
            if message["type"] == "http.response.start" and message["status"] == 413:
                replaced = True
                why = (
                    f"The request is too large; the limit is {MAX_BODY // 1024} KB, but for a "
                    "file, whose form names its own."
                )
                await error_response(HTTPConnection(scope), 413, why)(scope, receive, send)
            elif not replaced:
                await send(message)

        await app(scope, receive, send_or_replace)

    return explaining


def _handle(request: Request, error: Exception) -> Response:
    response = error_response(request, *_explain(error))
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404, detail="Not Found"):
            return 404, "There is nothing at this address."
        case HTTPException():
            return error.status_code, str(error.detail)
        case RequestValidationError():
            return 422, " ".join(
                _validation_message(p["type"], p["loc"], p["msg"]) for p in error.errors()
            )
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return status, str(error)
    return 500, "The server met an error of its own. Its terminal has the details."


def _validation_message(kind: str, where: tuple[str | int, ...], message: str) -> str:
    if kind == "json_invalid" or where == ("body",):
        return "The body must be a JSON object, sent as `Content-Type: application/json`."
    return f"`{'.'.join(map(str, where[1:]))}`: {message}."


def _printable(message: str) -> str:
    """Make a message safe to send. It may quote a long input, or half of a surrogate pair."""
    text = message.encode(errors="replace").decode()
    return text if len(text) <= _MAX_DETAIL else text[:_MAX_DETAIL] + "…"
