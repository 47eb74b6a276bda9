"""Writes a study's figures, and their limits, as a methods paragraph for a paper."""

from collections.abc import Iterator

from annotation.stats import RESAMPLES
from annotation.study.report import CONSENSUS, AgreementReport, SourcePair
from engine.text import counted


def methods_paragraph(
    report: AgreementReport, guideline: str, *, held_out: bool = False, pool: str = ""
) -> str:
    """Write the paragraph. The raters read `guideline`; `pool` says which episodes were in it."""
    if not report.labels:
        return f"No {report.given_by} has labelled an item of this part of the study yet."
    return " ".join(_sentences(report, guideline, held_out, pool))


def _sentences(report: AgreementReport, guideline: str, held_out: bool, pool: str) -> Iterator[str]:
    raters = sum(row.labels > 0 for row in report.raters)
    who = counted(raters, "human rater" if report.given_by == "person" else "model rater")
    episodes = counted(report.episodes, "held-out episode" if held_out else "episode")
    unit, chat, strata = report.unit, "", ""
    if unit == "action":
        chat, strata = f" ({report.chat_items} of them chat)", " and by chat against other actions"
    items = "" if unit == "episode" else f"{counted(report.items, unit)}{chat} from "
    yield (
        f"We sampled {items}{episodes} of "
        f"{counted(report.teams, 'team')}, stratified by team{strata}."
    )
    which = f" ({pool})" if pool else ""
    yield f"We drew from a pool of {counted(report.pool_episodes, 'episode')}{which}."
    yield f"Under guideline {guideline}, {who} gave {counted(report.labels, 'label')}."
    if report.given_by == "model":
        yield "These labels are model-labelled, so they are no validation against people."
    if report.complete < report.items:
        yield f"Only {report.complete} of the {report.items} {unit}s have all their labels."
    winner = "majority" if len(report.answers) == 2 else "most frequent answer"
    yield (
        f'We treated "unsure" ({counted(report.unsure, "label")}) as an abstention and took the '
        f"{winner} as the consensus, which exists for {counted(report.with_consensus, unit)}."
    )
    if report.ties_settled:
        yield f"The study's owner settled {counted(report.ties_settled, 'tie')}."
    if report.ties_open:
        yield f"We left out {counted(report.ties_open, 'unsettled tie')}."
    if unvoted := report.items - report.with_consensus - report.ties_open:
        yield f'We left out {counted(unvoted, unit)} with no label other than "unsure".'
    if report.alpha.alpha is not None:
        alpha = f"{report.alpha.alpha:z.2f} (n = {report.alpha.n}, unweighted)"
        yield f"Krippendorff's alpha among the raters was {alpha}."
    judged = [p for p in report.pairs if p.sources[0] == CONSENSUS and p.sources[1].kind == "judge"]
    # One with no verdict at all has no part in the study.
    asked = report.items - report.unasked
    judged = [pair for pair in judged if not 0 < asked == report.unjudged[pair.raters[1]]]
    for pair in judged:
        yield _about_judge(pair, guideline, report)
    if not judged:
        yield f"No judge has given a verdict on these {unit}s yet."
    finished = [pair for pair in judged if pair.n and not pair.unfinished]
    if finished and (unasked := report.unasked_with_consensus):
        yield (
            f"Of those with a consensus, a judge's figures leave out {counted(unasked, 'action')} "
            "that it is not asked about: success actions, and those of episodes lost with no "
            "progress."
        )
    if finished:
        yield (
            f"Unless called unweighted, agreement and kappa are weighted by each {unit}'s inverse "
            "chance of being sampled."
        )
    if any(pair.interval for pair in finished):
        yield f"Intervals are expanded percentile intervals from {RESAMPLES:,} episode resamples."


def _about_judge(pair: SourcePair, guideline: str, report: AgreementReport) -> str:
    judge = pair.sources[1]
    under = "" if judge.guideline == guideline else f", under guideline {judge.guideline},"
    name = judge.name + under
    if pair.unfinished:
        asked = report.items - report.unasked
        judged = asked - report.unjudged[pair.raters[1]]
        return (
            f"The judge {name} has a verdict on only {judged} of {counted(asked, report.unit)}, so "
            "we give no figure for it."
        )
    if pair.agreement is None:
        return f"The judge {name} has no verdict on an item with a consensus."
    undefined = "undefined, since both always gave the same answer"
    kappa = undefined if pair.kappa is None else f"{pair.kappa:z.2f}"
    spread = "95% CI {:z.2f} to {:z.2f}".format(*pair.interval) if pair.interval else "no interval"
    plain = "" if pair.unweighted_kappa is None else f" and kappa {pair.unweighted_kappa:z.2f}"
    return (
        f"The judge {name} agreed with the consensus on {pair.agreement:.1%} of {report.unit}s "
        f"(n = {pair.n}; Cohen's kappa {kappa}; {spread}). The effective sample size was "
        f"{pair.effective_n:.0f}. Unweighted, agreement was {pair.unweighted_agreement:.1%}{plain}."
    )
