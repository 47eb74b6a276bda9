"""`agentworld run`, `resume`, `fork`, `verify` and `episodes`."""

from functools import partial
from typing import Annotated

import typer

from app.cli import options, tidy
from app.cli.console.terminal import Output, one_line, tell
from app.cli.options import option
from engine.conditions import CONDITIONS


def run(
    task: options.Task,
    team: Annotated[
        str,
        option(
            "T",
            "Who plays: scripted, scripted:noise=0.3, random, idle, a litellm model name, "
            "file.py:Class, a team file, or dynamic:LEAD,WORKERS.",
        ),
    ] = "scripted",
    seed: options.Seed = 0,
    condition: Annotated[str, option("C", "One or more of the conditions listed above.")] = "full",
    max_rounds: options.MaxRounds = None,
    turns: options.Turns = "sequential",
    api_base: options.ApiBase = None,
    remote: options.Remote = None,
    deadline: options.Deadline = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a team play a task."""
    from app.cli.episode.foreground import refuse_unused, start_or_estimate
    from app.episodes import EpisodeSpec
    from engine.teams import parse_team
    from tasks.loading import find_task

    output = Output(as_json)
    spec = EpisodeSpec.of(
        find_task(task),
        parse_team(team, api_base),
        remote=remote or (),
        deadline=deadline,
        seed=seed,
        condition=condition,
        order=turns,
        rounds=max_rounds,
        pace=pace,
        max_tokens=max_tokens,
        max_cost=max_cost,
    )
    refuse_unused(spec.team, api_base, deadline)
    start_or_estimate(spec, dry_run, output)


# A paragraph that begins with \b keeps its lines.
run.__doc__ = "\n".join(
    [
        f"{run.__doc__}\n\nConditions can be joined with +, as in no-chat+budget=0.5x:\n\n\b",
        *(f"{form:<24} {summary}" for form, summary in CONDITIONS.items()),
    ]
)


def resume(
    episode: options.Episode,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    no_cap: options.NoCap = False,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Continue an episode that was stopped or had an error.

    No finished model call is repeated. Caps include what was spent before. Caps and pace stay as
    they were, unless you give new ones. A sweep's cap also applies to each of its episodes.
    """
    from app.cli.episode.foreground import estimate_only, play_in_foreground
    from app.episodes import estimate_resume
    from app.sweeps.resume import resume_alone

    if dry_run:
        estimate_only(lambda store: estimate_resume(store, episode), Output(as_json))
        return
    start = partial(
        resume_alone,
        id_or_prefix=episode,
        note=tell,
        max_tokens=max_tokens,
        max_cost=max_cost,
        no_cap=no_cap,
        pace=pace,
    )
    play_in_foreground(start, Output(as_json))


def fork(
    episode: options.Episode,
    at: Annotated[
        int | None, option("ACTION", "The first action that is not kept. Actions count from 0.")
    ] = None,
    lost_turn: Annotated[
        int | None,
        option("SEQ", "Begin at a lost turn instead. The replay's address has it, as turn=SEQ."),
    ] = None,
    team: Annotated[
        str | None, option("T", "Who plays from there on. The default is the same team.")
    ] = None,
    replace: Annotated[
        str | None,
        option("CALL", "Replace the first turn with this action: 'TOOL NAME=VALUE ...'."),
    ] = None,
    message: Annotated[
        str | None, option("TEXT", "A message that the team gets with its next observation.")
    ] = None,
    to: Annotated[
        str | None, option("SEAT", "Who gets --message. The default is the whole team.")
    ] = None,
    api_base: options.ApiBase = None,
    remote: options.Remote = None,
    deadline: options.Deadline = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    no_cap: options.NoCap = False,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Start a new episode from the middle of another."""
    from app.cli.episode.foreground import estimate_only, play_in_foreground, refuse_unused
    from app.cli.seat import read_call
    from app.episodes import ForkSpec, estimate_fork, fork_episode
    from engine.teams import parse_team

    if (at is None) == (lost_turn is None):
        raise typer.BadParameter("give either --at or --lost-turn.", param_hint="--at")
    if api_base and not team:
        raise typer.BadParameter("it goes with --team.", param_hint="--api-base")
    output = Output(as_json)
    spec = ForkSpec(
        at=at,
        lost_turn=lost_turn,
        team=None if team is None else parse_team(team, api_base),
        replacement=None if replace is None else read_call(replace),
        message=message,
        to=to,
        remote=remote or (),
        deadline=deadline,
        pace=pace or 0.0,
        max_tokens=max_tokens,
        max_cost=max_cost,
        no_cap=no_cap,
    )
    if spec.team:
        refuse_unused(spec.team, api_base, None if remote else deadline)
    if dry_run:
        estimate_only(lambda store: estimate_fork(store, episode, spec), output)
        return
    play_in_foreground(lambda store: fork_episode(store, episode, spec), output)


def verify(
    episode: options.OptionalEpisode = None,
    sweep: Annotated[
        str | None, option("NAME", "Check every episode of this sweep, instead of EPISODE.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check an episode's log, or a whole sweep, against the rules.

    It applies the stored actions again, and compares their effects, the order of turns and the
    models' replies. It needs no key. The exit status is 1 if anything differs, or if an episode of
    the sweep cannot be checked.
    """
    from dataclasses import asdict

    from app.episodes import verify_episode
    from app.store import Store

    options.require_episode_or_sweep(episode, sweep)
    output = Output(as_json)
    if sweep is not None:
        from app.cli.episode.verify_sweep import show_verification

        raise typer.Exit(0 if show_verification(sweep, output) else 1)
    with Store.open() as store:
        info = store.episode(episode or "")
        found = verify_episode(store, info)
    verdict = (
        f"matches: {found.hashes_compared:,} state hashes compared, the last {found.state_hash}."
        if found.matches
        else f"does not match. {one_line(str(found.difference))}"
    )
    output.show({"episode": info.id, **asdict(found)}, f"Episode {info.id} {verdict}")
    raise typer.Exit(0 if found.matches else 1)


def episodes(
    task: Annotated[str | None, option("ID", "Only episodes of this task.")] = None,
    team: Annotated[str | None, option("LABEL", "Only episodes of this team.")] = None,
    status: Annotated[
        str | None, option("S", "Only episodes with this status, such as stopped.")
    ] = None,
    tag: tidy.WithTag = "",
    name: tidy.WithName = "",
    archived: tidy.OnlyArchived = False,
    limit: Annotated[int, option("N", "How many to list.", min=1)] = 20,
    as_json: options.Json = False,
) -> None:
    """List episodes, newest first.

    --json gives a list with the keys of `run`, `created_at`, `name` and `tags` for each episode.
    """
    from app.cli.episode.render import episode_table
    from app.store import Store
    from app.tidying import count_archived, list_items

    among = tidy.list_filter(tag, name, archived)
    with Store.open() as store:
        found = store.episodes(task, team, status, limit, among=among)
        total = store.count_episodes(task, team, status, among)
        hidden = count_archived(store, among, task, team, status)
        listed = list_items(store, "episode", among, [info.id for info in found], hidden)
    details = list(listed.details.values())
    rows = [
        info.summary()
        | {"created_at": info.created_at.isoformat(), "name": own.name, "tags": own.tags}
        for info, own in zip(found, details, strict=True)
    ]
    none = f"Found no episodes in {store.database.name}."
    Output(as_json).show(rows, episode_table(found, details, total) if found else none)
    tidy.tell_hidden(listed)
