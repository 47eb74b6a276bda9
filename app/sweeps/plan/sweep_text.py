"""Writes a sweep's settings as the file and as the command that give that sweep."""

import json
import shlex
from typing import Any

from app.sweeps.plan.sweep_file import SweepSettings

# Each flag is named after its key, but these take one value at a time.
_FLAGS = {"suites": "suite", "tasks": "task", "teams": "team", "conditions": "condition"}
# The width of the form's preview.
_LINE = 54


def file_text(settings: SweepSettings) -> str:
    # JSON's quotes keep YAML from reading a name such as `no` or `1e3` as something else.
    lines = (f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in _given(settings).items())
    return "".join(lines)


def command_text(settings: SweepSettings) -> str:
    """Return the command for a POSIX shell. The settings may have only keys that have a flag."""
    given = _given(settings)
    lines = [shlex.join(["agentworld", "sweep", given.pop("name")])]
    for key, value in given.items():
        flag = f"--{_FLAGS.get(key, key).replace('_', '-')}"
        for one in value if isinstance(value, list) else [value]:
            words = flag if one is True else shlex.join([flag, str(one)])
            if len(lines[-1]) + len(words) < _LINE:
                lines[-1] += f" {words}"
            else:
                lines.append(f"  {words}")
    return " \\\n".join(lines)


def _given(settings: SweepSettings) -> dict[str, Any]:
    return {"name": settings.name} | settings.model_dump(exclude_none=True)
