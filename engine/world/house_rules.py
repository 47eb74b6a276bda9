"""The rules of play that a condition can change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

_WHILE_DISCUSSING = ("chat", "sleep")


@dataclass(frozen=True)
class HouseRules:
    """Settings that the world obeys. The defaults are the usual game."""

    without: tuple[str, ...] = ()
    has_board: bool = False
    # So many rounds of chat only come first, and there is no chat after them.
    discussion: int = 0
    # What each seat has in a round: turns, and calls to `chat` that do not use one up.
    turns: int = 1
    free_messages: int = 0
    sees_teammates: bool = True
    has_oracle: bool = False
    has_docs: bool = True
    has_plan: bool = False
    # These two come from the task, and not from a condition.
    is_stationary: bool = False
    has_commits: bool = False
    # What seats are told in place of a line of `briefing_text.RULES` or a tool's description, by
    # its name. Any other name adds a line to the rules, and an empty text removes one.
    wording: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_extra_turns(self) -> bool:
        return self.turns > 1 or self.free_messages > 0

    def but(self, *, without: tuple[str, ...] = (), says: Mapping[str, str], **more: Any) -> Self:
        """A copy with changes. `without` removes more tools, and `says` adds to `wording`."""
        wording = {**self.wording, **says}
        return replace(self, without=self.without + without, wording=wording, **more)

    def allows(self, tool: str, round_: int) -> bool:
        """Whether one of the episode's tools can be called in this round."""
        if round_ <= self.discussion:
            return tool in _WHILE_DISCUSSING
        return not (self.discussion and tool == "chat")
