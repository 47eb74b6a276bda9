"""What `--dry-run` prints for judges, on an episode, a sweep or a study."""

from dataclasses import asdict

from app.analysis.judge_estimate import JUDGING_ASSUMPTIONS, JudgingEstimate
from app.analysis.request import CceRequest
from app.cli.console.terminal import Output, one_line, table, wrapped
from engine.text import counted

_HEAD = ("JUDGE", "TO TRACE", "CHATS TO REVIEW", "CALLS", "TOKENS IN", "TOKENS OUT", "COST")


def give_judges_estimate(
    output: Output, found: JudgingEstimate, order: CceRequest, **subject: str
) -> None:
    """`subject` names what is judged, as in `sweep="pilot"`."""
    value = subject | {"method": order.method} | asdict(found)
    if not found.judges:
        output.give(value, f"{counted(found.to_trace, 'win')} to trace. It calls no model.")
        return
    rows = []
    for one in found.judges:
        counts = (one.to_trace, one.to_review, one.calls, one.input_tokens, one.output_tokens)
        rows.append((one.judge, *(f"{count:,}" for count in counts), one.cost_text))
    lines = [
        table([_HEAD, *rows]),
        "",
        wrapped(f"An estimate; no model was called. {JUDGING_ASSUMPTIONS}"),
    ]
    lines += [wrapped(one_line(judge.note)) for judge in order.judges if judge.note]
    lines.append(wrapped(found.summary))
    if (cap := order.max_cost) and found.spent + (found.cost or 0) > cap:
        lines.append(f"The cap of ${cap:g} would stop it before the end.")
    output.give(value, "\n".join(lines))
