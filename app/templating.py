"""How templates are filled, for pages and for exported files. It brings in no server."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def new_environment() -> Environment:
    """Everything put into a template is escaped, so text stays text."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # For a word of a command that a page suggests.
    templates.filters["shell_word"] = shlex.quote
    return templates
