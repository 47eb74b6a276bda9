"""A sweep's report, read and laid out for a terminal."""

from app.cli.console.terminal import Output, one_line, table, tell, wrapped
from app.store import Store
from app.sweeps.reports import ReportOptions, SweepReport, report_of
from app.sweeps.reports.render.contents import describe_design, tables_of

# Fewer logs than this are read before anyone wonders.
_MANY_LOGS = 200


def give_report(store: Store, name: str, output: Output) -> None:
    """How a command that has worked on a sweep ends: with its leaderboard, or all of the JSON."""
    found = read_report(store, name)
    more = f"For differences, cost and more: agentworld report {name}"
    output.give(found.as_json(), f"{report_text(found, 'leaderboard')}\n\n{more}")


def report_text(found: SweepReport, *only: str) -> str:
    tables = [one for name in only or [None] for one in tables_of(found, name)]
    if found.questions and "leaderboard" in only and "questions" not in only:
        # The leaderboard holds nothing of those verdicts.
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


def read_report(store: Store, name: str, choice: ReportOptions | None = None) -> SweepReport:
    return report_of(store, name, choice, tell_of_logs)


def tell_of_logs(left: int) -> bool:
    if left % _MANY_LOGS == 0:
        tell(f"Reading each new log once: {left:,} to go.")
    return True
