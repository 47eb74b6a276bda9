"""`agentworld export --format chat`."""

from pathlib import Path

import typer

from app.cli.console.terminal import Output, tell
from app.exchange import format_suffixes
from app.exchange.chat import ChatExport
from app.files import check_suffix, save_file
from app.store import Store
from engine.text import counted


def export_chat(
    episode: str | None,
    sweep: str | None,
    file: Path | None,
    only: list[str],
    judge: str | None,
    guideline: str | None,
    as_json: bool,
) -> None:
    """Write the model calls of an episode or a sweep to `file`, or else to standard output."""
    if file:
        check_suffix(file, format_suffixes("jsonl"), is_chosen=True)
    output = Output(as_json)
    with Store.open() as store:
        episodes = [store.episode(episode or "")] if sweep is None else store.sweep(sweep).episodes
        lines = ChatExport(store, episodes, only, judge, guideline)
        if file is None:
            for line in lines:
                typer.echo(line, nl=False)
        else:
            size = save_file(file, lines)
    if unscored := sum(not info.is_decided for info in episodes):
        tell(f"Left out {counted(unscored, 'episode')} with no outcome.")
    if file:
        source = {"episode": episodes[0].id} if sweep is None else {"sweep": sweep}
        counts = {"episodes": lines.episodes_with_rows, "rows": lines.rows}
        output.show(
            source | counts | {"format": "chat", "path": str(file), "bytes": size},
            f"Wrote {counted(lines.rows, 'model call')} of "
            f"{counted(lines.episodes_with_rows, 'episode')} to {file} ({size:,} bytes).",
        )
