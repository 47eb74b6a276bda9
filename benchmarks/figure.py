"""A measured figure beside its target."""

from dataclasses import dataclass


class NotMeasured(Exception):
    """A line lacks something that it needs. The message says what."""


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    # How to write the value and the target, such as "{:.2f}x".
    form: str
    # What the value was worked out from, the peer's own figure included.
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        too_low = self.at_least is not None and not self.value >= self.at_least
        return too_low or (self.at_most is not None and not self.value <= self.at_most)

    def __str__(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        targets = [f"{word} {self.form.format(b)}" for word, b in bounds.items() if b is not None]
        verdict = "MISSED" if self.is_missed else "met" if targets else ""
        target = f" (target: {', '.join(targets)})" if targets else ""
        line = f"{verdict:<8}{self.what}: {self.form.format(self.value)}{target}"
        return f"{line}\n{'':<8}{self.detail}" if self.detail else line
