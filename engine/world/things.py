"""The things in the world, seats included. The state is a table of them by id."""

from operator import attrgetter
from typing import Any, ClassVar, Literal, cast

import msgspec

from engine.world.tiles import Tile

# A thing as JSON: its fields, and its `kind`.
Fields = dict[str, Any]


class Thing(msgspec.Struct, tag_field="kind", tag=str.lower, kw_only=True):
    """Anything with a position. `public` names the fields that a seat in sight can see.

    Replace its lists and dicts, and never change them in place: stored effects share them.
    """

    kind: ClassVar[str]
    public: ClassVar[tuple[str, ...]] = ()

    id: str
    type: str
    x: int
    y: int
    # Part of the state only once an event has set it.
    ruined: bool | msgspec.UnsetType = msgspec.UNSET

    # Read so often that a property written in Python shows in the profile.
    tile = cast(Tile, property(attrgetter("x", "y")))

    def __init_subclass__(cls) -> None:
        cls.kind = cls.__name__.lower()

    @property
    def on(self) -> bool:
        """Whether it is pulled, held, built or defeated, as a gate that it opens requires."""
        return False

    @property
    def spent(self) -> bool:
        """Whether nothing is left to do with it, so that another of its type is preferred."""
        return self.on


class Seat(Thing):
    """A character. Its `type` is its role. It is knocked out while `hp` is 0."""

    public = ("hp", "max_hp", "retired")

    hp: int
    max_hp: int
    sight: int
    skills: dict[str, int]
    bag: dict[str, int]
    gear: dict[str, str]
    food: int | None
    warmth: int | None
    clues: list[str]
    retired: bool = False
    # The bytes that it can still send. Part of the state only where a channel limits them.
    allowance: int | msgspec.UnsetType = msgspec.UNSET

    @property
    def active(self) -> bool:
        return self.hp > 0 and not self.retired

    def has(self, item: str) -> int:
        return self.bag.get(item, 0) + (item in self.gear.values())


class Node(Thing):
    """A resource that can be harvested `stock` more times."""

    public = ("stock",)

    stock: int
    regrows_in_round: int = 0

    @property
    def spent(self) -> bool:
        return not self.stock


class Monster(Thing):
    public = ("hp", "max_hp", "boss")

    hp: int
    max_hp: int
    boss: bool
    home: list[int]

    @property
    def on(self) -> bool:
        return self.hp == 0


class Station(Thing):
    pass


class Site(Thing):
    """A building site. `stage` counts finished stages; the next still lacks `needs` and `work`."""

    public = ("stage", "stages", "needs", "work")

    stage: int
    stages: int
    needs: dict[str, int]
    work: int

    @property
    def on(self) -> bool:
        return self.stage == self.stages


class Merchant(Thing):
    """A trader. An item that is not in `stock` never runs out."""

    public = ("stock",)

    stock: dict[str, int]


class Gate(Thing):
    public = ("open",)

    open: bool = False
    closes_after_round: int = 0


class Lever(Thing):
    public = ("pulled",)

    pulled: bool = False
    resets_after_round: int = 0

    @property
    def on(self) -> bool:
        return self.pulled


class Plate(Thing):
    public = ("held",)

    held: bool = False

    @property
    def on(self) -> bool:
        return self.held


class Portal(Thing):
    pass


class Chest(Thing):
    public = ("open",)

    items: dict[str, int]
    open: bool = False

    @property
    def spent(self) -> bool:
        return self.open


class Pile(Thing):
    public = ("items",)

    items: dict[str, int]

    @property
    def spent(self) -> bool:
        return not self.items


class Sign(Thing):
    pass


class Owned(Thing):
    """A thing that only its owner can use, and that only its owner is told of."""

    owner: str


class Workshop(Owned):
    """It is committed once, to the row of its table that is its `choice`."""

    choice: str = ""


class Pool(Thing):
    """It joins two workshops, and runs if they commit the same digit for it."""

    ends: list[str]
    # By workshop, once it is committed.
    digits: dict[str, str] = {}
    flow: Literal["dry", "runs", "burst"] = "dry"

    @property
    def on(self) -> bool:
        return self.flow == "runs"


class Tent(Owned):
    """It is committed once, to the post that is its `choice`."""

    choice: str = ""


class Post(Thing):
    """An open post needs exactly one tent. A closed one needs none."""

    open: bool
    taken_by: list[str] = []

    @property
    def on(self) -> bool:
        return self.open and len(self.taken_by) == 1


class Bench(Owned):
    """It makes one part, by one of its `recipes`, from the part of the bench that it `follows`."""

    follows: str
    recipes: list[Fields]
    # Whether its recipes are final, and what changed as it settled.
    settled: bool
    changed: Literal["", "recipes", "stock"] = ""
    made: str = ""
    # Whether the part that it made can lead to no win.
    dead_end: bool = False

    @property
    def on(self) -> bool:
        return bool(self.made) and not self.dead_end


_ALWAYS_PUBLIC = ("kind", "id", "type", "x", "y", "ruined")
# By kind: the fields that others can see.
PUBLIC = {kind.kind: (*_ALWAYS_PUBLIC, *kind.public) for kind in Thing.__subclasses__()}


def as_fields(thing: Thing) -> Fields:
    """All of a thing's fields, as the log stores them."""
    fields = {"kind": thing.kind, **msgspec.structs.asdict(thing)}
    if thing.ruined is msgspec.UNSET:
        del fields["ruined"]
    if fields.get("allowance") is msgspec.UNSET:
        del fields["allowance"]
    return fields


def as_seen(thing: Thing) -> Fields:
    """What others can see of a thing."""
    fields: Fields = {"kind": thing.kind}
    for name in thing.public:
        fields[name] = getattr(thing, name)
    fields["id"], fields["type"], fields["x"], fields["y"] = thing.id, thing.type, thing.x, thing.y
    if thing.ruined is not msgspec.UNSET:
        fields["ruined"] = thing.ruined
    return fields


def public_part(kind: str, fields: Fields) -> Fields:
    """What others can see of a thing in a log, or of a change to it."""
    public = PUBLIC.get(kind, _ALWAYS_PUBLIC)
    return {key: value for key, value in fields.items() if key in public}
