"""The thirteen tools. To add one, write its module and list its class here."""

from engine.world.tools.attack_entity import AttackEntity
from engine.world.tools.build_structure import BuildStructure
from engine.world.tools.chat import Chat
from engine.world.tools.complete import Complete
from engine.world.tools.craft_item import CraftItem
from engine.world.tools.equip_item import EquipItem
from engine.world.tools.harvest_resource import HarvestResource
from engine.world.tools.interact import Interact
from engine.world.tools.move_character import MoveCharacter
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
