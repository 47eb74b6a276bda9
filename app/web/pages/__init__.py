"""The pages that people open."""

from fastapi import APIRouter

from app.web.pages import episodes, findings, home, play, sweeps, tasks
from app.web.pages.studies import routes
from app.web.rating import routes as annotate
from app.web.rendering import render_error

__all__ = ["render_error", "router"]

router = APIRouter()
for _module in (home, tasks, episodes, findings, sweeps, routes, annotate, play):
    router.include_router(_module.router)
