"""Resumes one episode on its own, without letting a changed episode count in its sweep."""

import asyncio
from collections.abc import Callable
from typing import Any

from app.episodes import Runner, resume_episode
from app.store import Conflict, Store, sweeps
from app.sweeps.plan import identity
from engine.teams import TeamSpec


async def resume_alone(
    store: Store, id_or_prefix: str, note: Callable[[str], None] | None = None, **options: Any
) -> Runner:
    """Resume an episode, with the options of `resume_episode`.

    If it can no longer be pooled with its sweep's episodes, it is set aside and `note` is told why.
    Raises Conflict if its requests would go to another endpoint, which is seldom intended.
    """
    sweep, changed = await asyncio.to_thread(_changes, store, id_or_prefix)
    runner = await resume_episode(store, id_or_prefix, **options)
    if changed:
        await asyncio.to_thread(_set_aside, store, sweep, runner.id)
        if note:
            note(
                f"Episode {runner.id} no longer counts in the sweep `{sweep}`, since this has "
                f"changed since it began: {'; '.join(changed)}."
            )
    return runner


def _changes(store: Store, id_or_prefix: str) -> tuple[str, list[str]]:
    episode = store.episode(id_or_prefix)
    with store.database.reading() as connection:
        found = None if episode.is_decided else sweeps.cell_of(connection, episode.id)
    if found is None:
        return "", []
    sweep, team = found
    spec = TeamSpec.model_validate_json(team.spec or "")
    changed = identity.differences_here(team.key, spec, episode.condition)
    if endpoint := next(filter(identity.is_about_endpoint, changed), None):
        raise Conflict(
            f"Episode {episode.id} belongs to the sweep `{sweep}`, and {endpoint} is not the "
            "one that it began with. Set the variable as it was then."
        )
    return sweep, changed


def _set_aside(store: Store, sweep: str, episode: str) -> None:
    with store.database.writing() as connection:
        sweeps.set_aside(connection, sweep, episode)
