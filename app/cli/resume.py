from functools import partial

from app.cli import options
from app.cli.terminal import Output


def resume(
    episode: options.Episode,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    pace: options.Pace = None,
    as_json: options.Json = False,
) -> None:
    """Go on with an episode that stopped or met an error.

    No finished model call is repeated. Caps count what was spent before; caps and pace stay as
    they were unless given.
    """
    from app.cli.foreground import play_in_foreground
    from app.running import resume_episode

    take_up = partial(
        resume_episode, id_or_prefix=episode, max_tokens=max_tokens, max_cost=max_cost, pace=pace
    )
    play_in_foreground(take_up, Output(as_json))
