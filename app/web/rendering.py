"""Renders the pages' templates."""

import math
import re
from datetime import UTC, datetime
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.formatting import dollars, percent
from app.replay.assets import static_imports
from app.spending import FORM_CAP
from app.templating import new_environment
from engine.text import counted

_SPANS = (("day", 86400), ("hour", 3600), ("minute", 60))


def ago(moment: datetime) -> str:
    """Describe a past moment, as in "3 hours ago"."""
    seconds = int((datetime.now(UTC) - moment).total_seconds())
    spans = (f"{counted(seconds // size, unit)} ago" for unit, size in _SPANS if seconds >= size)
    return next(spans, "just now")


def time_left(moment: datetime) -> str:
    """Describe how long it is until a moment, as in "4 min 59 s"."""
    seconds = max(0, math.ceil((moment - datetime.now(UTC)).total_seconds()))
    return f"{seconds // 60} min {seconds % 60} s" if seconds >= 60 else f"{seconds} s"


def without_cap_advice(reason: str) -> str:
    """Take out how to raise a cost cap, for a page that has a field for it."""
    return re.sub(r" To go on, raise it(\.|: agentworld \S+ \S+ --max-cost DOLLARS)", "", reason)


_templates = new_environment()
_templates.filters.update(money=dollars, percent=percent, plural=counted, ago=ago)
_templates.filters.update(time_left=time_left, without_cap_advice=without_cap_advice)
_templates.globals.update(static_imports=static_imports, form_cap=f"{FORM_CAP:g}")


def render(template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(context), status)


def redirect(request: Request, url: str) -> Response:
    """Redirect the browser. htmx gets a header, or it would put the new page inside the old."""
    if "hx-request" in request.headers:
        return Response(headers={"hx-redirect": url})
    return RedirectResponse(url, 303)
