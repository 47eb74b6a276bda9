"""What makes two episodes the same one. If any of it changes, the old episode no longer counts."""

import ast
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import engine
from app.experiments import lineup
from app.store.sweep_info import SweepTask, SweepTeam
from engine.agents.model import prompt
from engine.agents.naming import kind_of, label_of
from engine.agents.teams import TeamSpec
from engine.world.rules import RULES_VERSION
from tasks.proof import planner_key

# What each part of a team's key stands for, in words.
PARTS = {
    "rules": "the rules",
    "settings": "its settings",
    "prompt": "its prompt",
    "wording": "the wording that seats are sent",
    "endpoint": "its endpoint",
    "code": "its code",
    "planner": "the scripted planner",
    "draws": "the random team's code",
}
# Kept beside the parts, and no part of an identity.
EARLIER_ENDPOINT = "earlier_endpoint"
# None of these changes what a model is sent or what it answers.
_INCIDENTAL = ("label", "price", "timeout", "retries", "key_env")
_ADDRESSES = ("endpoint", "api_base")
# Under engine/: the modules whose text can reach a seat.
_WORDING = (
    "agents/model/memory.py",
    "agents/model/prompt.py",
    "agents/model/reading.py",
    "agents/model/transcript.py",
    "agents/plain.py",
    "agents/planning.py",
    "conditions/*.py",
    "world/*.py",
    "world/tools/*.py",
)
_LEADS = "workflow/*.py"
_SCRIPTED_LEAD = "workflow/scripted/*.py"
_RANDOM = "agents/baselines.py"
_ONLY_FOR_AUTHORS = ("checks.py", "scenario.py", "task.py", "audit.py", "naming.py", "outline.py")
_ENGINE = Path(engine.__file__).parent


def identity_of(
    task: SweepTask, team: SweepTeam, condition: str, order: str, seed: int, repeat: int
) -> str:
    key = {part: digest for part, digest in team.key.items() if part in PARTS}
    return _digest([task.id, task.hash, team.label, key, condition, order, seed, repeat])


def team_key(team: TeamSpec) -> dict[str, str]:
    """A digest for each of the PARTS that bears on this team."""
    kinds, names = lineup.kinds(team), lineup.agent_names(team)
    parts: dict[str, Any] = {
        "rules": RULES_VERSION,
        "settings": _plain(lineup.without(team, *_INCIDENTAL, *_ADDRESSES, "prompt")),
    }
    if "model" in kinds:
        data = team.model_dump(mode="json")
        parts["prompt"] = [prompt.TEMPLATE, sorted(_values(data, ("prompt",)))]
        parts["endpoint"] = sorted(
            (where, url.rstrip("/")) for where, url in _values(data, _ADDRESSES)
        )
    if kinds & {"model", "custom"}:
        parts["wording"] = _wording(*_WORDING, *([_LEADS] if team.lead else []))
    if "custom" in kinds:
        files = (Path(name.rpartition(":")[0]) for name in names if kind_of(name) == "custom")
        parts["code"] = sorted(_code(file) for file in files)
    if "scripted" in kinds:
        parts["planner"] = [planner_key(), team.lead and _source(_SCRIPTED_LEAD)]
    if "random" in kinds:
        parts["draws"] = _source(_RANDOM)
    return {name: _digest(value) for name, value in parts.items()}


def changes(old: dict[str, str], new: dict[str, str]) -> str:
    """In words. Empty if there are none."""
    return " and ".join(words for part, words in PARTS.items() if old.get(part) != new.get(part))


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def _plain(team: dict[str, Any]) -> dict[str, Any]:
    """The same wherever its code is kept, and after a later version has added a field."""

    def placeless(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        named = {"model": label_of(name)} if isinstance(name := value.get("model"), str) else {}
        return {key: placeless(inner) for key, inner in value.items()} | named

    return {key: placeless(value) for key, value in team.items() if value}


def _values(data: Any, keys: tuple[str, ...], where: str = "") -> Iterator[tuple[str, str]]:
    for key, value in data.items() if isinstance(data, dict) else ():
        if key in keys and isinstance(value, str):
            # The whole team's endpoint is the same one whether a flag or a file gave it.
            yield where.removeprefix("/default"), value
        yield from _values(value, keys, f"{where}/{key}")


@cache
def _source(pattern: str) -> str:
    return _digest([file.read_text(encoding="utf-8") for file in sorted(_ENGINE.glob(pattern))])


@cache
def _wording(*patterns: str) -> str:
    """The text in the source, so that nobody has to remember to raise a version."""
    files = {file for pattern in patterns for file in _ENGINE.glob(pattern)}
    texts: set[str] = set()
    for file in (file for file in files if file.name not in _ONLY_FOR_AUTHORS):
        notes = set()
        for node in ast.walk(ast.parse(file.read_bytes())):
            # A class's docstring stays in: a tool's is its description.
            if isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef):
                notes |= {line.value for line in node.body[:1] if isinstance(line, ast.Expr)}
            elif isinstance(node, ast.Constant) and node not in notes:
                texts |= {node.value} if isinstance(node.value, str) else set()
    return _digest(sorted(texts - {""}))


def _code(file: Path) -> list[str]:
    """The file, and those in and below its folder that it imports, directly or not."""
    sources: dict[Path, bytes] = {}
    waiting = [file]
    while waiting:
        if (path := waiting.pop()) not in sources:
            with suppress(OSError, SyntaxError, ValueError):
                sources[path] = path.read_bytes().replace(b"\r\n", b"\n")
                waiting += _imported(ast.parse(sources[path]), path, file.parent)
    return sorted(hashlib.sha256(source).hexdigest() for source in sources.values())


def _imported(tree: ast.AST, importer: Path, folder: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            start, names = folder, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = importer.parents[: node.level][-1] if node.level else folder
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            path = start
            for step in filter(None, name.split(".")):
                path /= step
                yield from filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))
