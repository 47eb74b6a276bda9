from typing import Annotated, Literal

import typer

from app.cli import options
from app.cli.terminal import Output


def cce(
    episode: options.Episode,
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
    as_json: options.Json = False,
) -> None:
    """Trace which actions won an episode, and list where its team went wrong."""
    import asyncio

    from app.analysis.scoring import Order, score
    from app.cli import cce_wording
    from app.cli.cce_progress import watched
    from app.cli.terminal import tell
    from app.store import Store

    output = Output(as_json)
    order = Order.of(method, judge or [], api_base, guideline, context, not no_chat_review)
    with Store.open() as store, watched() as progress:
        scores = asyncio.run(score(store, episode, order, progress.watch, progress.begin))
    values = [found.as_json() for found in scores]
    output.give(values if len(values) > 1 else values[0], cce_wording.report(scores))
    problems = [problem for found in scores if (problem := cce_wording.problem(found))]
    for problem in dict.fromkeys(problems):
        tell(f"Error: {problem}")
    raise typer.Exit(1 if problems else 0)
