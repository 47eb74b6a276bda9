"""Formats episodes for the terminal. An unknown figure is shown as unknown, never as 0."""

from collections import Counter
from collections.abc import Iterator, Sequence

from app.cli.console.terminal import one_line, table
from app.cli.tidy import with_details
from app.formatting import dollars, percent
from app.store import EpisodeInfo
from app.store.items.details import ItemDetails
from engine.events import Start
from engine.fold import Tally
from engine.text import counted

Rows = Iterator[tuple[str, str]]


def tokens(spent: EpisodeInfo | Tally) -> str:
    """Format token counts, as in `1,200 in, 80 out`."""
    if spent.input_tokens is None and spent.output_tokens is None:
        return "unknown"
    both = ("unknown" if n is None else f"{n:,}" for n in (spent.input_tokens, spent.output_tokens))
    return "{} in, {} out".format(*both)


def actions(done: EpisodeInfo | Tally) -> str:
    """Format action counts, as in `41 (6 chat, 2 refused)`."""
    lost = f"; lost turns: {done.lost_turns:,}" if done.lost_turns else ""
    refused = "" if done.refused is None else f", {done.refused:,} refused"
    return f"{done.actions:,} ({done.chats:,} chat{refused}){lost}"


def team(start: Start) -> str:
    """Name the team and its built-in agents. A label alone does not show whether models play."""
    kinds = Counter(seat.agent for seat in start.seats.values())
    built_in = [f"{n} {k}" for k, n in kinds.items() if k in ("scripted", "random", "idle")]
    if not built_in:
        is_scripted = start.lead is not None and start.lead.agent == "scripted"
        return one_line(start.team) + (" (lead: scripted)" if is_scripted else "")
    lead = start.lead.agent if start.lead else None
    no_model = "" if len(built_in) < len(kinds) or lead == "model" else ", no model"
    led = f"lead: {lead}; " if lead else ""
    return f"{one_line(start.team)} ({led}seats: {', '.join(built_in)}{no_model})"


def result(info: EpisodeInfo, start: Start) -> str:
    """Summarise an episode that has ended or stopped, and say what the user can do next."""
    rows = [
        ("Task", f"{info.task}, seed {info.seed}, {info.condition}, {info.order}"),
        ("Team", team(start)),
        *_unsent(info),
        ("Partial success", "not scored" if info.partial is None else percent(info.partial)),
        ("Rounds", f"{info.rounds:,} of {info.budget:,}"),
        ("Actions", actions(info)),
        *_kept(info, start),
        *_forgotten(info),
        ("Tokens", tokens(info)),
        ("Cost", dollars(info.cost)),
        ("State hash", info.state_hash),
    ]
    status = "met an error" if info.status == "error" else info.status
    lines = [f"Episode {info.id} {status}. {one_line(info.reason)}", table(rows)]
    if not info.is_decided and (command := f"agentworld resume {info.id}") not in info.reason:
        lines.append(f"To go on: {command}")
    elif start.lead and start.lead.mode == "static" and start.lead.agent != "saved" and info.rounds:
        lines.append(f"To edit its workflow: agentworld workflow write --from {info.id} -o FILE")
    if info.status == "failed":
        lines.append(f"To see why it was lost: agentworld explain {info.id}")
    return "\n".join(lines)


def _unsent(info: EpisodeInfo) -> Rows:
    if info.unsent_settings:
        unsent = ", ".join(info.unsent_settings)
        yield "Played without", f"{unsent}: not sent to the model, so this is not quite that team"


def _kept(info: EpisodeInfo, start: Start) -> Rows:
    if start.fork and info.kept_actions:
        parts = [f"{start.fork.at:,} by {one_line(start.fork.team)} in the parent"]
        parts += ["1 replaced"] if start.fork.replaced else []
        yield "Made by", ", ".join([*parts, f"{info.actions - info.kept_actions:,} by this team"])


def _forgotten(info: EpisodeInfo) -> Rows:
    turns, messages = info.forgotten_turns or 0, info.forgotten_messages or 0
    if turns or messages:
        yield "Forgotten", f"{counted(turns, 'turn')} and {counted(messages, 'message')}"


def episode_table(found: Sequence[EpisodeInfo], details: Sequence[ItemDetails], total: int) -> str:
    """List episodes. `total` is how many match, which may be more than were fetched."""
    head = ("EPISODE", "STARTED", "TASK", "TEAM", "SEED", "STATUS", "PARTIAL", "ROUNDS", "COST")
    rows = [
        (
            info.id,
            f"{info.created_at.astimezone():%Y-%m-%d %H:%M}",
            info.task,
            info.team_as_played,
            "-" if info.seed is None else info.seed,
            "paused" if info.paused else info.status,
            "-" if info.partial is None else percent(info.partial),
            f"{info.rounds}/{info.budget or '-'}",
            dollars(info.cost),
        )
        for info in found
    ]
    more = f"\nThe newest {len(found):,} of {total:,}; --limit lists more."
    return with_details([head, *rows], details) + (more if total > len(found) else "")
