"""What a reader must know before quoting a report's figures."""

from collections.abc import Iterator, Sequence

from app.analysis.digests import Source
from app.experiments.reporting.gathering import Grid
from app.experiments.reporting.rows import Row
from app.store.sweep_info import Sweep
from engine.counting import counted

_MOST_NAMED = 12


def unproven_pairs(sweep: Sweep) -> list[tuple[str, int]]:
    return sorted({(cell.task.id, cell.seed) for cell in sweep.cells if cell.proven is False})


def notes_on(sweep: Sweep, grid: Grid, rows: Sequence[Row], source: Source) -> list[str]:
    return [
        *_gaps(sweep, rows, source),
        *_design(sweep, grid),
        *(note for row in rows for note in _flags(row)),
        *_unread(grid),
    ]


def _gaps(sweep: Sweep, rows: Sequence[Row], source: Source) -> Iterator[str]:
    def total(name: str) -> int:
        return sum(getattr(row, name) for row in rows)

    if total("scored") < total("episodes"):
        words = {"errors": "in error", "waiting": "not begun"}
        apart = ", ".join(
            f"{total(name):,} {words.get(name, name)}"
            for name in ("errors", "stopped", "running", "waiting")
            if total(name)
        )
        yield (
            f"Incomplete: {total('scored'):,} of {counted(total('episodes'), 'episode')} scored "
            f"({apart}). The others are not failures. A figure is over the scored ones, and is "
            "withheld while they are under half."
        )
    if unjudged := total("unjudged"):
        option = f"--judge {source.judge}" if source.judge else f"--method {source.method}"
        yield (
            f"CCE is not known for {unjudged:,} of {counted(total('successes'), 'win')}. To trace "
            f"the rest: agentworld cce --sweep {sweep.name} {option}"
        )


def _design(sweep: Sweep, grid: Grid) -> Iterator[str]:
    if pairs := unproven_pairs(sweep):
        named = ", ".join(f"{task} seed {seed}" for task, seed in pairs[:_MOST_NAMED])
        more = f" and {len(pairs) - _MOST_NAMED:,} more" if len(pairs) > _MOST_NAMED else ""
        yield (
            f"Unproven: the scripted team does not win {counted(len(pairs), 'task-seed pair')}, "
            f"which may be impossible: {named}{more}. They count in every figure but success on "
            "proven pairs."
        )
    if len({frozenset((one.task, one.seed) for one in played) for played in grid.values()}) > 1:
        yield "The rows cover different tasks or seeds. Compare them by the paired differences."
    digests = (one.digest for played in grid.values() for one in played)
    if len({digest.has_lead for digest in digests if digest and not digest.problem}) > 1:
        yield (
            "A workflow team's CCE cannot be compared with that of peers. Peers' messages and "
            "waiting are actions; a report, or a seat with no worker, makes none."
        )
    if sweep.set_aside:
        yield (
            f"Set aside: {counted(sweep.set_aside, 'episode')} played before a task, a team or "
            "the rules changed. No figure counts them."
        )


def _flags(row: Row) -> Iterator[str]:
    flags = row.flags
    counts = {f"the setting {name} was dropped": n for name, n in flags.dropped_settings.items()}
    counts["tools were called in text mode"] = flags.text_mode
    counts["the context was trimmed"] = flags.trimmed_context
    if said := [f"{what} in {count:,}" for what, count in counts.items() if count]:
        of = counted(row.scored, "scored episode")
        yield f"Of {of} of {row.team} under {row.condition}, {'; '.join(said)}."


def _unread(grid: Grid) -> Iterator[str]:
    digests = (one.digest for played in grid.values() for one in played)
    if problems := [digest.problem for digest in digests if digest and digest.problem]:
        logs = counted(len(problems), "log")
        yield f"{logs} cannot be read, and gave no CCE, findings or flags. {problems[0]}"
