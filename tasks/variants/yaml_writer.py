"""Writes a task's data as YAML that reads like a file written by hand."""

import io
import json
import textwrap
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import FoldedScalarString

WIDTH = 100
# Each of these starts a paragraph of the file, and is never written on one line.
_SECTIONS = ("variant", "seats", "things", "events", "goal", "rules", "plan")
_ORDER = ("title", "category", "map", "rounds", "story", "hunger", "cold", "variant")


def task_yaml(data: dict[str, Any]) -> str:
    """The text of a task file, with its keys in the usual order."""
    keys = [key for key in _ORDER if key in data] + [key for key in data if key not in _ORDER]
    yaml, out = YAML(), io.StringIO()
    yaml.indent(mapping=2, sequence=4, offset=2)
    # Nothing is folded but the story, whose breaks are set below.
    yaml.width = 1_000_000
    for key in keys:
        out.write("\n" if key in _SECTIONS else "")
        yaml.dump({key: _section(key, data[key])}, out)
    return out.getvalue()


def _section(key: str, value: Any) -> Any:
    if key == "story" and "\n" not in value:
        lines = textwrap.wrap(value, WIDTH - 2, break_long_words=False, break_on_hyphens=False)
        story = FoldedScalarString(" ".join(lines))
        story.fold_pos = [len(" ".join(lines[:n])) for n in range(1, len(lines))]
        return story
    return _styled(value, 0, blocks={"seats": 2, "rules": 2, "plan": 2}.get(key, key in _SECTIONS))


def _styled(value: Any, depth: int, blocks: int) -> Any:
    """Below the first `blocks` levels, whatever fits on a line is written on one."""
    if not isinstance(value, dict | list):
        return value
    node: Any
    if isinstance(value, dict):
        # Seats lose what a change has emptied; `{}` elsewhere is an item with no properties.
        kept = {k: v for k, v in value.items() if v or k not in ("skills", "bag", "gear", "brief")}
        node = CommentedMap({k: _styled(v, depth + 1, blocks) for k, v in kept.items()})
    else:
        node = CommentedSeq(_styled(v, depth + 1, blocks) for v in value)
    if depth >= blocks and len(json.dumps(value).replace('"', "")) < WIDTH - 12 - 2 * depth:
        node.fa.set_flow_style()
    return node
