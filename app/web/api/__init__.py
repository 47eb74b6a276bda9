"""The JSON API."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.web.api import analysis, episodes, files, forks, replay, seats, studies, sweeps, tasks


class Problem(BaseModel):
    detail: str


router = APIRouter(
    prefix="/api", responses={"4XX": {"model": Problem, "description": "What was wrong."}}
)
for _module in (tasks, episodes, forks, seats, replay, analysis, files, sweeps, studies):
    router.include_router(_module.router)
