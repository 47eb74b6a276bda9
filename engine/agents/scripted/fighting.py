"""The jobs of a fight: gathering the party, fighting, and reviving a seat."""

from collections import Counter
from dataclasses import dataclass, field

from engine.agents.protocol import Call
from engine.agents.scripted import messages
from engine.agents.scripted.jobs import Job
from engine.agents.scripted.knowledge import NEAR, Knowledge, tile_of
from engine.agents.scripted.travel import WAIT, nearest, track, walk_to
from engine.world.placements import MonsterSpec
from engine.world.rules import SIGHT, has_skills
from engine.world.things import Fields
from engine.world.tiles import within

# Rounds that a party waits, past the planned time, for a member that is late.
PATIENCE = 4
# Rounds that a fighter waits at an empty home, before it takes the monster to be dead elsewhere.
_HOME_PATIENCE = 6


def is_near_team(know: Knowledge, monster: Fields) -> bool:
    """Whether a monster is near any seat. Fighters let it come, so that they meet it together."""
    seats = [know.now.me, *(thing for thing in know.now.in_sight if thing["kind"] == "seat")]
    return any(within(tile_of(monster), tile_of(seat), NEAR) for seat in seats)


def is_guarded(know: Knowledge) -> bool:
    """Whether a teammate who can fight is in sight."""
    members = know.guide.members
    return any("combat" in members[id_].skills for id_ in know.in_sight if id_ in members)


def may_be_ambushed(know: Knowledge) -> bool:
    """Whether some monster can come from out of sight and strike before the seat's next turn."""
    return any(min(kind.chases, kind.stride) > SIGHT for kind in know.rules.monsters.values())


def best_gear(know: Knowledge) -> Call | None:
    """Return the call that equips a better weapon or armour, if the seat holds one."""
    for slot in ("weapon", "armour"):
        held = {name: know.rules.items[name] for name in know.holdings}
        worth = {
            name: (item.warm and know.guide.cold > 0, item.damage + item.armour, know.wears(name))
            for name, item in held.items()
            if item.slot == slot and has_skills(know.skills, item.skill)
        }
        if worth and not know.wears(best := max(worth, key=worth.__getitem__)):
            return Call("equip_item", {"item": best})
    return None


@dataclass(eq=False, kw_only=True)
class Rally(Job):
    """Gathers the party before it sets out, since a boss heals what a lone fighter does to it."""

    party: list[str]
    met: set[str] = field(default_factory=set)

    def waiting_for(self) -> str:
        return f"I am at {self.point and self.point.place}. We set out once all of us are here."

    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        # Leaves a turn after seeing the last of them, so that the last sees this seat too.
        all_met = self.met >= set(self.party)
        self.met |= {self.seat, *know.in_sight}
        is_called = any(said.text in map(messages.alone, self.party) for said in know.now.chat)
        if all_met or is_called or know.now.round > self.due + PATIENCE:
            return None
        return walk_to(know, self.point) or best_gear(know) or WAIT


@dataclass(eq=False, kw_only=True)
class Fight(Job):
    """Fights until all targets are seen defeated. A healer only keeps near."""

    strikes: bool = True
    # By monster: the rounds spent at its home with no sight of it.
    missed: Counter[str] = field(default_factory=Counter)

    @property
    def turns(self) -> int:
        return 2 * len(self.targets) + 1

    def next_call(self, know: Knowledge) -> Call | None:
        alive = [id_ for id_ in self.targets if know.last_seen.get(id_, {}).get("hp") != 0]
        alive = [id_ for id_ in alive if self.missed[id_] < _HOME_PATIENCE or id_ in know.in_sight]
        if not alive:
            return None
        monster = nearest(know, [id_ for id_ in alive if id_ in know.in_sight] or alive)
        needed = know.rules.monsters[know.guide.things[monster].spec.name].only_hurt_by
        if needed and know.holdings[needed]:
            arming = None if know.wears(needed) else Call("equip_item", {"item": needed})
        else:
            arming = best_gear(know)
        if arming:
            return arming
        seen, spec = know.in_sight.get(monster), know.guide.things[monster].spec
        goal = isinstance(spec, MonsterSpec) and know.guide.places.get(spec.marches_to or "")
        on_its_way = seen and goal and not within(tile_of(seen), goal.tile, NEAR)
        if not seen or (on_its_way and not is_near_team(know, seen)):
            call = track(know, monster)
            self.missed[monster] += call is WAIT and _should_be_home(know, monster)
            return call
        if self.strikes:
            return _call_for_help(know, seen) or Call("attack_entity", {"target": monster})
        near = within(tile_of(seen), know.tile, 5)
        return WAIT if near else Call("move_character", {"target": monster})


def _should_be_home(know: Knowledge, monster: str) -> bool:
    spec = know.guide.things[monster].spec
    assert isinstance(spec, MonsterSpec)
    is_due = know.is_briefed(monster) and spec.arrives <= know.now.round
    return is_due and not spec.marches_to and not know.rules.monsters[spec.name].boss


def _call_for_help(know: Knowledge, monster: Fields) -> Call | None:
    """Call teammates to a losing fight. One that this seat saw on the way may still be waiting."""
    me, text = know.now.me, messages.alone(know.seat)
    is_losing = monster["boss"] and me["hp"] * 2 < me["max_hp"] and not is_guarded(know)
    if is_losing and know.can_chat and not know.was_said(text):
        return Call("chat", {"message": text})
    return None


@dataclass(eq=False, kw_only=True)
class Revive(Job):
    """Walks to a seat that is knocked out, and uses an item on it."""

    tool = "use_item"
    patient: str
    item: str

    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        is_up = know.last_seen.get(self.patient, {}).get("hp")
        if self.done or is_up or not know.holdings[self.item]:
            return None
        if self.patient in know.in_sight:
            return self.call(item=self.item, target=self.patient)
        return walk_to(know, know.told_at.get(self.patient, self.point)) or WAIT
