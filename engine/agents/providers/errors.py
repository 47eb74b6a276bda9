"""The errors of a model call that got no reply, and the record of one failed attempt."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

from engine.agents.providers.error_table import SAID_TO_RETRY, ErrorRule, FailureKind, find_rule
from engine.errors import RunError
from engine.events import Usage


class ModelError(RunError):
    """A model call got no reply. The message names the cause and holds no key."""

    # What the provider counted for the attempts that were made, if anything.
    usage: Usage | None = None


class NonRetryableError(ModelError):
    """Repeating the request cannot help: a wrong key, an unknown model, a refused request."""


class ModelUnusable(NonRetryableError):
    """No request to this model can succeed: the key, account, model or a setting is wrong."""


class PromptCut(ModelUnusable):
    """The server silently truncates each prompt, and has done so for some calls."""


class ContentFiltered(NonRetryableError):
    """The provider's content filter blocked this request. Another request may get through."""


class RetriesExhausted(ModelError):
    """The provider stayed busy or unreachable through every retry."""


class ContextOverflow(ModelError):
    """The request is longer than the model can read."""


class ToolsRefused(NonRetryableError):
    """The model does not support native tool calls."""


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
    def rule(self) -> ErrorRule:
        is_retryable = self.retry_after is not None or self.headers.get("x-should-retry") == "true"
        codes = [*self.codes, SAID_TO_RETRY] if is_retryable else self.codes
        return find_rule(self.status, codes, self.finish, self.text)

    @property
    def kind(self) -> FailureKind:
        return self.rule.kind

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
