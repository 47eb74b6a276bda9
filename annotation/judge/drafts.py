"""Finds verdicts that release 0.1 took from a draft: from reasoning, or from a cut-off reply."""

from collections.abc import Mapping, Sequence

import msgspec

from annotation.judge.replies import actions_named, answer_in
from annotation.judge.verdict_store import JudgeCall
from engine.agents.providers.reply_text import parse_reply_text

DRAFT = "Its verdicts were only a draft in the judge's reasoning, and have been withdrawn."


def withdraw_drafts(
    calls: Sequence[JudgeCall], contributes: Mapping[int, bool | None]
) -> tuple[list[JudgeCall], set[int]]:
    """Return the calls with a fault added to each draft, and the actions whose verdicts to delete.

    `contributes` has each stored verdict's yes or no, or None for a chat review. Applying this to
    its own result changes nothing.
    """
    marked, withdrawn = [], set[int]()
    for call in calls:
        taken = _taken_from(call)
        answer = answer_in(parse_reply_text(call.reply, call.finish_reason))
        if is_draft := not taken <= actions_named(answer):
            withdrawn |= taken
        elif not call.split:
            withdrawn -= taken
        faults = [DRAFT, *call.faults]
        marked.append(msgspec.structs.replace(call, faults=faults) if is_draft else call)
    withdrawn &= contributes.keys()
    # A no was kept out of the evidence for earlier actions, so their verdicts rest on it. If it
    # proves a no again, their requests are the same, and the stored replies answer them for free.
    last_no = max((n for n in withdrawn if contributes[n] is False), default=0)
    return marked, withdrawn | {number for number in contributes if number < last_no}


def _taken_from(call: JudgeCall) -> set[int]:
    """The actions whose verdicts came from this call.

    A fault about one action starts with its number, as in `#12: ...`. If the first fault does not,
    it is about the whole reply.
    """
    if call.faults and not call.faults[0].startswith("#"):
        return set()
    faulty = {fault.partition(":")[0] for fault in call.faults}
    return {number for number in call.asked if f"#{number}" not in faulty}
