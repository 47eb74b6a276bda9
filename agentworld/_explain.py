"""Says why an episode, or each loss of a sweep, was lost."""

from typing import Any

from agentworld._episodes import Episode, id_of
from app.analysis import explain_episode
from app.cli.explain.render import episode_json, sweep_json
from app.cli.sweep.explaining import explain_sweep
from app.store import Store
from engine.errors import InputError


def explain(episode: Episode | str | None = None, *, sweep: str | None = None) -> dict[str, Any]:
    """Say why an episode was lost, as `agentworld explain` does. It calls no model.

    It returns the command's JSON: for an episode `verdict`, `round`, `seat`, `action`, `unmet` and
    more, and for a sweep its `losses` by team and their `episodes`.
    """
    if (episode is None) == (sweep is None):
        raise InputError("Give either an episode or `sweep`.")
    with Store.open() as store:
        if episode is None:
            return sweep_json(*explain_sweep(store, sweep or ""))
        info = store.episode(id_of(episode))
        return episode_json(info, explain_episode(store, info.id))
