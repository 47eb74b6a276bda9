"""`agentworld export` and `agentworld import`."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from annotation.methods import CCE_METHODS
from app.cli import options
from app.cli.console.terminal import Output, one_line, table, tell
from app.cli.options import argument, option
from engine.errors import InputError

# After the episode's id, task and team.
_IMPORT_FIELDS = ("status", "seats", "rounds", "actions", "chats")


def export(
    file: Annotated[
        Path, option("FILE", "The file to write, or - for standard output.", "--output", "-o")
    ],
    episode: options.OptionalEpisode = None,
    sweep: Annotated[
        str | None, option("NAME", "Export this sweep, as one file, instead of EPISODE.")
    ] = None,
    format_: Annotated[
        str | None,
        option(
            "F",
            "jsonl, trajectory, html, graphml or chat, and for a table csv or parquet. The default "
            "follows the file's suffix.",
            "--format",
        ),
    ] = None,
    kind: Annotated[
        str | None,
        option(
            "KIND",
            "Write this table: episodes, actions, messages, calls, verdicts or labels.",
            "--table",
        ),
    ] = None,
    method: Annotated[
        str | None,
        option(
            "M",
            f"For graphml: {', '.join(CCE_METHODS)}. The default is ledger, or judge with "
            "--judge, --guideline or an episode that has no ledger.",
        ),
    ] = None,
    judge: Annotated[
        str | None, option("MODEL", "For graphml and chat: the judge whose stored verdicts to use.")
    ] = None,
    guideline: Annotated[
        str | None, option("VERSION", "For graphml and chat: the guideline of those verdicts.")
    ] = None,
    only: Annotated[
        options.Texts,
        options.repeatable(
            "WHAT",
            "For chat: keep only `wins`, or only `contributing` actions, by the ledger or else by "
            "--judge.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write an episode, or a sweep, to a file.

    jsonl is the whole log with its judgments, and can be imported again. trajectory is the format
    of AgentWorld's authors. html is a replay that works offline. graphml is the causal graph.
    chat is training data, with one conversation for each model call.

    --json gives `format`, `path`, `bytes`, and either `episode`, or `sweep` and `episodes`. For
    chat and --table it also gives `rows`, and for --table `table` in place of `episodes`.
    """
    from app.exchange import choose_format, export_episode, format_suffixes
    from app.files import check_suffix, save_file
    from app.store import Store

    options.require_episode_or_sweep(episode, sweep)
    is_piped = str(file) in ("-", "/dev/stdout")
    if is_piped and as_json:
        raise InputError("Standard output cannot hold both the file and --json.")
    if kind is not None:
        from app.cli.table_export import export_table

        if method or judge or guideline or only:
            raise InputError("--method, --judge, --guideline and --only are not for --table.")
        export_table(episode, sweep, kind, format_, None if is_piped else file, as_json)
        return
    if (format_ or "").lower() == "chat":
        from app.cli.chat_export import export_chat

        if method:
            raise InputError(
                "A chat export has the ledger's marks and a judge's. Leave out --method."
            )
        export_chat(
            episode, sweep, None if is_piped else file, only or [], judge, guideline, as_json
        )
        return
    if only:
        raise InputError("--only goes with --format chat.")
    if sweep is not None:
        if method or judge or guideline:
            raise InputError("A sweep's bundle holds every method and judge. Leave those out.")
        _export_sweep(sweep, format_, None if is_piped else file, as_json)
        return
    chosen, output = choose_format(format_, file), Output(as_json)
    check_suffix(file, format_suffixes(chosen), is_chosen=bool(format_))
    with Store.open() as store:
        made = export_episode(store, episode or "", chosen, method, judge, guideline)
    if is_piped:
        typer.echo(made.content, nl=False)
        return
    size = save_file(file, [made.content])
    output.show(
        {"episode": made.episode, "format": chosen, "path": str(file), "bytes": size},
        f"Wrote episode {made.episode} to {file} ({chosen}, {size:,} bytes).",
    )


def _export_sweep(name: str, format_: str | None, file: Path | None, as_json: bool) -> None:
    from app.exchange import export_sweep, format_suffixes
    from app.files import check_suffix, save_file
    from app.store import Store

    advice = (
        "A sweep is exported as jsonl, such as -o sweep.jsonl, with --format chat, or with --table "
        f"as csv or parquet. For its figures, use `agentworld report {shlex.quote(name)}`; for "
        "other formats, export its episodes one by one."
    )
    if format_ and format_.lower() != "jsonl":
        raise InputError(advice)
    if file:
        try:
            check_suffix(file, format_suffixes("jsonl"), is_chosen=bool(format_))
        except InputError as error:
            raise InputError(f"{error} {advice}") from None
    output = Output(as_json)
    with Store.open() as store:
        sweep = store.sweep(name)
        if file is None:
            for chunk in export_sweep(store, sweep):
                typer.echo(chunk, nl=False)
            return
        size = save_file(file, export_sweep(store, sweep))
    episodes = len(sweep.episodes) + sweep.set_aside
    output.show(
        {"sweep": name, "episodes": episodes, "format": "jsonl", "path": str(file), "bytes": size},
        f"Wrote the sweep {name} to {file} ({episodes:,} episodes, {size:,} bytes).",
    )


def import_files(
    files: Annotated[
        list[Path], argument("FILE...", "Exported episodes or sweeps, or AgentWorld trajectories.")
    ],
    team: Annotated[
        str | None, option("LABEL", "The team's label, for trajectory files, which have none.")
    ] = None,
    sweep: Annotated[str | None, option("NAME", "Store an exported sweep under this name.")] = None,
    as_json: options.Json = False,
) -> None:
    """Import the episodes and sweeps in these files.

    The format is detected from the content. Importing a file twice makes no copy. If any file is
    invalid, nothing is stored.

    --json gives a list with the keys of `run`, `seats` and `import` for each episode.
    """
    from app.exchange import importing
    from app.store import Store
    from app.sweeps.plan import check_sweep_name

    if sweep is not None:
        check_sweep_name(sweep)
    sweep_notes: list[str] = []
    output = Output(as_json)
    with Store.open() as store:
        found = importing.import_files(store, files, team, sweep, sweep_notes.append)
    for note in dict.fromkeys(note for one in found for note in one.notes):
        tell(one_line(note))
    rows = [info.summary() | {"seats": info.seats, "import": change} for info, change, _ in found]
    if sweep_notes:
        # A sweep has too many episodes to list.
        changes = Counter(one.change for one in found)
        counts = ", ".join(f"{count:,} {change}" for change, count in changes.items())
        output.show(rows, "\n".join([f"Episodes: {counts or 'none'}.", *sweep_notes]))
    else:
        head = ("EPISODE", "TASK", "TEAM", *map(str.upper, _IMPORT_FIELDS), "IMPORT")
        cells = [
            (e.id, e.task, e.team_as_played, *(getattr(e, f) for f in _IMPORT_FIELDS), change)
            for e, change, _ in found
        ]
        output.show(rows, table([head, *cells]))
