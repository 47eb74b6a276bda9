"""On first start, a scripted team is already playing."""

import asyncio

from app.store import Store
from app.web.launcher import Launcher, StartRequest
from engine.episode import Setup
from engine.events import TurnEvent
from engine.memory_host import play_in_memory

TASK, TEAM = "forge-team", "scripted"
SECONDS = 150


async def start_welcome(store: Store, launcher: Launcher) -> None:
    if not await asyncio.to_thread(store.count_episodes):
        pace = await asyncio.to_thread(_pace, launcher)
        launcher.welcome = await launcher.start(StartRequest(task=TASK, team=TEAM, pace=pace))


def _pace(launcher: Launcher) -> float:
    """Play is deterministic, so a rehearsal tells how many turns share the time."""
    log = play_in_memory(Setup(launcher.task(TASK).scenario), launcher.team(TEAM))
    return round(SECONDS / sum(isinstance(event, TurnEvent) for event in log), 2)
