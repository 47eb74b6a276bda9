"""What `sweep --dry-run` prints."""

from dataclasses import asdict
from typing import Any

from app.amounts import dollars
from app.cli.terminal import Output, one_line, table, tell, wrapped
from app.experiments.design import Design
from app.experiments.estimate import OUTPUT_TOKENS, estimates, proofs_to_play, smallest_difference
from app.experiments.planning import make_plan
from app.experiments.reporting.figures import total_of
from app.experiments.reporting.power import ASSUMPTIONS
from app.store import Store

_COUNTS = ("episodes", "missing", "calls", "input_tokens", "output_tokens")
_HEAD = ("TEAM", "EPISODES", "TO PLAY", "CALLS", "TOKENS IN", "TOKENS OUT", "COST")
_BASIS = (
    "These hold if every episode uses its whole round budget; one that is won early takes less. "
    "Tokens in are a quarter of the prompts' characters, priced as if none were cached. Tokens out "
    f"are as in the team's latest episodes, or {OUTPUT_TOKENS} a call if it has none."
)


def give_estimate(store: Store, design: Design, output: Output) -> None:
    plan = make_plan(store, design, keep=False, need_keys=False)
    for note in plan.notes:
        tell(one_line(note))
    teams = [_rounded(asdict(estimate)) for estimate in estimates(store, plan)]
    totals = {key: total_of([team[key] for team in teams]) for key in (*_COUNTS, "cost")}
    found = {
        "sweep": design.name,
        **_rounded(totals),
        "spent": plan.spent,
        "max_cost": plan.sweep.max_cost,
        "proofs": proofs_to_play(plan),
        "detectable_difference": smallest_difference(plan),
        "teams": teams,
    }
    output.give(found, _text(found))


def _rounded(values: dict[str, Any]) -> dict[str, Any]:
    return values | {key: round(values[key]) for key in _COUNTS if values[key] is not None}


def _text(found: dict[str, Any]) -> str:
    def row(label: str, figures: dict[str, Any]) -> list[str]:
        counts = ("unknown" if figures[key] is None else f"{figures[key]:,}" for key in _COUNTS)
        return [label, *counts, dollars(figures["cost"])]

    teams = found["teams"]
    rows = [
        row(team["team"] + (" (reference)" if team["reference"] else ""), team) for team in teams
    ]
    rows += [row("All", found)] if len(teams) > 1 else []
    parts = [f"Dry run of the sweep {found['sweep']}: nothing was played or stored."]
    parts.append(table([_HEAD, *rows]))
    return "\n\n".join([*parts, *map(wrapped, _remarks(found))])


def _remarks(found: dict[str, Any]) -> list[str]:
    remarks = [_BASIS] if any(team["calls"] for team in found["teams"]) else []
    for team in found["teams"]:
        if team["cost_at_rate_so_far"]:
            rest = dollars(team["cost_at_rate_so_far"])
            remarks.append(f"At its cost an episode so far, `{team['team']}` needs {rest} more.")
        elif team["cost"] is None:
            cap = " and the cap cannot be enforced" if found["max_cost"] else ""
            fix = " A team file can give a model's price." if team["calls"] else ""
            remarks.append(f"The cost of `{team['team']}` is unknown{cap}.{fix}")
    if (cap := found["max_cost"]) and found["spent"] + (found["cost"] or 0) > cap:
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
