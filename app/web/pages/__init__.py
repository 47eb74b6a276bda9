"""The pages that people open."""

from fastapi import APIRouter

from app.web.pages import annotate, findings, home, live, play, replay, studies, sweeps, tasks
from app.web.rendering import render_error

__all__ = ["render_error", "router"]

router = APIRouter()
for _module in (home, tasks, live, replay, findings, sweeps, studies, annotate, play):
    router.include_router(_module.router)
