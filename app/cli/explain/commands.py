"""`agentworld explain`."""

from typing import Annotated

from app.cli import options
from app.cli.console.terminal import Output
from app.cli.options import option


def explain(
    episode: options.OptionalEpisode = None,
    sweep: Annotated[str | None, option("NAME", "Explain every loss of this sweep.")] = None,
    as_json: options.Json = False,
) -> None:
    """Say why an episode was lost: the step, the seat and what was missing.

    It calls no model, and its answer is stored. With --sweep, --json gives `sweep`, the report's
    `losses`, and `episodes`: each loss's `episode`, `task`, `team`, `condition`, `seed`, `repeat`,
    `verdict`, `round`, `seat`, `action`, `summary` and `evidence`.
    """
    from app.analysis import explain_episode, fork_point
    from app.cli.explain import render
    from app.cli.sweep.explaining import explain_sweep
    from app.store import Store

    options.require_episode_or_sweep(episode, sweep)
    output = Output(as_json)
    with Store.open() as store:
        if sweep is None:
            info = store.episode(episode or "")
            found = explain_episode(store, info.id)
            text = render.episode_text(info, found, fork_point(store, info.id, found))
            output.show(render.episode_json(info, found), text)
            return
        report, losses = explain_sweep(store, sweep)
    output.show(render.sweep_json(report, losses), render.sweep_text(report, losses))
