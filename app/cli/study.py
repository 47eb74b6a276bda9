"""`agentworld study`, and its commands that set a study up."""

from typing import Annotated

import typer

from app.cli import options, study_files, study_options, study_results
from app.cli.console.terminal import Output, one_line, table, tell

cli = typer.Typer(no_args_is_help=True, help="Have raters label actions, to validate a judge.")


def _several(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=f"{text} Can be repeated.")


@cli.command()
def create(
    name: study_options.Name,
    episodes: Annotated[
        list[str] | None, _several("--episode", "ID", "Sample from this episode.")
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this sweep's episodes.")
    ] = None,
    tasks: Annotated[list[str] | None, _several("--task", "ID", "Only this task's.")] = None,
    teams: Annotated[list[str] | None, _several("--team", "LABEL", "Only this team's.")] = None,
    conditions: Annotated[
        list[str] | None, _several("--condition", "C", "Only under this condition.")
    ] = None,
    statuses: Annotated[
        list[str] | None, _several("--status", "S", "succeeded (the default), failed, unverified.")
    ] = None,
    size: Annotated[int, typer.Option(metavar="N", help="How many actions to sample.")] = 100,
    raters_per_action: Annotated[
        int, typer.Option(metavar="N", help="How many raters label each action.")
    ] = 3,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same episodes and seed give the same sample.")
    ] = 0,
    checks: Annotated[
        int, typer.Option(metavar="N", help="Check items, which every rater gets as well.")
    ] = 0,
    hold_out: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of episodes to hold out, as in 0.3.")
    ] = 0.0,
    guideline: study_options.Guideline = None,
    as_json: options.Json = False,
) -> None:
    """Draw a sample of actions from finished episodes."""
    import msgspec

    from annotation.guideline import find_guideline
    from app.cli.study_wording import summary_text
    from app.store import Store
    from app.studies import StudyDesign, create_study, study_summary

    design = StudyDesign(
        name,
        episodes=tuple(episodes or ()),
        sweep=sweep,
        tasks=tuple(tasks or ()),
        teams=tuple(teams or ()),
        conditions=tuple(conditions or ()),
        statuses=tuple(statuses or ()),
        size=size,
        raters_per_action=raters_per_action,
        seed=seed,
        checks=checks,
        hold_out=hold_out,
    )
    with Store.open() as store:
        study = create_study(store, design, find_guideline(guideline) if guideline else None)
        summary = study_summary(store, study)
    onward = f"Next: agentworld study invite {name} RATER..."
    Output(as_json).give(msgspec.to_builtins(summary), f"{summary_text(summary)}\n{onward}")


@cli.command()
def invite(
    name: study_options.Name,
    raters: Annotated[list[str], typer.Argument(metavar="RATER...", help="A name for each.")],
    given_by: Annotated[
        str, typer.Option(metavar="KIND", help="Whether each is a person or a model.")
    ] = "person",
    replace: Annotated[
        bool, typer.Option("--replace", help="End these raters' links and give them new ones.")
    ] = False,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="What the links begin with.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print a private link for each rater. It is shown only this once."""
    from app.store import Store
    from app.studies import find_study, invite_all, link_base
    from app.web.security import Access

    public_url = None if public_url is None else Access.of("localhost", public_url).public_url
    with Store.open() as store:
        base = link_base(store, public_url)
        invited = invite_all(store, find_study(store, name), raters, given_by, replace=replace)
    links = [base.invitation(rater, token) for rater, token in invited]
    text = table([(link.rater, link.given_by, link.link) for link in links])
    Output(as_json).give([vars(link) for link in links], text)
    if base.warning:
        tell(f"Warning: {base.warning}")


@cli.command()
def revoke(
    name: study_options.Name,
    rater: Annotated[str, typer.Argument(metavar="RATER", help="The rater's name.")],
    exclude: Annotated[
        bool,
        typer.Option("--exclude", help="Also take its labels out of every figure, for good."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """End a rater's link. Its labels still count."""
    from app import studies
    from app.store import Store

    with Store.open() as store:
        found = studies.revoke(store, studies.find_study(store, name), rater, exclude=exclude)
    labels = "are left out, and others get its items" if found.excluded else "still count"
    Output(as_json).give(
        {"rater": found.name, "revoked": True, "excluded": found.excluded},
        f"The link of {one_line(found.name)} no longer works. Its labels {labels}.",
    )


@cli.command("list")
def list_(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only this study, with its raters.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List studies and how far they are, newest first."""
    import msgspec

    from app.cli.study_wording import study_table, summary_text
    from app.store import Store
    from app.studies import find_study, list_studies, study_summary

    with Store.open() as store:
        chosen = [find_study(store, name)] if name else list_studies(store)
        found = [study_summary(store, study) for study in chosen]
    text = summary_text(found[0]) if name else study_table(found)
    Output(as_json).give(msgspec.to_builtins(found), text)


cli.command()(study_results.judge)
cli.command()(study_results.report)
cli.command("open")(study_results.open_)
cli.command()(study_files.export)
cli.command("import")(study_files.import_)
