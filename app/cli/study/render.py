"""Formats studies and their reports for the terminal."""

from collections.abc import Iterator, Sequence

from annotation.stats import Agreement, answer_of
from annotation.study import CONSENSUS, ShareEstimate, SourcePair
from app.cli.console.terminal import one_line, table, wrapped
from app.cli.tidy import with_details
from app.store.items.details import ItemDetails
from app.studies import StudyReport, StudySummary, format_utc

_WHO = {"person": "People", "model": "Models"}
_SHOWN_DISAGREEMENTS = 10
_FIGURES = ("n", "agreement", "kappa", "95% interval")


def study_table(studies: Sequence[StudySummary], details: Sequence[ItemDetails]) -> str:
    if not studies:
        return "Found no study. Create one with: agentworld study create NAME"
    head = ("study", "items", "episodes", "raters", "done by people", "done by models", "created")
    rows = [
        (s.name, s.items, s.episodes, len(s.raters), *s.complete.values(), format_utc(s.created_at))
        for s in studies
    ]
    return with_details([head, *rows], details)


def summary_text(study: StudySummary) -> str:
    lines = [
        f"Study {study.name}: {_sampled(study)} and "
        f"{study.checks} check item(s), from {study.episodes} episode(s) of "
        f"{', '.join(study.teams)}.",
        f"{study.design.raters_per_action} rater(s) per {study.unit}, under guideline "
        f"{study.guideline}.",
    ]
    if study.design.question:
        lines.append(f"Answers: {' | '.join(study.answers)}")
    if study.design.sweep:
        lines.append(f"Drawn from the sweep {study.design.sweep}.")
    if study.held_out_episodes:
        state = f"opened {format_utc(study.opened_at)}" if study.opened_at else "not opened"
        held = f"{study.held_out_items:,} {study.unit}(s)"
        lines.append(f"Held out: {study.held_out_episodes} episode(s), {state}; {held}.")
    lines += [
        f"{_WHO[kind]} have given {count:,} label(s); "
        f"{study.complete[kind]:,} {study.unit}(s) are done."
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


def _sampled(study: StudySummary | StudyReport) -> str:
    chat = f" ({study.chat_items:,} chat)" if study.unit == "action" else ""
    return f"{study.items:,} {study.unit}s{chat}"


class _Footnotes:
    """Numbered notes under a table, which say why a figure is missing."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def mark(self, text: str | None) -> str:
        return f"[{self._numbers.setdefault(text, len(self._numbers) + 1)}]" if text else ""

    def figure(self, value: float | None, reason: str | None, form: str = "z.3f") -> str:
        return f"none {self.mark(reason)}".strip() if value is None else format(value, form)

    def bounds(self, bounds: tuple[float, float] | None, reason: str | None) -> str:
        return "{:z.3f} to {:z.3f}".format(*bounds) if bounds else self.figure(None, reason)

    def under(self, title: str, rows: Sequence[Sequence[object]]) -> str:
        notes = [f"[{number}] {one_line(text)}" for text, number in self._numbers.items()]
        return "\n".join([title, table(rows), *notes])


def report_text(report: StudyReport, base: str) -> str:
    """Format a study's report. `base` is the server's address, for links to the replay."""
    parts = [_head(report), "\n".join(wrapped(f"Note: {note}") for note in report.notes)]
    parts += [_raters(report)] if report.raters else []
    parts += [_judges(report)] if report.judges else []
    if pairs := [p for p in report.pairs if (report.labels or p.n) and not p.unfinished]:
        parts += [_pairs(pairs), _confusion(pairs, report.answers)]
        parts += [_subsets(pairs)] if report.unit == "action" else []
    if report.labels:
        parts += [_estimates(report), *_disagreements(report, base)]
    # The paragraph stays on one line, to be copied.
    parts.append(f"Methods paragraph\n{one_line(report.paragraph)}")
    return "\n\n".join(filter(None, parts))


def _head(report: StudyReport) -> str:
    part = ", held-out episodes" if report.held_out else ""
    who = "people" if report.given_by == "person" else "models"
    alpha = report.alpha
    value = (
        f"none. {alpha.reason}" if alpha.alpha is None else f"{alpha.alpha:z.3f} (n {alpha.n:,})"
    )
    lines = [
        f"Study {report.study}{part}: labels by {who}, under guideline {report.guideline}",
        f"{_sampled(report)} from {report.episodes} episode(s) "
        f"of {report.teams} team(s); {report.complete:,} have their {report.raters_per_action} "
        f"label(s), and {report.with_consensus:,} a consensus.",
        f"{report.labels:,} labels, {report.unsure:,} of them unsure. Ties: "
        f"{report.ties_settled:,} settled, {report.ties_open:,} open.",
        report.unsure_treatment,
        f"Krippendorff's alpha among the raters: {value}",
    ]
    return "\n".join(map(wrapped, lines))


def _raters(report: StudyReport) -> str:
    rows = [
        (r.name, r.labels, r.unsure, f"{r.checks_right} of {r.checks}" if r.checks else "-")
        for r in report.raters
    ]
    return table([("rater", "labels", "unsure", "check items right"), *rows])


def _judges(report: StudyReport) -> str:
    why = _Footnotes()
    rows: list[Sequence[object]] = [("judge", "guideline", "judged", *_FIGURES, "flags")]
    for judge in report.judges:
        pair = next(p for p in report.pairs if p.raters == (CONSENSUS.name, judge.name))
        flags = ["not the raters' guideline"] * judge.other_guideline
        flags += ["first used after opening"] * judge.after_opening
        judged = f"{judge.judged:,} of {judge.items:,}"
        figures = ("-",) * len(_FIGURES) if pair.unfinished else _figures(pair, why)
        flags += ["unfinished"] * pair.unfinished
        rows.append((judge.judge, judge.guideline, judged, *figures, "; ".join(flags)))
    return why.under("Judges against the consensus", rows)


def _figures(found: Agreement, why: _Footnotes) -> tuple[str, ...]:
    return (
        f"{found.n:,}",
        why.figure(found.agreement, found.reason),
        why.figure(found.kappa, found.reason),
        why.bounds(found.interval, found.interval_reason),
    )


def _pairs(pairs: list[SourcePair]) -> str:
    why = _Footnotes()
    rows = [(*pair.raters, *_figures(pair, why), why.mark(pair.note)) for pair in pairs]
    title = "Every pair, weighted back to the episodes that were sampled from"
    return why.under(title, [("between", "and", *_FIGURES, "note"), *rows])


def _confusion(pairs: list[SourcePair], answers: Sequence[str]) -> str:
    if len(answers) > 2:
        return "\n\n".join(_matrix(pair, answers) for pair in pairs)
    why = _Footnotes()
    cells = (f"{first}/{second}" for first in answers for second in answers)
    head = ("between", "and", *cells, "agreement", "kappa")
    rows = [
        (
            *pair.raters,
            *(count for row in pair.confusion for count in row),
            why.figure(pair.unweighted_agreement, pair.reason),
            why.figure(pair.unweighted_kappa, pair.reason),
        )
        for pair in pairs
    ]
    return why.under("Confusion matrices, and what their counts give unweighted", [head, *rows])


def _matrix(pair: SourcePair, answers: Sequence[str]) -> str:
    why = _Footnotes()
    rows = [(answer, *counts) for answer, counts in zip(answers, pair.confusion, strict=True)]
    title = "Confusion matrix of {} (rows) and {}".format(*map(one_line, pair.raters))
    kappa = why.figure(pair.unweighted_kappa, pair.reason)
    return why.under(f"{title}; unweighted kappa {kappa}", [("", *answers), *rows])


def _subsets(pairs: list[SourcePair]) -> str:
    why = _Footnotes()
    rows = [
        (*pair.raters, name, *_figures(found, why))
        for pair in pairs
        for name, found in (("chat", pair.chat), ("not trivial", pair.without_trivial))
        if found
    ]
    title = "Chat alone, and without trivial actions (success, refused, sleep, complete)"
    return why.under(title, [("between", "and", "actions", *_FIGURES), *rows])


def _estimates(report: StudyReport) -> str:
    if report.other_question:
        return "The raters' question is not the paper's, so there is no estimate of CCE."
    if not report.estimates:
        return "No episode here succeeded, so there is no estimate of CCE."
    why = _Footnotes()

    def cells(found: ShareEstimate, of: int, form: str) -> tuple[str, ...]:
        none = "No episode has an answer on each of its kinds of action, chat and other."
        bounds = why.bounds(found.interval, found.interval_reason)
        return why.figure(found.value, none, form), bounds, f"{found.episodes} of {of}"

    lines: list[Sequence[object]] = [("team", "figure", "value", "95% interval", "episodes")]
    for team in report.estimates:
        lines.append((team.team, "raters' CCE", *cells(team.raters_cce, team.episodes, ".3f")))
        for name, bias in ((name, bias) for name, bias in team.bias.items() if bias.episodes):
            lines.append((team.team, f"bias of {name}", *cells(bias, team.episodes, "+z.3f")))
    return why.under("CCE on successful episodes, and each judge's bias against it", lines)


def _place(unit: str, number: int) -> str:
    """What follows a link to the replay, to say which item it is."""
    return {"episode": "", "seat": f" (seat {number + 1})"}.get(unit, f"?action={number}")


def _disagreements(report: StudyReport, base: str) -> Iterator[str]:
    """List disagreements with the consensus or, if there is no such pair, between raters."""
    pairs = [pair for pair in report.pairs if pair.sources[0] == CONSENSUS]
    for pair in pairs or [pair for pair in report.pairs if pair.sources[1].kind == "rater"]:
        rows = [
            (
                *map(answer_of, (found.first, found.second)),
                "an open tie: settle it first"
                if found.open_tie
                else f"{base}/episodes/{found.episode}/replay{_place(report.unit, found.action)}",
            )
            for found in pair.disagreements[:_SHOWN_DISAGREEMENTS]
        ]
        total = len(pair.disagreements)
        some = f", the first {len(rows)} (--json has all)" if total > len(rows) else ""
        if rows:
            yield f"{total:,} disagreement(s){some}\n{table([(*pair.raters, 'replay'), *rows])}"
