"""Has the mock model play recorded episodes again, through the runner and into a database."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from app.episodes import EpisodeSpec, start_episode
from app.store import EpisodeInfo, Store
from benchmarks.mock_model import model_for
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tasks.runs import TaskRun

AT_ONCE = 20


@contextmanager
def new_store() -> Iterator[tuple[Store, Path]]:
    """An empty SQLite database, and its file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "bench.db")
        with Store.open(f"sqlite:///{path}") as store:
            yield store, path


def specs_for(recorded: dict[str, TaskRun], api_base: str | None = None) -> list[EpisodeSpec]:
    return [
        EpisodeSpec.of(shipped_task(id_), parse_team(model_for(id_), api_base)) for id_ in recorded
    ]


async def play_stored(store: Store, specs: list[EpisodeSpec]) -> list[EpisodeInfo]:
    places = asyncio.Semaphore(AT_ONCE)

    async def play(spec: EpisodeSpec) -> EpisodeInfo:
        async with places:
            return await (await start_episode(store, spec)).run()

    return await asyncio.gather(*map(play, specs))


def count_turns(played: list[EpisodeInfo], recorded: dict[str, TaskRun]) -> int:
    """An episode that broke off, or went another way, would make any figure meaningless."""
    for episode in played:
        run = recorded[episode.task]
        if (episode.state_hash, episode.actions) != (run.end.state_hash, len(run.actions)):
            raise RuntimeError(f"{episode.task} did not go as recorded. {episode.reason}")
    return sum(episode.actions for episode in played)
