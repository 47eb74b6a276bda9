"""Writes a workflow as YAML that a person can read and edit."""

from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from engine.workflow.language import Workflow


def as_yaml(workflow: Workflow) -> str:
    yaml, text = YAML(), StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 100
    yaml.dump(_styled(workflow.as_data()), text)
    return text.getvalue()


def _styled(value: Any, key: str = "") -> Any:
    if key == "instruction":
        return LiteralScalarString(f"{value}\n")
    if key == "results":
        names = CommentedSeq(value)
        names.fa.set_flow_style()
        return names
    if isinstance(value, dict):
        return {name: _styled(inner, name) for name, inner in value.items()}
    return [_styled(inner) for inner in value] if isinstance(value, list) else value
