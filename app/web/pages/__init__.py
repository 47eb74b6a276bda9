"""The HTML pages, with one router for each family of pages."""

from fastapi import APIRouter

from app.web.pages import (
    answers,
    compare,
    episodes,
    findings,
    home,
    play,
    sweep_form,
    sweep_judge,
    sweeps,
    tasks,
    tidy,
    work,
)
from app.web.pages.studies import routes as studies_routes
from app.web.rating import routes as rating_routes

router = APIRouter()
for _module in (
    home,
    tasks,
    episodes,
    compare,
    findings,
    sweeps,
    sweep_form,
    sweep_judge,
    answers,
    tidy,
    work,
    studies_routes,
    rating_routes,
    play,
):
    router.include_router(_module.router)
