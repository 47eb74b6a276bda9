"""Formats an analysis for the terminal. Every figure names its method."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from annotation.cce import CceFigures, JudgeAudit, TraceFigures
from annotation.methods import CCE_METHODS
from app.analysis import (
    ASKING_ASSUMPTIONS,
    JUDGING_ASSUMPTIONS,
    CceRequest,
    EpisodeScore,
    JudgeSpending,
    JudgingEstimate,
    merge_findings,
)
from app.cli.console.terminal import Output, one_line, table, wrapped
from app.formatting import dollars, percent
from engine.fold import LOST_TURNS_LIMIT
from engine.text import counted

Rows = Iterator[tuple[str, str]]
_COUNTS = ("CALLS", "TOKENS IN", "TOKENS OUT")
_MOST_NUMBERS = 12


def report(scores: Sequence[EpisodeScore]) -> str:
    """Format one episode's scores, of which there is one for each judge, and its findings."""
    first = scores[0]
    status = first.view.figures.status
    outcome = "has no known outcome" if status == "unverified" else status
    parts = [f"Episode {first.episode} {outcome}."]
    # Judges that had nothing to trace share one view.
    for paragraphs in dict.fromkeys(tuple(_method(score)) for score in scores):
        parts += paragraphs
    return "\n\n".join([*parts, _findings(scores), *map(one_line, first.notes)])


def problem(score: EpisodeScore) -> str | None:
    """Say why the analysis is incomplete and how to continue, or return None if it is not."""
    if score.error:
        return (
            f"{one_line(score.error)}\nEvery verdict so far is stored. To go on, run the same "
            "command again: it asks only for what is missing."
        )
    if not score.unjudged:
        return None
    return (
        f"`{one_line(str(score.view.judge))}` has no readable verdict on "
        f"{counted(len(score.unjudged), 'action')}. Run it again with --judge to ask about those."
    )


def show_judges_estimate(
    output: Output, found: JudgingEstimate, request: CceRequest, **subject: str
) -> None:
    """Print what judges would cost. `subject` names what they judge, as in `sweep="pilot"`."""
    value = subject | {"method": request.method} | asdict(found)
    if not found.judges:
        output.show(value, f"{counted(found.to_trace, 'win')} to trace. It calls no model.")
        return
    work, basis, rows = ["TO TRACE", "CHATS TO REVIEW"], JUDGING_ASSUMPTIONS, []
    if request.asks:
        work, basis = ["EPISODES TO ASK"], ASKING_ASSUMPTIONS
    for one in found.judges:
        left = [one.to_review] if request.asks else [one.to_trace, one.to_review]
        counts = (*left, one.calls, one.input_tokens, one.output_tokens)
        rows.append((one.judge, *(f"{count:,}" for count in counts), one.cost_text))
    lines = [
        table([("JUDGE", *work, *_COUNTS, "COST"), *rows]),
        "",
        wrapped(f"An estimate; no model was called. {basis}"),
    ]
    lines += [wrapped(one_line(judge.note)) for judge in request.judges if judge.note]
    lines.append(wrapped(found.summary))
    if (cap := request.max_cost) and found.spent + (found.cost or 0) > cap:
        lines.append(f"The cap of ${cap:g} would stop it before the end.")
    output.show(value, "\n".join(lines))


def _method(score: EpisodeScore) -> Iterator[str]:
    figures = score.view.figures
    name, trace = CCE_METHODS[figures.method].title.lower(), figures.progress or figures
    yield f"{_about(figures)}\n{table([*_headline(figures, name), *_judging(score)])}"
    if figures.many_lost_turns and not figures.question:
        yield _lost_turns(figures)
    measure = f"{name} {'progress share' if figures.progress else 'CCE'}"
    measure = "share marked" if figures.question else measure
    if figures.by_team:
        parts = [(part.team, part.actions, part.contributing) for part in figures.by_team]
        yield table([("MADE BY", "ACTIONS", "COUNTED FOR CCE"), *parts])
        measure += ", this team's actions"
    shares = [(seat, _share(share)) for seat, share in trace.per_seat.items()]
    yield table([("SEAT", measure.upper()), *shares])
    if trace.hand_overs:
        head = ("FROM ROLE", "TO ROLE", "HAND-OVERS", "COUNTED", f"{name.upper()} EDGES")
        rows = [
            (h.giver, h.receiver, h.transfers, h.contributing, h.edges) for h in trace.hand_overs
        ]
        yield table([head, *rows])


def _about(figures: CceFigures) -> str:
    if figures.judge is None:
        return CCE_METHODS[figures.method].description
    by = f"by the judge {figures.judge} under guideline {figures.guideline}"
    if figures.question:
        return one_line(f'Not CCE: the answers to "{figures.question}", {by}.')
    if figures.progress:
        return one_line(f"The progress made, traced {by}.")
    if figures.is_papers:
        return one_line(f"The paper's CCE, {by}.")
    return one_line(f"CCE {by}, which asks the paper's question with other rules.")


def _lost_turns(figures: CceFigures) -> str:
    lost, turns = figures.lost_turns, figures.total + figures.lost_turns
    return (
        f"Warning: over {LOST_TURNS_LIMIT:.0%} lost turns: {lost:,} of {turns:,} "
        f"({percent(lost / turns)}). They are no actions, which raises CCE. Go by per turn."
    )


def _headline(figures: CceFigures, name: str) -> Rows:
    title, total = name.capitalize(), figures.total
    if figures.question:
        marked = figures.progress.progress_share if figures.progress else figures.share
        yield "Share marked", _ratio(marked, figures.progress or figures, total)
    elif figures.progress is None:
        yield f"{title} CCE", _ratio(figures.cce, figures, total)
        of = f"{len(figures.contributing):,} of {counted(figures.turns, 'turn')}: seats x rounds"
        per_turn = "unknown" if figures.per_turn is None else f"{figures.per_turn:.3f} ({of})"
        yield "Per turn", per_turn
    else:
        scored = "0 (a failed episode scores 0), by definition"
        # That 0 does not come from a judge.
        measure = "CCE" if figures.judge and figures.cce == 0 else f"{title} CCE"
        yield measure, scored if figures.cce == 0 else "not scored"
        share = _ratio(figures.progress.progress_share, figures.progress, total)
        yield f"{title} progress share", f"{share}; this is not CCE"
    if figures.method != "judge":
        measure = "progress share" if figures.progress else "ratio"
        yield "Chat's share of actions", _share(figures.chat_share)
        yield f"{title} {measure} without chat", _share((figures.progress or figures).without_chat)


def _judging(score: EpisodeScore) -> Rows:
    usage = score.view.usage
    if usage and score.unjudged:
        yield "Unjudged actions", _numbers(score.unjudged)
    for audit in score.view.audits:
        yield f"Audit: {CCE_METHODS[audit.against].audit_label}", _audit(audit)
    if usage:
        yield "Trace", _spent(usage)
    if (review := score.review) and review.messages:
        left = len(review.unreviewed)
        read = f"{review.messages - left:,} of {counted(review.messages, 'message')} reviewed"
        yield "Chat", read + (f"; nothing is known of the other {left:,}" if left else "")
        if review.usage.calls:
            yield "Chat review", _spent(review.usage)
    elif usage and not review:
        yield "Chat", "not reviewed: the episode has no ledger or true state"


def _ratio(share: float | None, trace: TraceFigures, total: int) -> str:
    credited = f"{len(trace.contributing):,} of {counted(total, 'action')}"
    if share is not None:
        return f"{share:.3f} ({credited})"
    if trace.bounds is None:
        return "unknown (no actions)"
    low, high = trace.bounds
    return f"unknown, from {low:.3f} to {high:.3f} ({credited}, {len(trace.unjudged):,} unjudged)"


def _audit(audit: JudgeAudit) -> str:
    unjudged = f"; {audit.unjudged:,} unjudged" if audit.unjudged else ""
    if audit.missed_share is None:
        return f"none to check{unjudged}"
    which = f": {_numbers(audit.missed)}" if audit.missed else ""
    missed = f"{len(audit.missed):,} of {audit.checked:,} ({audit.missed_share:.3f})"
    return f"the judge missed {missed}{which}{unjudged}"


def _spent(usage: JudgeSpending) -> str:
    read, written = (
        "unknown" if n is None else f"{n:,}" for n in (usage.input_tokens, usage.output_tokens)
    )
    split = f"{usage.split_calls:,} split to fit the context" if usage.split_calls else "none split"
    faulty = f", {usage.faulty_calls:,} with a faulty reply" if usage.faulty_calls else ""
    dropped = f"; not sent: {', '.join(usage.dropped_settings)}" if usage.dropped_settings else ""
    return (
        f"{counted(usage.calls, 'stored call')} ({split}{faulty}); tokens {read} in, {written} "
        f"out; cost {dollars(usage.cost)}{dropped}"
    )


def _findings(scores: Sequence[EpisodeScore]) -> str:
    found = sorted(merge_findings(f for s in scores for f in s.findings), key=lambda f: f.seq)
    if not found:
        is_reviewed = any(score.review and not score.review.unreviewed for score in scores)
        return "No findings." if is_reviewed else "No findings from the log."
    is_fork = bool(scores[0].view.figures.by_team)
    rows = [
        (
            "-" if f.action is None else f.action,
            f.round,
            f"{f.seat}, {f.team or 'replaced'}" if is_fork else f.seat,
            f.title,
            ", ".join([f.judge or "the log", *f.also_by]),
            f.text,
        )
        for f in found
    ]
    return table([("ACTION", "ROUND", "SEAT", "FINDING", "FROM", "WHAT HAPPENED"), *rows])


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.3f}"


def _numbers(actions: Sequence[int]) -> str:
    more = len(actions) - _MOST_NUMBERS
    listed = ", ".join(f"#{number}" for number in actions[:_MOST_NUMBERS])
    return listed + (f" and {more:,} more" if more > 0 else "")
