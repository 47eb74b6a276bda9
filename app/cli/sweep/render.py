"""Formats a sweep's report and its dry run for the terminal."""

from dataclasses import asdict

from app.cli.console.terminal import Output, one_line, table, tell, wrapped
from app.store import Store
from app.sweeps.estimate import SweepEstimate, TeamCostEstimate, estimate_sweep, remarks_on
from app.sweeps.plan import SweepDesign
from app.sweeps.reports import SweepReport, report_of
from app.sweeps.reports.render.contents import describe_design, tables_of

_ESTIMATE_HEAD = ("TEAM", "EPISODES", "TO PLAY", "CALLS", "TOKENS IN", "TOKENS OUT", "COST")
# Fewer logs than this are read too quickly to need a progress line.
_MANY_LOGS = 200


def show_report(store: Store, name: str, output: Output) -> None:
    """Print a sweep's ladder or leaderboard and its verdicts or, with --json, its whole report."""
    found = report_of(store, name, None, tell_logs_left)
    more = f"For differences, cost and more: agentworld report {name}"
    is_explained = any(row.unexplained < row.losses for row in found.losses)
    names = ["ladder" if found.ladder else "leaderboard", *(["losses"] if is_explained else [])]
    text = report_text(found, *names)
    output.show(found.as_json(), f"{text}\n\n{more}")


def report_text(found: SweepReport, *only: str) -> str:
    """Format a report: the tables named in `only`, or else all of them."""
    tables = [one for name in only or [None] for one in tables_of(found, name)]
    if found.questions and "leaderboard" in only and "questions" not in only:
        # The leaderboard does not show verdicts on other questions.
        tables += tables_of(found, "questions")
    parts = [one_line(f"Sweep {found.sweep}: {describe_design(found)}.")]
    for at, one in enumerate(tables):
        lines = [one.head]
        for row in one.rows:
            lines.append([f"{entry.text} {entry.interval}".strip() for entry in row])
            # Coverage goes under its figure, which keeps the table narrow.
            gaps = [entry.gap.split("; ") for entry in row]
            depth = max(map(len, gaps)) if any(entry.gap for entry in row) else 0
            lines += [[gap[n] if n < len(gap) else "" for gap in gaps] for n in range(depth)]
        parts.append("\n".join(filter(None, [one.title, table(lines), wrapped(one.about)])))
        if at == 0:
            parts += map(wrapped, found.notes)
    return "\n\n".join(parts)


def tell_logs_left(left: int) -> bool:
    """Print how many logs are left to read. Return True, which tells the reader to continue."""
    if left % _MANY_LOGS == 0:
        tell(f"Reading each new log once: {left:,} to go.")
    return True


def show_sweep_estimate(store: Store, design: SweepDesign, output: Output) -> SweepEstimate:
    """Print what the sweep's missing episodes would cost, and return that."""
    found, notes = estimate_sweep(store, design)
    for note in notes:
        tell(one_line(note))
    rows = [_estimate_row(t.team + (" (reference)" if t.reference else ""), t) for t in found.teams]
    if len(rows) > 1:
        rows.append(_estimate_row("All", found))
    parts = [
        f"Dry run of the sweep {found.sweep}: nothing was played or stored.",
        table([_ESTIMATE_HEAD, *rows]),
        *map(wrapped, remarks_on(found)),
    ]
    output.show(asdict(found), "\n\n".join(parts))
    return found


def _estimate_row(label: str, found: SweepEstimate | TeamCostEstimate) -> list[str]:
    counts = (found.episodes, found.missing, found.calls, found.input_tokens, found.output_tokens)
    return [label, *("unknown" if n is None else f"{n:,}" for n in counts), found.cost_text]
