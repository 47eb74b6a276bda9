"""The JSON API."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.web.api import episodes, tasks


class Problem(BaseModel):
    detail: str


router = APIRouter(
    prefix="/api", responses={"4XX": {"model": Problem, "description": "What was wrong."}}
)
router.include_router(tasks.router)
router.include_router(episodes.router)
