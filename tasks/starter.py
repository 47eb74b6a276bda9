"""What an author starts from: a commented task, and a JSON Schema for editors."""

import json
from pathlib import Path

from engine.errors import InputError
from engine.userfiles import user_path
from engine.world.task import Task
from engine.world.tiles import map_names

SCHEMA_NAME = "task.schema.json"
STARTER = Path(__file__).with_name("starter.yaml")


def schema_text() -> str:
    """The JSON Schema of a task file."""
    schema = Task.model_json_schema()
    schema["properties"]["map"]["examples"] = map_names()
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(head | schema | {"title": "AgentWorld Sandbox task"}, indent=2) + "\n"


def write_starter(name: str) -> Path:
    """Write a new task file, with the schema beside it for editors. Return the task's path."""
    path = user_path(name)
    if path.suffix.lower() not in (".yaml", ".yml"):
        path = Path(f"{path}.yaml")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(STARTER.read_text(encoding="utf-8"))
        if not (schema := path.with_name(SCHEMA_NAME)).exists():
            schema.write_text(schema_text(), encoding="utf-8")
    except OSError as error:
        is_taken = isinstance(error, FileExistsError) and path.exists()
        cause = "it exists already. Choose another name" if is_taken else error.strerror
        raise InputError(f"Cannot write {path}: {cause}.") from None
    return path
