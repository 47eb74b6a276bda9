"""The list of running work, and the routes that stop one piece of it or go on with one."""

import asyncio

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from app import work
from app.web.background import NoCap
from app.web.dependencies import LauncherDep, StoreDep
from app.work import WorkList

router = APIRouter(prefix="/work", tags=["work"])


class WorkResumeRequest(BaseModel):
    """The cap to go on under. If neither key is given, the work keeps the cap that it had."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    max_cost: float | None = Field(None, gt=0, description="Dollars, with all that it has spent.")
    no_cap: NoCap = False


class WorkId(BaseModel):
    """The `id` of an episode, or of a run of a sweep or judge."""

    id: str


@router.get("")
def list_work(store: StoreDep) -> WorkList:
    """List the episodes, sweeps and judges that are running or waiting, or that stopped short.

    It covers every server and command on the database.
    """
    return work.list_work(store)


@router.post("/{id}/stop", status_code=202)
def stop_work(store: StoreDep, id: str) -> WorkId:
    """Stop this work and no other, once its calls in flight are stored. Nothing is lost.

    Work that has broken off is marked as meant to stay stopped, and leaves the list within an hour.
    """
    work.stop_work(store, work.find_work(store, id))
    return WorkId(id=id)


@router.post("/{id}/resume", status_code=202)
async def resume_work(
    store: StoreDep, launcher: LauncherDep, id: str, request: WorkResumeRequest | None = None
) -> WorkId:
    """Go on with stopped work in this server, and return the id of the new run.

    The status is 409 if the cap is already reached, or if the server does not offer its judge.
    """
    request = request or WorkResumeRequest()
    found = await asyncio.to_thread(work.find_work, store, id)
    cap = request.max_cost or (None if request.no_cap else found.max_cost)
    return WorkId(id=await launcher.go_on(found, cap))
