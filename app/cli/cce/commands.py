from typing import Annotated, Literal

import typer

from app.cli import options
from app.cli.console.terminal import Output
from engine.errors import InputError


def cce(
    episode: Annotated[
        str | None,
        typer.Argument(metavar="[EPISODE]", help="An episode's id, or enough of its beginning."),
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(metavar="NAME", help="In place of EPISODE: a whole sweep.")
    ] = None,
    method: Annotated[
        Literal["judge", "ledger", "counterfactual"] | None,
        typer.Option(
            help="The default is ledger, or judge with --judge. `judge` alone shows what is stored."
        ),
    ] = None,
    judge: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODEL", help="A litellm model name, or a team file. Can be repeated."
        ),
    ] = None,
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The endpoint of every judge.")
    ] = None,
    guideline: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="What the judge is asked. The default is v1."),
    ] = None,
    context: Annotated[
        int | None,
        typer.Option(
            metavar="TOKENS",
            min=1000,
            max=100_000_000,
            help="The judge's context. Longer requests are split. The default is 32000.",
        ),
    ] = None,
    no_chat_review: Annotated[
        bool, typer.Option("--no-chat-review", help="Do not have the judge check the chat.")
    ] = False,
    dry_run: options.DryRun = False,
    max_cost: Annotated[
        float | None,
        typer.Option(
            metavar="DOLLARS",
            help="Stop once these judges have spent this on it, earlier runs included.",
        ),
    ] = None,
    concurrency: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=1000, help="With --sweep: calls at once. The default is 8."
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Trace which actions won an episode or a sweep. Also list where its team went wrong."""
    import asyncio

    from app.analysis.judge_estimate import estimate_judging, jobs_left
    from app.analysis.request import CceRequest
    from app.analysis.scoring import episode_scope, score_episode
    from app.cli.cce import render
    from app.cli.cce.progress import watched
    from app.cli.cce.render import give_judges_estimate
    from app.cli.console.terminal import tell
    from app.store import Store

    if (episode is None) == (sweep is None):
        raise InputError("Give either an EPISODE or --sweep NAME.")
    if sweep is None and concurrency:
        raise InputError("--concurrency is for --sweep.")
    if sweep is None and dry_run and not judge:
        raise InputError("--dry-run is for a judge or a sweep. Give --judge MODEL too.")
    output = Output(as_json)
    review = not no_chat_review
    order = CceRequest.of(method, judge or [], api_base, guideline, context, review, max_cost)
    if sweep is not None:
        from app.cli.cce.sweep import score_sweep

        raise typer.Exit(score_sweep(sweep, order, dry_run, concurrency, output))
    if dry_run:
        with Store.open() as store:
            id_, order = store.episode(episode or "").id, order.identified(store)
            jobs = jobs_left(store, id_, order)
            estimate = estimate_judging(store, episode_scope(id_), order, jobs)
        give_judges_estimate(output, estimate, order, episode=id_)
        return
    with Store.open() as store, watched() as progress:
        scores = asyncio.run(
            score_episode(store, episode or "", order, progress.watch, progress.begin)
        )
    values = [found.as_json() for found in scores]
    output.give(values if len(values) > 1 else values[0], render.report(scores))
    problems = [problem for found in scores if (problem := render.problem(found))]
    for problem in dict.fromkeys(problems):
        tell(f"Error: {problem}")
    raise typer.Exit(1 if problems else 0)
