"""Agent names, as in `--team`: `scripted:noise=0.3`, `openai/gpt-5-mini`, `mine.py:MyAgent`."""

import hashlib
import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from engine.agents.providers.redaction import looks_like_key
from engine.errors import InputError
from engine.userfiles import user_path

AgentKind = Literal["scripted", "random", "idle", "remote", "custom", "model"]

BUILT_IN: tuple[AgentKind, ...] = ("scripted", "random", "idle", "remote")
TEAM_FILE_SUFFIXES = (".yaml", ".yml", ".json")
_CUSTOM = re.compile(r"(?is).+\.py(:[^:/\\]*)?")
# Some providers read a URL or a path out of a model's name, so it can hold neither.
_MODEL = re.compile(r"(?!.*(//|\.\.))[A-Za-z0-9][A-Za-z0-9_.:/@+=~-]{0,255}(?<!/)")


def agent_kind(name: str) -> AgentKind:
    """Return the kind of agent that a name from `parse_agent_name` stands for."""
    if _CUSTOM.fullmatch(name):
        return "custom"
    return next((kind for kind in BUILT_IN if name.partition(":")[0] == kind), "model")


def scripted_noise(name: str) -> float:
    """Return P of `scripted:noise=P`, or 0 for plain `scripted`."""
    return float(name.partition("=")[2] or 0)


def agent_label(name: str) -> str:
    """Return the name as it is shown: a custom agent's without its folder."""
    return Path(name).name if agent_kind(name) == "custom" else name


def params_label(params: Mapping[str, Any] | None) -> str:
    """Return what a label ends in for these params, such as ` (depth=2 every=5)`."""
    words = [f"{name}={_param_text(value)}" for name, value in sorted((params or {}).items())]
    return f" ({_shortened(' '.join(words), 100)})" if words else ""


def _param_text(value: Any) -> str:
    is_word = isinstance(value, str) and re.fullmatch(
        r"(?!(true|false|null)\Z)[^\W\d][\w.-]*", value
    )
    text = value if is_word else json.dumps(value, sort_keys=True, ensure_ascii=False)
    # A comma separates the lead from the workers in a workflow team's label.
    return _shortened(text, 32).replace(",", ";")


def _shortened(text: str, most: int) -> str:
    """Cut long text, and add a hash so that different texts stay different."""
    if len(text) <= most:
        return text
    return f"{text[: most - 9]}...{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def mark_scripted(label: str, names: list[str]) -> str:
    """Add "(scripted)" to a label that hides it, so that results never pass for a model's."""
    scripted = [agent_kind(name) == "scripted" for name in names]
    if not any(scripted) or "scripted" in label.lower().replace("unscripted", ""):
        return label
    return f"{label} ({'scripted' if all(scripted) else 'partly scripted'})"


def parse_agent_name(text: str, folder: Path) -> str:
    """Validate a name and return its stored form. A custom agent's path starts at `folder`."""
    name = text.strip()
    if looks_like_key(name):
        raise InputError("That looks like a key, not a team. Keys go in environment variables.")
    if _CUSTOM.fullmatch(name):
        return _custom(name, folder)
    if name.lower().endswith(TEAM_FILE_SUFFIXES):
        raise InputError("A team file cannot name another team file.")
    word, colon, option = name.partition(":")
    if word in ("static", "dynamic", "saved"):
        raise InputError(
            f"`{word}` is no agent. As a team, write {word}:{'FILE' if word == 'saved' else 'LEAD'}"
            ",WORKERS. In a team file, give a `lead` or a `workflow`."
        )
    if word == "scripted" and colon:
        return _noisy(option)
    if word in BUILT_IN:
        if colon:
            raise InputError(f"`{word}` takes no option; `scripted:noise=0.3` does.")
        return word
    stem = re.split(r"[^a-z]", word.lower())[0]
    if "/" not in word and (close := get_close_matches(stem, BUILT_IN, n=1, cutoff=0.72)):
        meant = "scripted:noise=P" if "noise" in name else close[0]
        raise InputError(f"There is no team `{name[:80]}`. Did you mean `{meant}`?")
    if not _MODEL.fullmatch(name):
        what = "A URL is not a team" if "://" in name else f"There is no team `{name[:80]}`"
        raise InputError(
            f"{what}. Give scripted, random, idle, remote, a model such as openai/gpt-5-mini, "
            "file.py:Class or a team file (.yaml)."
        )
    return name


def parse_class_name(text: str, folder: Path) -> str:
    """Validate `file.py:Class` and return its stored form. Its path starts at `folder`."""
    if not _CUSTOM.fullmatch(name := text.strip()):
        raise InputError(
            f"Write it as file.py:Class. For a model or a built-in team, such as `{name[:80]}`, "
            "the key is `model`."
        )
    return _custom(name, folder)


def _noisy(option: str) -> str:
    given = re.fullmatch(r"\s*noise\s*=\s*([0-9]+\.?[0-9]*|\.[0-9]+)", option)
    if not given or (noise := float(given[1])) > 1:
        raise InputError(
            f"Write `scripted:noise=P` with P from 0 to 1, not `scripted:{option[:40]}`."
        )
    # One spelling for one team, since results are grouped by label.
    return f"scripted:noise={noise}" if noise else "scripted"


def _custom(name: str, folder: Path) -> str:
    file, _, class_name = name.rpartition(":")
    if not class_name.isidentifier():
        raise InputError(f"Name the class too, as in `{(file or name)}:MyAgent`.")
    path = user_path(file, folder).resolve()
    if not path.is_file():
        raise InputError(f"Cannot load `{name}`: there is no file {path}.")
    return f"{path}:{class_name}"
