"""`agentworld cce`."""

from typing import Annotated

import typer

from annotation.methods import MethodName
from app.cli import options
from app.cli.console.terminal import Output, tell
from app.cli.options import option
from engine.errors import InputError


def cce(
    episode: options.OptionalEpisode = None,
    sweep: Annotated[
        str | None, option("NAME", "Analyse this whole sweep, instead of EPISODE.")
    ] = None,
    method: Annotated[
        MethodName | None,
        typer.Option(
            help="The CCE method. The default is ledger, or judge with --judge. Without --judge, "
            "the method judge shows the stored verdicts and calls no model."
        ),
    ] = None,
    judge: options.Judges = None,
    api_base: Annotated[str | None, option("URL", "The endpoint of every judge.")] = None,
    guideline: Annotated[
        str | None, option("NAME|FILE", "The guideline that the judge follows. The default is v1.")
    ] = None,
    context: options.JudgeContext = None,
    no_chat_review: Annotated[
        bool, typer.Option("--no-chat-review", help="Skip the judge's review of the chat.")
    ] = False,
    dry_run: options.DryRun = False,
    max_cost: Annotated[
        float | None,
        option(
            "DOLLARS",
            "Stop once these judges have spent this on the episode or sweep, earlier runs "
            "included.",
        ),
    ] = None,
    concurrency: options.JudgeConcurrency = None,
    as_json: options.Json = False,
) -> None:
    """Measure CCE, the share of actions that led to a win.

    It also lists where the team went wrong.

    For an episode, --json gives one object, or a list if there are several judges. For a sweep, it
    gives the report and `judging`: this run's `calls`, `cost` and `errors`, and what is left
    (`to_trace`, `to_review`).
    """
    import asyncio

    from app.analysis import CceRequest, episode_scope, estimate_judging, jobs_left, score_episode
    from app.cli.cce import render
    from app.cli.cce.progress import analysis_progress
    from app.store import Store

    options.require_episode_or_sweep(episode, sweep)
    if sweep is None and concurrency:
        raise InputError("--concurrency is for --sweep.")
    if sweep is None and dry_run and not judge:
        raise InputError("--dry-run is for a judge or a sweep. Give --judge MODEL too.")
    output = Output(as_json)
    review = not no_chat_review
    request = CceRequest.of(method, judge or [], api_base, guideline, context, review, max_cost)
    if sweep is not None:
        from app.cli.cce.sweep import score_sweep

        raise typer.Exit(score_sweep(sweep, request, dry_run, concurrency, output))
    if dry_run:
        with Store.open() as store:
            id_, request = store.episode(episode or "").id, request.identified(store)
            jobs = jobs_left(store, id_, request)
            estimate = estimate_judging(store, episode_scope(id_), request, jobs)
        render.show_judges_estimate(output, estimate, request, episode=id_)
        return
    with Store.open() as store, analysis_progress() as progress:
        scores = asyncio.run(
            score_episode(store, episode or "", request, progress.monitor, progress.begin)
        )
    values = [found.as_json() for found in scores]
    output.show(values if len(values) > 1 else values[0], render.report(scores))
    problems = [problem for found in scores if (problem := render.problem(found))]
    for problem in dict.fromkeys(problems):
        tell(f"Error: {problem}")
    raise typer.Exit(1 if problems else 0)
