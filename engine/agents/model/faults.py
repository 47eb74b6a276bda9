"""What a provider's refusal means. Status codes and litellm's classes differ by provider for the
same cause (a missing key can be a 500), so the wording counts too.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from engine.errors import RunError
from engine.events import Usage


class ModelError(RunError):
    """No reply could be had. The message names the cause and holds no key."""


class Fatal(ModelError):
    """Asking again cannot help: a wrong key, an unknown model, a request that is refused."""


class Barred(Fatal):
    """No other request would fare better: the key, the account or the model's name is wrong."""


class Filtered(Fatal):
    """The provider's content filter blocked this request. Another request may get through."""


class Exhausted(ModelError):
    """The provider stayed busy or out of reach through every retry."""


class ContextOverflow(ModelError):
    """The request is longer than the model can read."""


class ToolsRefused(Fatal):
    """The model takes no native tools."""


class Kind(Enum):
    """What came of an attempt that gave no reply."""

    # These pass, and are retried.
    RATE_LIMITED = auto()
    TIMED_OUT = auto()
    UNAVAILABLE = auto()
    # The model's fault: a lost turn.
    BROKEN_CALL = auto()
    # Our input is too long, and is trimmed.
    TOO_LONG = auto()
    # These end as `error`.
    FILTERED = auto()
    BARRED = auto()
    REFUSED = auto()


_MISSING_KEY = re.compile(
    r"(?i)missing (\w+ ){0,3}(api.?key|credentials)|api.?key.{0,40}(must be set|is required)"
    r"|api.?key.{0,10}not set|(unable to locate|no) credentials|credentials were not found"
)
_BAD_KEY = re.compile(
    r"(?i)api.?key.{0,12}(not valid|invalid|expired)|(invalid|incorrect) api.?key"
)
_NO_CREDIT = re.compile(r"(?i)insufficient.(quota|credit|balance|funds)|credit balance is too low")
_NO_MODEL = re.compile(
    r"(?i)model.{0,40}(not.found|not exist)|(unknown|invalid|no such|not a valid) model"
)
_NOT_INSTALLED = re.compile(r"No module named|Missing \w+ to call|pip install")
_OVERFLOW = re.compile(
    r"(?i)ContextWindowExceeded|context.(length|window|size|limit)|(prompt|input) is too long"
    r"|maximum (prompt|model|sequence) length|input token count.{0,40}exceeds"
)
_NO = (
    r"(not.{0,12}(support|enabled|allowed|permitted|available)|n't support|unsupported"
    r"|unrecognized|unknown|no endpoints|requires --|extra.{0,8}forbidden)"
)
_TOOLS = r"(\btools?\b|tool.(use|choice|call)|function.call)"
_NO_TOOLS = re.compile(rf"(?is){_NO}.{{0,80}}{_TOOLS}|{_TOOLS}.{{0,80}}{_NO}")
_GARBLED_CALL = re.compile(
    r"(?i)tool_use_failed|failed to call a function|(error parsing|failed to parse) tool.call"
)
_CAP = r"max.?(completion.?|output.?|new.?)?tokens"
# In the order in which they are given up, when a refusal names more than one.
_SETTINGS = {
    "cache_control": r"cache_control|prompt caching",
    "provider_fields": r"signature|reasoning_(content|details)|thinking_blocks|provider_specific",
    "temperature": r"temperature",
    "reasoning_effort": r"reasoning|thinking|\beffort",
    "max_tokens": _CAP,
    "max_completion_tokens": _CAP,
    "system_message": r"(system|developer).{0,3}(role|message|instruct|prompt)|role.{0,30}system",
}


@dataclass
class Failure(Exception):
    """One attempt that gave no reply. The text holds no key."""

    status: int | None
    text: str
    headers: Mapping[str, str] = field(default_factory=dict)
    seconds: float = 0.0
    # What the provider counted for it, if it said. It may also bill an attempt that timed out.
    usage: Usage | None = None

    @property
    def kind(self) -> Kind:
        if self.is_overflow:
            return Kind.TOO_LONG
        if self.cause:
            return Kind.BARRED
        if self.is_garbled_call:
            return Kind.BROKEN_CALL
        if "(content_filter)" in self.text or "ContentPolicyViolationError" in self.text:
            return Kind.FILTERED
        if self.status in (429, 529):
            return Kind.RATE_LIMITED
        if self.status == 408:
            return Kind.TIMED_OUT
        return Kind.UNAVAILABLE if self.may_pass else Kind.REFUSED

    @property
    def cause(self) -> str | None:
        """Why nothing that we can change would help, if so."""
        if _MISSING_KEY.search(self.text):
            return "there is no key (for a server that checks none, set it to any text)"
        if self.status == 401 or _BAD_KEY.search(self.text):
            return "the key was refused"
        if self.status == 402 or _NO_CREDIT.search(self.text):
            return "the account is out of credit"
        if self.status == 403:
            return "access was denied"
        if _NOT_INSTALLED.search(self.text):
            return "a package that this provider needs is not installed"
        if self.refuses_tools or self.status not in (400, 404, 422, 500):
            return None
        if self.status == 404 or _NO_MODEL.search(self.text):
            return "the model was not found (check its name and the endpoint)"
        return None

    @property
    def is_overflow(self) -> bool:
        return self.status == 413 or (self.status != 429 and bool(_OVERFLOW.search(self.text)))

    @property
    def is_garbled_call(self) -> bool:
        """Some servers answer with an error when it is the model that wrote a broken call."""
        return self.status in (400, 500) and bool(_GARBLED_CALL.search(self.text))

    @property
    def refuses_tools(self) -> bool:
        return self.status in (400, 404, 422, 500, 501) and bool(_NO_TOOLS.search(self.text))

    @property
    def may_pass(self) -> bool:
        return self.status is None or self.status in (408, 409, 425, 429) or self.status >= 500

    def refused_setting(self, sent: set[str], model: str) -> str | None:
        refusal = self.status == 500 and re.search(_NO, self.text, re.I)
        if self.status not in (400, 422) and not refusal:
            return None
        # A model may be called `x-thinking`.
        text = re.sub(rf"(?<!\w){re.escape(model.rpartition('/')[2])}(?!\w)", "", self.text)
        named = (name for name, words in _SETTINGS.items() if re.search(words, text, re.I))
        return next((name for name in named if name in sent), None)

    @property
    def retry_after(self) -> float | None:
        """The seconds that the provider asks us to wait."""
        headers = {name.lower(): value.strip() for name, value in self.headers.items()}
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", headers.get(name, "")):
                return float(headers[name]) * unit
        if told := re.search(r'retryDelay\W+([0-9]{1,9}(?:\.[0-9]+)?)s"', self.text):
            return float(told[1])
        try:
            when = parsedate_to_datetime(headers.get("retry-after", ""))
        except ValueError:
            return None
        return max(0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())

    def __str__(self) -> str:
        text = re.sub(r"^((litellm\.)?\w+Error: |litellm\.\w+: |\w+Exception - )+", "", self.text)
        text = " ".join("".join(c if c.isprintable() else " " for c in text[:2000]).split())
        return text[:500] + ("..." if len(text) > 500 else "")
