"""The page of running work, and its count in the site bar."""

import asyncio
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app import work
from app.store import NotFound, Store
from app.web.dependencies import LauncherDep, StoreDep
from app.web.rendering import redirect, render
from app.work import Work
from engine.errors import InputError, RunError

# When stopped work last changed, as the page showed it. Work that is running sends none.
Seen = Annotated[datetime | None, Form()]

router = APIRouter()


@router.get("/work")
def show_work(store: StoreDep) -> Response:
    return _page(store)


@router.get("/parts/work/count")
def count_work(store: StoreDep) -> dict[str, int]:
    return {"running": work.count_running(store)}


@router.post("/work/{id_}/stop")
def stop_work_from_form(request: Request, store: StoreDep, id_: str, seen: Seen = None) -> Response:
    if found := _as_seen(store, id_, seen):
        work.stop_work(store, found)
    return _answer(request, store)


@router.post("/work/{id_}/resume")
async def resume_work_from_form(
    request: Request,
    store: StoreDep,
    launcher: LauncherDep,
    id_: str,
    seen: Annotated[datetime, Form()],
    max_cost: Annotated[float | None, Form(allow_inf_nan=False)] = None,
) -> Response:
    try:
        if found := await asyncio.to_thread(_as_seen, store, id_, seen):
            await launcher.go_on(found, max_cost)
    except (InputError, RunError) as error:
        # A second press finds the work running, which is what it asked for.
        if await asyncio.to_thread(_as_seen, store, id_, seen):
            return await asyncio.to_thread(_page, store, {id_: str(error)})
    return await asyncio.to_thread(_answer, request, store)


def _as_seen(store: Store, id_: str, seen: datetime | None) -> Work | None:
    """The work, unless it has changed since the page showed it. A press then does nothing."""
    try:
        found = work.find_work(store, id_)
    except NotFound:
        return None
    return found if seen == (None if found.is_running else found.updated_at) else None


def _answer(request: Request, store: Store) -> Response:
    return _page(store) if "hx-request" in request.headers else redirect(request, "/work")


def _page(store: Store, faults: dict[str, str] | None = None) -> Response:
    return render("work.html", 422 if faults else 200, work=work.list_work(store), faults=faults)
