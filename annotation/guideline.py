"""Guidelines: the versioned question and rules that both judges and raters are given."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.errors import InputError
from engine.userfiles import read_text, user_path

_SHIPPED = Path(__file__).with_name("guidelines")
DEFAULT_GUIDELINE = "v1"


@dataclass(frozen=True)
class Guideline:
    """A guideline's name and its Markdown text."""

    name: str
    text: str

    @property
    def version(self) -> str:
        """The name and a hash of the words. After an edit, old verdicts are not reused."""
        words = " ".join(self.text.split())
        return f"{self.name}-{hashlib.sha256(words.encode()).hexdigest()[:8]}"

    @property
    def question(self) -> str:
        """The question that it asks, which is its first line."""
        return self.text.partition("\n")[0].lstrip("# ")


@cache
def is_paper_guideline(version: str | None) -> bool:
    """Whether a guideline version has the same words as the shipped one, under any name."""
    words = shipped_guideline().version.rpartition("-")[2]
    return version is not None and version.rpartition("-")[2] == words


def shipped_guideline_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.md"))


def shipped_guideline(name: str = DEFAULT_GUIDELINE) -> Guideline:
    """Load a guideline that comes with the package. Raises InputError for an unknown name."""
    if name not in (names := shipped_guideline_names()):
        raise InputError(f"There is no guideline `{name}`. Choose from {', '.join(names)}.")
    return _read(_SHIPPED / f"{name}.md")


def find_guideline(name_or_path: str) -> Guideline:
    """Load a guideline by name or path. It may read any file: never pass it HTTP input."""
    path = user_path(name_or_path)
    return _read(path) if path.suffix or len(path.parts) > 1 else shipped_guideline(name_or_path)


def _read(path: Path) -> Guideline:
    if not (text := read_text(path).strip()):
        raise InputError(f"{path} is empty.")
    return Guideline(path.stem, text)
