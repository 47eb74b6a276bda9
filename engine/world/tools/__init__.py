"""The thirteen tools. To add one, write its module and list its class here."""

from typing import Any

from engine.world.house_rules import HouseRules
from engine.world.tools.attack_entity import AttackEntity
from engine.world.tools.build_structure import BuildStructure
from engine.world.tools.chat import Chat
from engine.world.tools.complete import Complete
from engine.world.tools.craft_item import CraftItem
from engine.world.tools.equip_item import EquipItem
from engine.world.tools.harvest_resource import HarvestResource
from engine.world.tools.interact import Interact
from engine.world.tools.move_character import MoveCharacter
from engine.world.tools.post_note import PostNote
from engine.world.tools.sleep import Sleep
from engine.world.tools.tool import Tool
from engine.world.tools.trade_item import TradeItem
from engine.world.tools.transfer_items import TransferItems
from engine.world.tools.use_item import UseItem

_ALL: list[type[Tool]] = [
    MoveCharacter,
    HarvestResource,
    AttackEntity,
    CraftItem,
    TransferItems,
    EquipItem,
    UseItem,
    TradeItem,
    BuildStructure,
    Interact,
    Chat,
    Sleep,
    Complete,
]
TOOLS = {tool.name(): tool for tool in _ALL}
SCHEMAS = {name: tool.schema() for name, tool in TOOLS.items()}

# With the one that only a condition brings.
ALL_TOOLS = TOOLS | {PostNote.name(): PostNote}
ALL_SCHEMAS = SCHEMAS | {PostNote.name(): PostNote.schema()}


def schemas_under(house: HouseRules) -> dict[str, dict[str, Any]]:
    """An episode's tools, as its seats are told of them."""
    return {
        name: schema | {"description": house.wording.get(name, schema["description"])}
        for name, schema in (ALL_SCHEMAS if house.has_board else SCHEMAS).items()
        if name not in house.without
    }
