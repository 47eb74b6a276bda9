"""A finding, and its kinds."""

from typing import Self

import msgspec

from engine.events import Action, LostTurn, RoundEnd

TRUE_STATE_KINDS = {
    "early_complete": "Retired too early",
    "surplus_gathering": "Surplus gathering",
    "duplicate_gathering": "Duplicate gathering",
    "unused_hand_over": "Hand-over never used",
    "repeated_refusal": "Repeated a refused action",
    "long_idling": "Long idling",
    "clash": "Commits that clashed",
    "failed_post": "Post not filled once",
    "dead_end": "Crafted a dead end",
    "left_undone": "Left undone",
    "knocked_out": "Knocked out",
    "starving": "Starving",
    "freezing": "Freezing",
    "lost_turn_run": "Run of lost turns",
}
JUDGED_KINDS = {
    "repeated_question": "Asked again what was answered",
    "wrong_recipient": "Wrong role or recipient",
    "false_claim": "False claim about items",
}
FINDING_KINDS = TRUE_STATE_KINDS | JUDGED_KINDS


class Finding(msgspec.Struct, frozen=True):
    """One mistake at one moment, with a sentence that describes it."""

    # Null for a lost turn, and for what happened as a round ended.
    action: int | None
    # The event that it is about.
    seq: int
    round: int
    seat: str
    kind: str
    text: str
    # The judge that found it. Null for a finding from the true state.
    judge: str | None = None

    @classmethod
    def at(cls, action: Action, kind: str, text: str, judge: str | None = None) -> Self:
        return cls(action.number, action.seq, action.round, action.seat, kind, text, judge)

    @classmethod
    def without_action(cls, event: LostTurn | RoundEnd, seat: str, kind: str, text: str) -> Self:
        return cls(None, event.seq, event.round, seat, kind, text)
