"""The pages that people open."""

from fastapi import APIRouter

from app.web.pages import home, live, tasks
from app.web.pages.rendering import render_error

__all__ = ["render_error", "router"]

router = APIRouter()
for _module in (home, tasks, live):
    router.include_router(_module.router)
