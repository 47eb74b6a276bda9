"""A sweep's report, read and laid out for a terminal."""

from dataclasses import asdict, replace
from typing import Any

from annotation.stats.power import ASSUMPTIONS
from app.cli.console.terminal import Output, one_line, table, tell, wrapped
from app.episodes.caps import sweep_cap
from app.episodes.estimate import EPISODE_BASIS
from app.formatting import dollars
from app.spending import ESTIMATE_BASIS, CostEstimate, spent_under
from app.spending.meter import HOW_TO_PRICE
from app.store import Store
from app.sweeps.estimate import (
    TeamCostEstimate,
    estimate_teams,
    proofs_to_play,
    smallest_difference,
)
from app.sweeps.plan.design import SweepDesign
from app.sweeps.plan.planner import make_plan
from app.sweeps.reports import ReportOptions, SweepReport, report_of
from app.sweeps.reports.means import total_of
from app.sweeps.reports.render.contents import describe_design, tables_of

_COUNTS = ("episodes", "missing", "calls", "input_tokens", "output_tokens")
_HEAD = ("TEAM", "EPISODES", "TO PLAY", "CALLS", "TOKENS IN", "TOKENS OUT", "COST")
_COSTS = ("cost", "cost_low", "cost_high")


def give_sweep_estimate(store: Store, design: SweepDesign, output: Output) -> None:
    plan = make_plan(store, design, keep=False, need_keys=False)
    for note in plan.notes:
        tell(one_line(note))
    teams = [_flat(estimate) for estimate in estimate_teams(store, plan)]
    totals = {key: total_of([team[key] for team in teams]) for key in (*_COUNTS, *_COSTS)}
    with store.database.reading() as connection:
        cap = replace(sweep_cap(connection, design.name), logged=plan.spent)
    found = {
        "sweep": design.name,
        **_rounded(totals),
        "spent": spent_under(store, cap),
        "max_cost": plan.sweep.max_cost,
        "proofs": proofs_to_play(plan),
        "detectable_difference": smallest_difference(plan),
        "teams": teams,
    }
    output.give(found, _text(found))


def _flat(team: TeamCostEstimate) -> dict[str, Any]:
    values = asdict(team)
    figures: dict[str, Any] = values.pop("estimate")
    return values | figures


def _rounded(values: dict[str, Any]) -> dict[str, Any]:
    return values | {key: round(values[key]) for key in _COUNTS if values[key] is not None}


def _text(found: dict[str, Any]) -> str:
    def row(label: str, figures: dict[str, Any]) -> list[str]:
        counts = ("unknown" if figures[key] is None else f"{figures[key]:,}" for key in _COUNTS)
        return [label, *counts, CostEstimate(0, 0, 0, *map(figures.get, _COSTS)).cost_text]

    teams = found["teams"]
    rows = [
        row(team["team"] + (" (reference)" if team["reference"] else ""), team) for team in teams
    ]
    rows += [row("All", found)] if len(teams) > 1 else []
    parts = [f"Dry run of the sweep {found['sweep']}: nothing was played or stored."]
    parts.append(table([_HEAD, *rows]))
    return "\n\n".join([*parts, *map(wrapped, _remarks(found))])


def _remarks(found: dict[str, Any]) -> list[str]:
    remarks = (
        [f"{EPISODE_BASIS} {ESTIMATE_BASIS}"] if any(t["calls"] for t in found["teams"]) else []
    )
    for team in found["teams"]:
        if team["cost_at_rate_so_far"]:
            rest = dollars(team["cost_at_rate_so_far"])
            remarks.append(f"At its cost an episode so far, `{team['team']}` needs {rest} more.")
        elif team["cost"] is None:
            cap = ", and the cap will stop it" if found["max_cost"] else ""
            fix = f" {HOW_TO_PRICE}" if team["calls"] else ""
            remarks.append(f"The cost of `{team['team']}` is unknown{cap}.{fix}")
    if (cap := found["max_cost"]) and found["spent"] + (found["cost_high"] or 0) > cap:
        spent = f", of which {dollars(found['spent'])} is spent," if found["spent"] else ""
        remarks.append(f"The cap of {dollars(cap)}{spent} may stop the sweep before its end.")
    if found["proofs"]:
        remarks.append(
            f"{found['proofs']:,} pair(s) of task and seed have no certificate. The scripted team "
            "plays them first, at no cost."
        )
    if (difference := found["detectable_difference"]) is None:
        return [*remarks, "With so few tasks, no difference in success rate can be significant."]
    return [
        *remarks,
        f"The smallest difference in success rate that it could detect is about "
        f"{100 * difference:.0f} points. {ASSUMPTIONS}",
    ]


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
