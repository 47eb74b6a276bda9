"""The names of the chains that a variant adds. Needed chains and decoys draw on the same lists."""

import re
from typing import NamedTuple


class Material(NamedTuple):
    """A raw material and the product that is made of it."""

    node: str
    raw: str
    gathering_skill: str
    station: str
    product: str
    crafting_skill: str


def _materials(*lines: str) -> tuple[Material, ...]:
    return tuple(Material(*line.split()) for line in lines)


GOODS = _materials(
    "resin_tree resin tapping pitch_kettle pitch boiling",
    "lime_outcrop limestone quarrying lime_kiln quicklime limeburning",
    "wild_hive beeswax beekeeping dipping_vat sealing_wax chandlery",
    "madder_patch madder_root rootcutting dye_vat red_dye dyeing",
    "rapeseed_field rapeseed gleaning oil_press fine_oil pressing",
    "alum_shale alum chipping mordant_tub mordant steeping",
    "willow_stand withy coppicing soaking_trough wicker_band basketry",
)
KEYS = _materials(
    "tin_lode tin_nugget panning casting_bench tin_key casting",
    "antler_heap antler beachcombing carving_bench antler_key whittling",
    "soapstone_ledge soapstone flaking seal_lathe stone_seal sealcutting",
)
_VERDICT = re.compile(
    r"(?<![a-z])(real|true|genuine|authentic|correct|needed|required|essential|useful|decoy|fake"
    r"|false|bogus|dummy|counterfeit|spoiled|cracked|useless|worthless|junk)(?![a-z])"
)


def verdict_in(material: Material) -> str | None:
    """A word in the names that says whether the chain is needed, such as `real`, or None."""
    found = _VERDICT.search(" ".join(material).casefold())
    return found[0] if found else None
