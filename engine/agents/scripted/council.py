"""When members report what they hold, and when they plan.

They do so in round 1, and again whenever one of them learns of a surprise, or finds that a turn of
its seat was not its own choice, as in a fork. Every member must come to the same reports, or their
plans would differ.
"""

from engine.agents.scripted import talk


class Council:
    def __init__(self, seat: str) -> None:
        self._seat = seat
        # By seat: its report.
        self.reports: dict[str, str] = {}
        # The first round in which every report is in.
        self._closes = 2
        self._is_astray = False
        self._is_planned = False

    def hear(self, sender: str, round_: int, text: str) -> bool:
        """True if this opens a new council."""
        if opens := round_ >= self._closes and text.startswith(talk.PLAN_AGAIN):
            # Seats that acted earlier in this round can only answer in the next.
            self.reports, self._closes, self._is_planned = {}, round_ + 2, False
        if round_ < self._closes and talk.holdings_in(text) is not None:
            self.reports[sender] = text
            self._is_astray &= sender != self._seat
        return opens

    def went_astray(self) -> None:
        self._is_astray = True

    def reconsider_alone(self) -> None:
        """A lone seat needs nobody's report in order to plan again."""
        if self._is_astray:
            self._is_astray = self._is_planned = False

    def is_open(self, round_: int) -> bool:
        return round_ < self._closes

    def owes_report(self, round_: int) -> bool:
        return self._seat not in self.reports if self.is_open(round_) else self._is_astray

    def take_up_planning(self) -> bool:
        """True once for each set of reports."""
        is_due, self._is_planned = not self._is_planned, True
        return is_due
