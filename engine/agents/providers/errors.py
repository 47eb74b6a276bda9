"""A failed attempt at a model call, and the errors of a call that got no reply."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

from engine.agents.providers.error_table import SAID_TO_PASS, ErrorRule, FailureKind, outcome_of
from engine.errors import RunError
from engine.events import Usage


class ModelError(RunError):
    """No reply could be had. The message names the cause and holds no key."""

    # What the provider counted for the attempts that were made, if anything.
    usage: Usage | None = None


class NonRetryableError(ModelError):
    """Asking again cannot help: a wrong key, an unknown model, a request that is refused."""


class ModelUnusable(NonRetryableError):
    """No other request would fare better: the key, the account, the model or a setting is wrong."""


class PromptCut(ModelUnusable):
    """The server drops part of each prompt in silence, and has done so for some calls."""


class ContentFiltered(NonRetryableError):
    """The provider's content filter blocked this request. Another request may get through."""


class RetriesExhausted(ModelError):
    """The provider stayed busy or out of reach through every retry."""


class ContextOverflow(ModelError):
    """The request is longer than the model can read."""


class ToolsRefused(NonRetryableError):
    """The model takes no native tools."""


@dataclass
class FailedAttempt(Exception):
    """One attempt that gave no reply. The text holds no key."""

    # The provider's own, which litellm may change. None if it gave no error status.
    status: int | None
    text: str
    # By their names in lower case.
    headers: Mapping[str, str] = field(default_factory=dict)
    seconds: float = 0.0
    # What the provider counted for it, if it said. It may also bill an attempt that timed out.
    usage: Usage | None = None
    codes: Collection[str] = ()
    finish: str = ""

    @cached_property
    def outcome(self) -> ErrorRule:
        passes = self.retry_after is not None or self.headers.get("x-should-retry") == "true"
        codes = [*self.codes, SAID_TO_PASS] if passes else self.codes
        return outcome_of(self.status, codes, self.finish, self.text)

    @property
    def kind(self) -> FailureKind:
        return self.outcome.kind

    @property
    def retry_after(self) -> float | None:
        """The seconds that the provider asks us to wait."""
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", self.headers.get(name, "")):
                return float(self.headers[name]) * unit
        try:
            when = parsedate_to_datetime(self.headers.get("retry-after", ""))
        except ValueError:
            return None
        return max(0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())

    def __str__(self) -> str:
        text = re.sub(r"^((litellm\.)?\w+Error: |litellm\.\w+: |\w+Exception - )+", "", self.text)
        text = " ".join("".join(c if c.isprintable() else " " for c in text[:2000]).split())
        return text[:500] + ("..." if len(text) > 500 else "")
