"""The Jinja environment for pages and exported files. It imports no web server."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from engine.world.tools import CALL_TEMPLATES


def new_environment() -> Environment:
    """Return an environment that escapes every value and rejects undefined names."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # For a word of a command that a page suggests.
    templates.filters["shell_word"] = shlex.quote
    # As pairs, since their order matters and `tojson` sorts keys.
    templates.globals["call_templates"] = {
        tool: list(by_argument.items()) for tool, by_argument in CALL_TEMPLATES.items()
    }
    return templates
