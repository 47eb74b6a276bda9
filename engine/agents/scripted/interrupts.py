"""What a member does before its job: heal, eat, share news, defend, keep warm, wait at a gate."""

from engine.agents.protocol import Call
from engine.agents.scripted import messages
from engine.agents.scripted.fighting import best_gear, is_guarded, is_near_team
from engine.agents.scripted.jobs import InteractJob, Job, interaction
from engine.agents.scripted.knowledge import Knowledge, tile_of
from engine.agents.scripted.travel import WAIT, nearest
from engine.world.placements import GateSpec
from engine.world.rules import FULL, MAX_MESSAGE, STRIDE, WARM_RADIUS, has_skills
from engine.world.tiles import steps_between, within


class Interrupts:
    """The urgent actions of one member. `plan` says what teammates need to hear or be given."""

    def __init__(self, know: Knowledge, plan: list[Job]) -> None:
        self._know = know
        others = [job for job in plan if job.seat != know.seat]
        self._sought = [id_ for job in others for id_ in job.targets if not know.is_briefed(id_)]
        self._awaited = [
            job.until_open
            for job in others
            if isinstance(job, InteractJob) and job.until_open and not job.permanent
        ]
        self._owed = {getattr(j, "item", None) for j in plan if j.seat == know.seat and j.tool}
        self._owed |= {point.subject for point in know.guide.goal}
        self._barred_by: str | None = None
        self._warming = False

    def call(self) -> Call | None:
        """Return the most urgent call, or None if the job can go on."""
        self._barred_by = messages.barring_gate_in(self._know.result) or self._barred_by
        return (
            self._aid()
            or self._eat(only_if_starving=True)
            or self._tell()
            or self._defend()
            or self._eat(only_if_starving=False)
            or self._keep_warm()
            or self._at_gate()
        )

    def fire(self) -> str | None:
        """The nearest warm station that the seat can name, if the task is cold."""
        know, fires = self._know, []
        for id_, listing in know.guide.things.items():
            station, seen = listing.spec.name, know.last_seen.get(id_)
            if listing.spec.kind == "site" and seen and seen["stage"] == seen["stages"]:
                station = know.rules.structures[station].becomes or ""
            elif listing.spec.kind != "station" or not (seen or know.is_briefed(id_)):
                continue
            is_lit = station and know.rules.stations[station].warm and id_ not in know.ruined
            fires += [id_] if is_lit else []
        return nearest(know, fires) if fires and know.guide.cold else None

    def by_the_fire(self) -> Call:
        """Walk to the nearest fire, or wait beside it."""
        know, fire = self._know, self.fire()
        if fire and not within(know.position(fire) or know.tile, know.tile, WARM_RADIUS - 1):
            return Call("move_character", {"target": fire})
        return WAIT

    def _usable(self, effect: str) -> dict[str, int]:
        know = self._know
        items = {name: know.rules.items[name] for name in know.now.me["bag"]}
        able = {name: item for name, item in items.items() if has_skills(know.skills, item.skill)}
        return {name: getattr(item, effect) for name, item in able.items() if getattr(item, effect)}

    def _aid(self) -> Call | None:
        know = self._know
        seats = [know.now.me, *(t for t in know.now.in_sight if t["kind"] == "seat")]
        for seat in sorted(seats, key=lambda seat: seat["hp"]):
            items = self._usable("heals" if seat["hp"] else "revives")
            if items and seat["hp"] * 5 <= seat["max_hp"] * 3:
                return Call("use_item", {"item": next(iter(items)), "target": seat["id"]})
        return None

    def _eat(self, *, only_if_starving: bool) -> Call | None:
        food, meals = self._know.now.me["food"], self._usable("feeds")
        if not meals or food is None:
            return None
        meal = max(meals, key=meals.__getitem__)
        # Food that the plan has this seat pass on, sell or hold is eaten only to stay alive.
        spare = meal not in self._owed and food + meals[meal] <= FULL and not only_if_starving
        is_starving = food <= self._know.guide.hunger
        return Call("use_item", {"item": meal}) if spare or is_starving else None

    def _tell(self) -> Call | None:
        know = self._know
        found = [id_ for id_ in self._sought if id_ in know.in_sight and id_ not in know.told_at]
        news = [
            *know.now.me["clues"],
            *(messages.found(id_, tile_of(know.in_sight[id_])) for id_ in found),
            *(messages.opened(gate) for gate in self._awaited if know.is_open(gate)),
        ]
        fresh = [text for text in dict.fromkeys(news) if not know.was_said(text[:MAX_MESSAGE])]
        if fresh and know.can_chat:
            return Call("chat", {"message": " ".join(fresh)[:MAX_MESSAGE]})
        return None

    def _defend(self) -> Call | None:
        know = self._know
        attackers = [messages.attacker_in(notice) for notice in know.now.notices]
        guarded = is_guarded(know)
        for thing in sorted(know.now.in_sight, key=lambda thing: thing.get("hp", 0)):
            if thing["kind"] != "monster" or not thing["hp"] or thing["boss"]:
                continue
            species = know.rules.monsters[thing["type"]]
            if species.only_hurt_by or not species.chases or not is_near_team(know, thing):
                continue
            if "combat" in know.skills or (thing["id"] in attackers and not guarded):
                return best_gear(know) or Call("attack_entity", {"target": thing["id"]})
        return None

    def _keep_warm(self) -> Call | None:
        know, warmth = self._know, self._know.now.me["warmth"]
        if warmth is None:
            return None
        if any(know.rules.items[item].warm for item in know.holdings):
            return best_gear(know)
        if (fire := self.fire()) is None:
            return None
        tile = know.position(fire) or know.tile
        turns = steps_between(tile, know.tile) // STRIDE + 1
        is_warm = within(tile, know.tile, WARM_RADIUS)
        must_go = not is_warm and warmth <= know.guide.cold * turns
        self._warming = warmth < FULL // 2 if self._warming else must_go
        return (self._light_a_fire() or self.by_the_fire()) if self._warming else None

    def _light_a_fire(self) -> Call | None:
        """Build a fire in sight that lacks only what the seat holds, which saves a walk."""
        know = self._know
        for site in (thing for thing in know.now.in_sight if thing["kind"] == "site"):
            station = know.rules.structures[site["type"]].becomes
            is_last = site["stage"] == site["stages"] - 1 and not site["work"]
            has_all = all(know.holdings[item] >= n for item, n in site["needs"].items())
            if station and know.rules.stations[station].warm and is_last and has_all:
                return Call("build_structure", {"site": site["id"]})
        return None

    def _at_gate(self) -> Call | None:
        know, gate = self._know, self._barred_by
        if not gate or gate in know.ruined or know.in_sight.get(gate, {"open": True})["open"]:
            self._barred_by = None
            return None
        spec = know.guide.things[gate].spec
        assert isinstance(spec, GateSpec)
        has_key = spec.key is None or know.holdings[spec.key]
        can_open = spec.by_hand and has_key and has_skills(know.skills, spec.skill)
        return (can_open and interaction(know, gate)) or WAIT
