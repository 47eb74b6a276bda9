"""Studies and their progress, in words for a terminal."""

from collections.abc import Sequence

from app.cli.console.terminal import one_line, table
from app.studies import StudySummary
from app.studies.report import format_utc

_WHO = {"person": "People", "model": "Models"}


def study_table(studies: Sequence[StudySummary]) -> str:
    if not studies:
        return "There is no study yet. Create one with: agentworld study create NAME"
    head = ("study", "actions", "episodes", "raters", "done by people", "done by models", "created")
    rows = [
        (s.name, s.items, s.episodes, len(s.raters), *s.complete.values(), format_utc(s.created_at))
        for s in studies
    ]
    return table([head, *rows])


def summary_text(study: StudySummary) -> str:
    lines = [
        f"Study {study.name}: {study.items:,} actions ({study.chat_items:,} chat) and "
        f"{study.checks} check item(s), from {study.episodes} episode(s) of "
        f"{', '.join(study.teams)}.",
        f"{study.design.raters_per_action} rater(s) per action, under guideline {study.guideline}.",
    ]
    if study.design.sweep:
        lines.append(f"Drawn from the sweep {study.design.sweep}.")
    if study.held_out_episodes:
        state = f"opened {format_utc(study.opened_at)}" if study.opened_at else "not opened"
        lines.append(f"Held out: {study.held_out_episodes} episode(s), {state}.")
    lines += [
        f"{_WHO[kind]} have given {count:,} label(s); {study.complete[kind]:,} action(s) are done."
        for kind, count in study.labels.items()
        if count
    ]
    text = "\n".join(map(one_line, [*lines, *(f"Warning: {w}" for w in study.warnings)]))
    raters = [
        (r.name, r.given_by, r.status, "done" if r.practised else "-", r.done, r.left)
        for r in study.raters
    ]
    head = ("rater", "kind", "link", "practice", "labelled", "free to label")
    return f"{text}\n\n{table([head, *raters])}" if raters else text
