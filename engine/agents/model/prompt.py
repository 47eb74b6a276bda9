"""A seat's system prompt, which never changes in an episode. Every model gets the same one."""

from collections.abc import Iterator
from string import Template
from typing import Any

from engine.agents.model.reply_parser import TEXT_CALL
from engine.errors import did_you_mean
from engine.world.briefing import Briefing
from engine.world.briefing_text import rules_text, seat_text, task_text

# What all seats share comes first, so that they also share a provider's prefix cache.
TEMPLATE = "$rules\n\n$tools\n\n$task\n\n$seat"
PLACEHOLDERS = ("rules", "tools", "task", "seat")

_HOW = (
    "## How to act\n"
    "After each call you are told its result, what you heard and what you see now. Teammates "
    "never see the text of your reply. "
)
_NATIVE = _HOW + "Answer every time with exactly one tool call."
_TEXT = _HOW + (
    f"End every reply with exactly one call, as JSON on a line of its own: {TEXT_CALL}\n"
    "These are the tools. An argument marked ? can be left out."
)


def system_prompt(briefing: Briefing, template: str | None, *, text_mode: bool) -> str:
    """Fill in the user's template, or the default. In text mode it also describes the tools."""
    form = Template(template or TEMPLATE)
    tools = "\n".join([_TEXT, *map(tool_in_words, briefing.guide.tools)]) if text_mode else _NATIVE
    text = form.substitute(
        rules=rules_text(briefing.guide.house),
        tools=tools,
        task=task_text(briefing.guide),
        seat=seat_text(briefing),
    )
    if briefing.step and "seat" not in form.get_identifiers():
        # A worker that is not told its step could only guess.
        text = f"{text}\n\n{briefing.step}"
    # In text mode there is no other way to learn of the tools.
    return f"{text}\n\n{tools}" if text_mode and "tools" not in form.get_identifiers() else text


def template_problems(template: str) -> Iterator[str]:
    """Yield what is wrong with a user's prompt template."""
    known = ", ".join(f"${name}" for name in PLACEHOLDERS)
    for number, line in enumerate(template.split("\n"), 1):
        if not Template(line).is_valid():
            yield f"line {number}: write `$$` for a dollar sign."
        for name in Template(line).get_identifiers():
            if name not in PLACEHOLDERS:
                hint = did_you_mean(name, PLACEHOLDERS) or f" There are {known}."
                yield f"line {number}: there is no placeholder `${name}`.{hint}"
    if not Template(template).get_identifiers():
        yield f"it uses none of {known}, so a model would not know what to do."


def tool_in_words(tool: dict[str, Any]) -> str:
    """Describe a tool's schema in one line of text."""
    fields, required = tool["parameters"]["properties"], tool["parameters"]["required"]
    arguments = ", ".join(
        f"{name}{'' if name in required else '?'}: {'|'.join(field.get('enum', [field['type']]))}"
        for name, field in fields.items()
    )
    notes = [f"`{name}`: {f['description']}" for name, f in fields.items() if "description" in f]
    return " ".join([f"- {tool['name']}({arguments}): {tool['description']}", *notes])
