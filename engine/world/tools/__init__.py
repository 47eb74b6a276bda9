"""The tools that seats can call. To add one, write a module here with a subclass of `Tool`."""

import json
import pkgutil
import re
from importlib import import_module
from typing import Any

from engine.world.house_rules import HouseRules
from engine.world.tools.tool import Tool

__all__ = [
    "ALL_SCHEMAS",
    "ALL_TOOLS",
    "CALL_TEMPLATES",
    "STANDARD_TOOLS",
    "describe_call",
    "schemas_under",
]

# In the order in which agents are told of them. Any other tool follows, by its module's name.
STANDARD_TOOLS = (
    *("move_character", "harvest_resource", "attack_entity", "craft_item", "transfer_items"),
    *("equip_item", "use_item", "trade_item", "build_structure", "interact"),
    *("chat", "sleep", "complete"),
)


def _find_tools() -> dict[str, type[Tool]]:
    modules = [import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]
    found = {
        value.name(): value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Tool) and value is not Tool
    }
    return {name: found[name] for name in (*STANDARD_TOOLS, *found)}


# By name, with those that only a condition brings.
ALL_TOOLS = _find_tools()
ALL_SCHEMAS = {name: tool.schema() for name, tool in ALL_TOOLS.items()}
CALL_TEMPLATES = {name: tool.call_templates for name, tool in ALL_TOOLS.items()}

# Those of an episode with no condition.
TOOLS = {name: tool for name, tool in ALL_TOOLS.items() if tool.is_offered(HouseRules())}
SCHEMAS = {name: ALL_SCHEMAS[name] for name in TOOLS}


def schemas_under(house: HouseRules) -> dict[str, dict[str, Any]]:
    """The schemas of an episode's tools, by name, as its seats are told of them."""
    return {
        name: schema | {"description": house.wording.get(name, schema["description"])}
        for name, schema in ALL_SCHEMAS.items()
        if name not in house.without and ALL_TOOLS[name].is_offered(house)
    }


def describe_call(tool: str, args: dict[str, Any], *, is_foreign: bool = False) -> str:
    """A call in a few words for people, such as "give 2 log to mage".

    A refused call may hold any JSON, and a missing argument shows as "?". With `is_foreign` the
    arguments are just listed, since another engine's tools differ even where their names do not.
    """

    def shown(name: str) -> str:
        value = args.get(name, "?")
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def fill(found: re.Match[str]) -> str:
        return shown("item").replace("_", " ") if found[1] == "item" else shown(found[1])

    if is_foreign or tool not in CALL_TEMPLATES:
        given = ", ".join(f"{name}={shown(name)}" for name in args)
        return f"{tool.replace('_', ' ')} {given}".strip()
    templates = CALL_TEMPLATES[tool]
    key = next((key for key in templates if args.get(key) not in (None, "")), "")
    return re.sub(r"\{(\w+)\}", fill, templates[key])
