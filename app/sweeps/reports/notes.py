"""A report's notes: what a reader must know before quoting its figures."""

import shlex
from collections.abc import Iterator, Sequence

from annotation.guideline import is_paper_guideline
from app.analysis import CceSource
from app.store.sweeps import Sweep
from app.sweeps.reports.cce_source import questions_in, source_name
from app.sweeps.reports.joining import JOINER, JoinedSweep
from app.sweeps.reports.known_faults import fault_notes
from app.sweeps.reports.load import ResultsByRow, scored_episodes
from app.sweeps.reports.rows import ReportRow
from engine.fold import DECISIVE_SETTINGS, LOST_TURNS_LIMIT
from engine.text import counted

_MOST_NAMED = 12


def unproven_pairs(sweep: Sweep) -> list[tuple[str, int]]:
    """Return the tasks and seeds that the scripted team does not win."""
    return sorted({(cell.task.id, cell.seed) for cell in sweep.cells if cell.proven is False})


def notes_on(
    sweep: Sweep, grid: ResultsByRow, rows: Sequence[ReportRow], source: CceSource
) -> list[str]:
    """Return the notes, with those on missing results first."""
    return [
        *_gaps(sweep, rows, source),
        *(sweep.notes if isinstance(sweep, JoinedSweep) else ()),
        *fault_notes(grid),
        *_design(sweep, grid),
        *(note for row in rows for note in _flags(row, grid)),
        *_questions(grid),
        *_unread(grid),
    ]


def _gaps(sweep: Sweep, rows: Sequence[ReportRow], source: CceSource) -> Iterator[str]:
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
        commands = "; ".join(_command(name, source) for name in sweep.name.split(JOINER))
        yield (
            f"CCE is not known for {unjudged:,} of {counted(total('successes'), 'win')}. To trace "
            f"the rest: {commands}"
        )


def _command(sweep: str, source: CceSource) -> str:
    words = ["agentworld", "cce", "--sweep", sweep]
    if source.judge is None:
        return shlex.join([*words, "--method", source.method])
    is_shipped = source.guideline is None or is_paper_guideline(source.guideline)
    command = shlex.join([*words, "--judge", source.judge])
    # Only its label is stored, and a model's name has its provider before a slash.
    hint = "" if "/" in source.judge else " (give its team file, if it has one)"
    return command + ("" if is_shipped else " --guideline FILE") + hint


def _design(sweep: Sweep, grid: ResultsByRow) -> Iterator[str]:
    if pairs := unproven_pairs(sweep):
        named = ", ".join(f"{task} seed {seed}" for task, seed in pairs[:_MOST_NAMED])
        more = f" and {len(pairs) - _MOST_NAMED:,} more" if len(pairs) > _MOST_NAMED else ""
        yield (
            f"Unproven: the scripted team does not win {counted(len(pairs), 'task-seed pair')}, "
            f"which may be impossible: {named}{more}. They count in every figure but success on "
            "proven pairs."
        )
    if len({frozenset((one.task, one.seed) for one in results) for results in grid.values()}) > 1:
        yield "The rows cover different tasks or seeds. Compare them by the paired differences."
    digests = (one.digest for results in grid.values() for one in results)
    has_lead = {digest.has_lead for digest in digests if digest and not digest.problem}
    if len(has_lead) > 1:
        yield (
            "A workflow team's CCE cannot be compared with that of peers, so no difference is "
            "given. Peers' messages and waiting are actions; a report, or a seat with no worker, "
            "makes none."
        )
    if sweep.set_aside:
        yield (
            f"Set aside: {counted(sweep.set_aside, 'episode')} played before a task, a team or "
            "the rules changed. No figure counts them."
        )


def _flags(row: ReportRow, grid: ResultsByRow) -> Iterator[str]:
    flags = row.flags
    whose = f"{counted(row.scored, 'scored episode')} of {row.team} under {row.condition}"
    if flags.unsent_settings:
        unsent = "; ".join(f"{n:,} without {name}" for name, n in flags.unsent_settings.items())
        yield (
            f"Not as labelled: of {whose}, the model played {unsent}. The provider did not take "
            "the setting, so these figures do not show its effect."
        )
    if flags.many_lost_turns:
        yield (
            f"Over {LOST_TURNS_LIMIT:.0%} lost turns in {flags.many_lost_turns:,} of {whose}. They "
            "are no actions, which raises CCE. Go by per turn."
        )
    if flags.trimmed_context:
        infos = scored_episodes(grid[row.key])
        turns = counted(sum(info.forgotten_turns or 0 for info in infos), "turn")
        messages = counted(sum(info.forgotten_messages or 0 for info in infos), "message")
        yield f"Forgotten: {turns} and {messages}, in {flags.trimmed_context:,} of {whose}."
    dropped = {k: n for k, n in flags.dropped_settings.items() if k not in DECISIVE_SETTINGS}
    counts = {f"the request was adapted ({name})": n for name, n in dropped.items()}
    counts["tools were called in text mode"] = flags.text_mode
    if said := [f"{what} in {count:,}" for what, count in counts.items() if count]:
        yield f"Of {whose}, {'; '.join(said)}."


def _questions(grid: ResultsByRow) -> Iterator[str]:
    for source in questions_in(one for results in grid.values() for one in results):
        yield (
            f"{source_name(source)} was asked another question than the paper's, so it gives no "
            "CCE. Its figures are in the table `questions`."
        )


def _unread(grid: ResultsByRow) -> Iterator[str]:
    digests = (one.digest for results in grid.values() for one in results)
    if problems := [digest.problem for digest in digests if digest and digest.problem]:
        logs = counted(len(problems), "log")
        yield f"{logs} cannot be read, and gave no CCE, findings or flags. {problems[0]}"
