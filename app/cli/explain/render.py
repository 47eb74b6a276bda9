"""Formats explanations for the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from annotation.explanation import Explanation, SpareRounds, UnmetCheckpoint
from app.analysis import TURN_USES
from app.cli.console.terminal import one_line, table, wrapped
from app.cli.sweep.render import report_text
from app.store import EpisodeInfo
from app.sweeps.explaining import ExplainedLoss
from app.sweeps.reports import SweepReport

# The takeovers that are listed, spread over the episode.
_MOST_TAKEOVERS = 16


def episode_json(info: EpisodeInfo, found: Explanation) -> dict[str, Any]:
    return {"episode": info.id, **msgspec.to_builtins(found)}


def episode_text(info: EpisodeInfo, found: Explanation, fork_at: int | None) -> str:
    verdict = f"Episode {info.id}: " + (found.verdict or "no verdict")
    parts = [
        "\n".join(map(wrapped, filter(None, [verdict, found.summary, found.evidence]))),
        _spare(found.spare),
        *map(_unmet, found.unmet),
        "\n".join(_facts(found)),
        _turns(found),
        "\n".join(_next_steps(info, fork_at)),
    ]
    return "\n\n".join(filter(None, parts))


def sweep_json(report: SweepReport, losses: Sequence[ExplainedLoss]) -> dict[str, Any]:
    return {
        "sweep": report.sweep,
        **msgspec.to_builtins({"losses": report.losses, "episodes": losses}),
    }


def sweep_text(report: SweepReport, losses: Sequence[ExplainedLoss]) -> str:
    if not report.losses:
        return f"The sweep {report.sweep} has no lost episode."
    rows = [("EPISODE", "TASK", "TEAM", "CONDITION", "VERDICT", "WHY")]
    for one in losses:
        why = f"{one.summary} {one.evidence}" if one.verdict == "unknown" else one.summary
        rows.append((one.episode, one.task, one.team, one.condition, str(one.verdict), why))
    tables = report_text(msgspec.structs.replace(report, notes=[]), "losses", "lost-rounds")
    return f"{table(rows)}\n\n{tables}\n\nFor one of them in full: agentworld explain EPISODE"


def _spare(takeovers: Sequence[SpareRounds]) -> str:
    """Each round's first takeover. Those on both sides of the last win are always listed."""
    first = list({one.round: one for one in reversed(takeovers)}.values())[::-1]
    if not first:
        return ""
    step = -(-len(first) // _MOST_TAKEOVERS)
    won = max((at for at, one in enumerate(first) if one.spare is not None), default=0)
    shown = [one for at, one in enumerate(first) if at % step == 0 or at in (won, won + 1)]
    rows: list[list[object]] = [
        ["Taking over in round", *(one.round for one in shown)],
        ["Rounds to spare", *("x" if one.spare is None else one.spare for one in shown)],
    ]
    loses = any(one.spare is None for one in shown)
    return table(rows) + ("\nx: the reference team loses from there." if loses else "")


def _unmet(point: UnmetCheckpoint) -> str:
    head = one_line(f"Not met: {point.checkpoint} ({point.achieved:,} of {point.required:,})")
    rows = [
        (
            f"{'  ' * (need.depth + 1)}needs {need.what}",
            need.status + ("  <- the work stopped here" if need.is_first_missing else ""),
        )
        for need in point.needs
    ]
    return f"{head}\n{table(rows)}" if rows else head


def _facts(found: Explanation) -> Iterator[str]:
    if found.facts:
        yield "Private facts"
        yield from (one_line(f"  {path.fact}: {path.summary}") for path in found.facts)


def _turns(found: Explanation) -> str:
    if not found.turns:
        return ""
    rows: list[list[object]] = [["SEAT", *(term.title.upper() for term in TURN_USES.values())]]
    rows += [[seat, *(getattr(of, use) for use in TURN_USES)] for seat, of in found.turns.items()]
    return f"Where the turns went\n{table(rows)}"


def _next_steps(info: EpisodeInfo, action: int | None) -> Iterator[str]:
    if action is None:
        return
    # An import has no team that could play on.
    team = " --team scripted" if info.origin == "import" else ""
    yield f"To fork from just before it: agentworld fork {info.id} --at {action}{team}"
    yield f"To watch it: agentworld serve, then /episodes/{info.id}/replay?action={action}"
