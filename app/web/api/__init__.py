"""The JSON API, with one router a module.

A route's function name is its public operation id, and its docstring goes into the reference.
"""

from fastapi import APIRouter
from pydantic import BaseModel

from app.web.api import (
    analysis,
    episodes,
    files,
    forks,
    items,
    replay,
    seats,
    studies,
    sweeps,
    tasks,
    work,
)


class Problem(BaseModel):
    """An error, as a sentence that can be shown to a user."""

    detail: str


router = APIRouter(
    prefix="/api", responses={"4XX": {"model": Problem, "description": "What was wrong."}}
)
for _module in (
    tasks,
    episodes,
    forks,
    seats,
    replay,
    analysis,
    files,
    sweeps,
    studies,
    items,
    work,
):
    router.include_router(_module.router)
