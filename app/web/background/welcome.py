"""On first start, a scripted team is already playing, and two episodes wait to be replayed."""

import asyncio
import logging
from pathlib import Path

from app.exchange.importing import import_files
from app.store import Store, StoreError
from app.web.background.launcher import Launcher, StartRequest
from engine.events import TurnEvent
from engine.runtime import Setup, play_in_memory

TASK, TEAM = "forge-team", "scripted"
SECONDS = 150
# Played by language models through remote seats, one model a seat.
EXAMPLES = Path(__file__).parents[2] / "examples"

log = logging.getLogger(__name__)


async def start_welcome(store: Store, launcher: Launcher) -> None:
    """If the database is new, import the examples and start a scripted episode."""
    try:
        if await asyncio.to_thread(store.is_new):
            await asyncio.to_thread(import_files, store, sorted(EXAMPLES.glob("*.jsonl")))
            pace = await asyncio.to_thread(_pace, launcher)
            launcher.welcome = await launcher.start(StartRequest(task=TASK, team=TEAM, pace=pace))
    except StoreError as error:
        log.error("The first episode could not be started. %s", error)


def _pace(launcher: Launcher) -> float:
    """Return the seconds per turn that make the episode last `SECONDS`, from a trial run."""
    log = play_in_memory(Setup(launcher.task(TASK).scenario), launcher.team(TEAM))
    return round(SECONDS / sum(isinstance(event, TurnEvent) for event in log), 2)
