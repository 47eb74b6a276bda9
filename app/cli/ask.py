"""`agentworld ask`."""

from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output
from app.cli.options import argument, option
from engine.errors import InputError


def ask(
    question: Annotated[str, argument("QUESTION", options.QUESTION_HELP)],
    episode: options.OptionalEpisode = None,
    sweep: Annotated[
        str | None, option("NAME", "Ask it of this whole sweep, instead of EPISODE.")
    ] = None,
    judge: options.Judges = None,
    api_base: options.ApiBase = None,
    context: options.JudgeContext = None,
    dry_run: options.DryRun = False,
    max_cost: Annotated[
        float | None,
        option(
            "DOLLARS",
            "Stop once these judges have spent this on this question about the episode or sweep, "
            "earlier runs included.",
        ),
    ] = None,
    concurrency: options.JudgeConcurrency = None,
    as_json: options.Json = False,
) -> None:
    """Put your own question to a judge, about wins and losses alike.

    If it stops, the same command continues and asks only for the missing answers.

    --json gives the `question`, its `version`, `text` and `unit`, all `answers`, how many of them
    are `unanswered`, and this run's `calls`, `cost` and `errors`. A sweep also has its `rates`.
    """
    from annotation.questions import find_question
    from app.analysis import CceRequest
    from app.cli.answers import ask_one_episode, ask_whole_sweep, show_asking_estimate
    from app.store import Store

    if (episode is None) == (sweep is None):
        raise InputError("Give a QUESTION, and then either an EPISODE or --sweep NAME.")
    if sweep is None and concurrency:
        raise InputError("--concurrency is for --sweep.")
    output = Output(as_json)
    request = CceRequest.asking(find_question(question), judge or [], api_base, context, max_cost)
    with Store.open() as store:
        request = request.identified(store)
        if dry_run:
            show_asking_estimate(store, request, episode, sweep, output)
        elif sweep is None:
            raise typer.Exit(ask_one_episode(store, request, episode or "", output))
        else:
            raise typer.Exit(ask_whole_sweep(store, request, sweep, concurrency, output))
