"""Caps on dollars, tokens or calls in flight, and what counts against them."""

import math
import secrets
from dataclasses import dataclass, field
from typing import Literal

from app.store import Store, spending
from app.store.spending import Balance
from engine.agents.protocol import Halt
from engine.errors import InputError, RunError
from engine.events import Usage

# The cost cap that the browser's forms suggest, in dollars.
FORM_CAP = 5.0


class CapReached(Halt, RunError):
    """No more calls are made: a cap is reached or cannot be enforced. Stored work is kept."""

    def __init__(self, reason: str) -> None:
        super().__init__("stopped", reason)


@dataclass(frozen=True)
class Cap:
    """A limit on what all the calls of one account may use, in any number of processes.

    Args:
        limit: None sets no limit.
        account: Names the work, as in "sweep pilot". By default it is this work alone.
        logged: What the account's stored calls add up to, including any made with no cap.
        unit: Dollars, tokens, or calls in flight.
        name: The first words of a message, as in "The sweep's".
        advice: How to raise the cap, as a sentence.
    """

    limit: float | None
    account: str = field(default_factory=lambda: secrets.token_hex(12))
    logged: float = 0.0
    unit: Literal["cost", "token", "call"] = "cost"
    name: str = "The"
    advice: str = "To go on, raise it."

    @property
    def key(self) -> str:
        return f"{self.unit} {self.account}"

    def amount(self, usage: Usage) -> float | None:
        """Return what a call with this usage counts against the cap, or None if unknown."""
        if self.unit == "call":
            return 1
        if self.unit == "cost":
            return usage.cost
        read, written = usage.input_tokens, usage.output_tokens
        return None if read is None or written is None else read + written

    def spent(self, balance: Balance) -> float:
        """Return what is used. A dead process's calls may be billed, but are not in flight."""
        if self.unit == "call":
            return 0
        return max(balance.logged, self.logged) + balance.estimated + balance.abandoned

    def is_reached_by(self, amount: float) -> bool:
        # A sum of prices can fall short of an equal cap by a rounding error.
        return self.limit is not None and round(amount, 9) >= self.limit

    def reached(self, spent: float) -> str:
        """Return the message that tells the user that the cap is reached."""
        assert self.limit is not None
        limit, used = (
            f"${amount:g}" if self.unit == "cost" else f"{amount:,.0f}"
            for amount in (self.limit, spent)
        )
        return (
            f"{self.name} {self.unit} cap of {limit} is reached, with {used} spent. {self.advice}"
        )


def check_cap(dollars: float | None) -> None:
    """Raise InputError unless `dollars` is None or a valid cost cap."""
    if dollars is not None and not 0 < dollars < math.inf:
        raise InputError(f"The cost cap must be a number of dollars above 0, not {dollars:g}.")


def spent_under(store: Store, cap: Cap) -> float:
    """Read how much of a cap is used, including estimates for unanswered attempts. It blocks."""
    with store.database.reading() as connection:
        return cap.spent(spending.balances(connection, [cap.key])[cap.key])
