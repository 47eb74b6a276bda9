"""What routes are handed, and the bounds on what they take."""

from typing import Annotated

from fastapi import Depends, Request

from app.store import Store
from app.web.feed import Feeds
from app.web.launcher import Launcher

# Every database takes this as an integer.
MAX_NUMBER = 2**31 - 1
# PostgreSQL refuses NUL in text.
PLAIN_TEXT = r"^[^\x00]*$"


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


async def _launcher(request: Request) -> Launcher:
    launcher: Launcher = request.app.state.launcher
    return launcher


async def _feeds(request: Request) -> Feeds:
    feeds: Feeds = request.app.state.feeds
    return feeds


async def _base(request: Request) -> str:
    """What the links that are handed out begin with."""
    return request.app.state.access.public_url or str(request.base_url).rstrip("/")


TheStore = Annotated[Store, Depends(_store)]
TheLauncher = Annotated[Launcher, Depends(_launcher)]
TheFeeds = Annotated[Feeds, Depends(_feeds)]
TheBase = Annotated[str, Depends(_base)]
