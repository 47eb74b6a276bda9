"""The HTML pages, with one router for each family of pages.

- `home`, `start_form`: the list of episodes, and the form that starts one
- `episodes`: the live and replay pages
- `play`: the page on which a person plays a seat
- `tasks`, `findings`, `sweeps`, `studies`: the pages of those names
- `paging`: which page of a list is shown
"""

from fastapi import APIRouter

from app.web.pages import episodes, findings, home, play, sweeps, tasks
from app.web.pages.studies import routes as studies_routes
from app.web.rating import routes as rating_routes

router = APIRouter()
for _module in (home, tasks, episodes, findings, sweeps, studies_routes, rating_routes, play):
    router.include_router(_module.router)
