from functools import partial

from app.cli import options
from app.cli.console.terminal import Output, tell


def resume(
    episode: options.Episode,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    no_cap: options.NoCap = False,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Go on with an episode that stopped or met an error.

    No finished model call is repeated. Caps count what was spent before; caps and pace stay as
    they were unless given. An episode of a sweep is also held to the sweep's cap.
    """
    from app.cli.foreground import estimate_only, play_in_foreground
    from app.episodes import estimate_resume
    from app.sweeps.resume import resume_alone

    if dry_run:
        estimate_only(lambda store: estimate_resume(store, episode), Output(as_json))
        return
    take_up = partial(
        resume_alone,
        id_or_prefix=episode,
        note=tell,
        max_tokens=max_tokens,
        max_cost=max_cost,
        no_cap=no_cap,
        pace=pace,
    )
    play_in_foreground(take_up, Output(as_json))
