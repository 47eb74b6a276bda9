"""The Jinja environment for pages and exported files. It imports no web server."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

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
    # `shell_word` is for a word of a command that a page suggests.
    templates.filters.update(shell_word=shlex.quote, with_code=_with_code)
    # As pairs, since their order matters and `tojson` sorts keys.
    templates.globals["call_templates"] = {
        tool: list(by_argument.items()) for tool, by_argument in CALL_TEMPLATES.items()
    }
    return templates


def _with_code(message: str) -> Markup:
    """Return a message with its `quoted` parts set as code. The rest stays text."""
    pieces = [message] if message.count("`") % 2 else message.split("`")
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(p) if number % 2 else p for number, p in enumerate(pieces))
