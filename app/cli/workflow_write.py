import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, tell
from app.formatting import dollars
from engine.errors import InputError, RunError

if TYPE_CHECKING:
    from engine.events import Event
    from engine.runtime.setup import Setup
    from engine.workflow.lead import LeadSpec


def write(
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="A task's id, or the path of its file.")
    ] = None,
    lead: Annotated[
        str | None,
        typer.Option(metavar="T", help="scripted (the default), a model or a team file."),
    ] = None,
    episode: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="EPISODE", help="Take it from an episode. No model is called."
        ),
    ] = None,
    call: Annotated[
        int | None, typer.Option(metavar="N", help="Which of that episode's workflows.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it to this file.")
    ] = None,
    max_rounds: options.MaxRounds = None,
    turns: options.Turns = "sequential",
    api_base: options.ApiBase = None,
    max_cost: options.Cost = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a lead write one workflow for a task. You can edit it, and run it with any team."""
    from app.cli import wording
    from app.files import check_suffix, save_file
    from engine.events import WorkflowStart
    from engine.fold import Tally

    output, file = Output(as_json), None if str(file) == "-" else file
    if (task is None) == (episode is None) or (lead if episode else call is not None):
        raise InputError("Give either TASK and --lead, or --from EPISODE and --call.")
    if file and (file.is_dir() or not file.absolute().parent.is_dir()):
        raise InputError(f"Cannot write {file}: name a file in a folder that exists.")
    if file:
        check_suffix(file, (".yaml", ".yml", ".json"))
    if task is None:
        if dry_run or turns != "sequential" or {max_rounds, api_base, max_cost} != {None}:
            raise InputError("--from calls no model. It goes only with --call and --output.")
        log = _stored(str(episode), call)
    else:
        setup, leader = _commission(task, lead or "scripted", max_rounds, turns, api_base)
        if dry_run:
            _give_estimate(setup, leader, output)
            return
        log = _written(setup, leader, max_cost)
    written, spent = log[-1], Tally()
    assert isinstance(written, WorkflowStart)
    for event in log:
        spent.add(event)
    text = written.text.rstrip("\n")
    if file and file.suffix.lower() == ".json":
        text = json.dumps(written.workflow, indent=2, ensure_ascii=False)
    if spent.calls:
        cost = dollars(spent.cost)
        tell(
            f"The lead took {spent.calls} attempt(s). Tokens {wording.tokens(spent)}; cost {cost}."
        )
    if file:
        try:
            save_file(file, [f"{text}\n".encode()])
        except (InputError, RunError):
            # It is paid for.
            tell(text)
            raise
    to_run = ["agentworld", "workflow", "run", task or "TASK", "--workflow", str(file)]
    output.give(
        {"workflow": written.workflow, "file": file and str(file)}
        | {name: getattr(spent, name) for name in ("input_tokens", "output_tokens", "cost")},
        one_line(f"Wrote {file}. To run it: {shlex.join(to_run)}") if file else text,
    )


def _stored(episode: str, call: int | None) -> "list[Event]":
    from app.store import Store
    from engine.teams.workflow_authoring import workflow_in

    with Store.open() as store:
        return [workflow_in(store.log(episode), call)]


def _commission(
    task: str, lead: str, rounds: int | None, order: options.Turns, api_base: str | None
) -> "tuple[Setup, LeadSpec]":
    from app.cli.foreground import refuse_unused
    from engine.runtime.setup import Setup
    from engine.teams.parsing import led_by_team, parse_team
    from tasks.loading import find_task, load_verifier

    found, team = find_task(task), parse_team(lead, api_base)
    refuse_unused(team, api_base)
    verifier = load_verifier(found.verifier, found.scenario)
    setup = Setup(found.scenario, order=order, rounds=rounds, verifier=verifier)
    return setup, led_by_team(team, team, "static").leader()


def _give_estimate(setup: "Setup", lead: "LeadSpec", output: Output) -> None:
    from app.cli.estimates import give_estimate
    from app.episodes.estimate import EpisodeOutline, lead_calls
    from app.spending import estimate_cost

    give_estimate(estimate_cost(lead_calls(lead, EpisodeOutline.of(setup).guide)), output)


def _written(setup: "Setup", lead: "LeadSpec", max_cost: float | None) -> "list[Event]":
    import asyncio

    from app.spending import Cap, Meter, check_cap
    from app.store import Store
    from engine.teams.workflow_authoring import write_workflow

    async def write(store: Store) -> "list[Event]":
        async with Meter(store, Cap(max_cost)):
            return await write_workflow(setup, lead)

    check_cap(max_cost)
    with Store.open() as store:
        return asyncio.run(write(store))
