"""A briefing in words: the rules of the world, the task, and the seat's own part."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from engine.world import placements as p
from engine.world.briefing import Briefing, Guide, ListedThing, MapPoint
from engine.world.channel import ChannelInfo
from engine.world.house_rules import HouseRules
from engine.world.monsters import LEASH
from engine.world.names import item_list, skill_list
from engine.world.own_things import briefing_lines
from engine.world.rules import (
    EXPOSURE_DAMAGE,
    FULL,
    SIGHT,
    STRIDE,
    WARM_RADIUS,
    Beast,
    Item,
    Items,
    Rules,
    Skills,
)
from engine.world.tools import ALL_TOOLS

# By name, so that a condition can reword one.
RULES = {
    "turn": (
        "You are one seat of a team in a tile world. Each round you get one turn, which is one "
        "tool call."
    ),
    "sight": (
        f"You see all within a radius of {SIGHT}, and walk {STRIDE} steps a turn, round "
        "obstacles and never diagonally. x runs east and y south."
    ),
    "walking": (
        "Tools do their own walking. If the target is too far, the turn goes on walking: call "
        "the same tool again. You can name a fixed thing from afar if the briefing or a clue of "
        "your own gives its place, or you have seen it; otherwise move to its x and y. "
        "Teammates and monsters must be in sight."
    ),
    "privacy": (
        "Teammates cannot see your bag, your brief, what you know or what you think, nor you "
        "theirs."
    ),
    "refusal": "A refused action changes nothing, but costs the turn.",
    "knock-out": "At 0 health you are knocked out and take no turn until a teammate revives you.",
    "goal": (
        "A program checks the goal after every action, and the task ends as soon as it is won. "
        "It does not tell you which parts are met; while you still get turns, the task is not "
        "won."
    ),
}

_DOCS = ("Things", "Recipes", "Items")

_ORDERS = {
    "sequential": "Seats act one after another, in the order listed, and effects land at once.",
    "simultaneous": (
        "All seats choose at the same time, and their actions land in an order that changes each "
        "round, so a teammate may have moved before yours lands."
    ),
}


def rules_text(house: HouseRules) -> str:
    """The general rules, as a condition words them."""
    lines = RULES | {name: text for name, text in house.wording.items() if name not in ALL_TOOLS}
    return "\n- ".join(filter(None, lines.values()))


WORLD_RULES = rules_text(HouseRules())


def public_text(guide: Guide) -> str:
    """The general rules and the task: all that every seat is told."""
    return f"{rules_text(guide.house)}\n\n{task_text(guide)}"


@lru_cache(maxsize=64)
def task_text(guide: Guide) -> str:
    """The task's story, goal, team, things and places."""
    goal = [f"{number}. {point.describe()}" for number, point in enumerate(guide.goal, 1)]
    is_stationary, has_chat = guide.house.is_stationary, "chat" not in guide.house.without
    order = _stationary_order(guide) if is_stationary else _ORDERS[guide.order]
    sections = {
        # A worker in a workflow team is told no title and no goal.
        f"Task: {guide.title}" if guide.title else "Rounds": [
            guide.story,
            f"You have {guide.rounds} rounds. {order}".strip(),
        ],
        "Goal: meet all of these" if goal else "Passwords": [
            *goal,
            *_goal_terms(guide),
            *guide.constraints,
        ],
        "Team": [", ".join(guide.members)] if is_stationary else _bullets(_members(guide)),
        "Channel": _bullets(_channel(guide.channel)) if guide.channel and has_chat else [],
        "Hazards": _bullets(_hazards(guide)),
        "Things": _bullets(_things(guide)),
        "Recipes": _bullets(_recipes(guide.rules)),
        "Items": _bullets(f"{n}: {t}" for n, i in guide.rules.items.items() if (t := _item(i))),
        "Places": [] if is_stationary else list(_places(guide)),
    }
    return "\n\n".join(
        "\n".join([f"## {title}", *filter(None, lines)])
        for title, lines in sections.items()
        if lines and (guide.house.has_docs or title not in _DOCS)
    )


def seat_text(briefing: Briefing) -> str:
    """The private part of a briefing."""
    role = "" if briefing.role == briefing.seat else f", a {briefing.role}"
    brief = f" Only you are told this: {briefing.brief}" if briefing.brief else ""
    if (channel := briefing.guide.channel) and channel.private_links:
        brief += f" Your neighbours: {', '.join(channel.neighbours[briefing.seat]) or 'nobody'}."
    step = f"\n\n{briefing.step}" if briefing.step else ""
    own = "\n".join([" Only you are told of these:", *briefing_lines(briefing.own, briefing.seat)])
    return f"## Your seat\nYou are {briefing.seat}{role}.{brief}{own if briefing.own else ''}{step}"


def _stationary_order(guide: Guide) -> str:
    if len(guide.members) == 1:
        return ""
    if guide.order == "simultaneous":
        return "All seats choose at the same time."
    return "Seats act one after another, in the order listed."


def _channel(channel: ChannelInfo) -> Iterator[str]:
    neighbours = channel.neighbours
    if channel.private_links:
        yield "Only neighbours hear each other. Each seat is told only its own neighbours."
    elif all(len(others) == len(neighbours) - 1 for others in neighbours.values()):
        yield "Every seat can hear every other."
    else:
        links = "; ".join(f"{s}: {', '.join(o) or 'nobody'}" for s, o in neighbours.items())
        yield f"Only neighbours hear each other. These are each seat's neighbours. {links}."
    if channel.allowance:
        yield (
            f"Each seat can send {channel.allowance:,} bytes in the whole task. A message costs "
            f"{channel.fee} bytes plus its text, however many hear it. An ASCII character or space "
            "is 1 byte, and any other 2 to 4. Text that you cannot pay for is cut off."
        )
    if channel.delay:
        when = "in the next round" if channel.delay == 1 else f"1 to {channel.delay} rounds later"
        yield f"A message is read {when}, and is marked with the round in which it was sent."
    if channel.loss:
        yield (
            f"Each message has a {channel.loss * 100:g}% chance of being lost, for each listener "
            "apart. It still costs the same, and neither you nor the listener is told."
        )


def _goal_terms(guide: Guide) -> Iterator[str]:
    if any(point.kind == "activated" for point in guide.goal):
        yield "To activate a thing is to use `interact` on it, or for a gate to get it open."
    if any(point.kind == "reached" for point in guide.goal):
        yield "To reach a place is to end a turn in it, as moving to it by name does."
    if any(getattr(listing.spec, "key", None) for listing in guide.things.values()):
        yield "The seat that uses a locked thing must itself have all it needs. No key is used up."
    if any(getattr(listing.spec, "password", 0) for listing in guide.things.values()):
        yield 'A word of a password is on a sign, or a seat has it under "You know" from the start.'


def _bullets(lines: Iterable[str]) -> list[str]:
    return [f"- {line}" for line in lines]


def _point(point: MapPoint) -> str:
    return point.place or f"{point.tile} in area {point.area}"


def _needs(skill: Skills, *others: str | None) -> str:
    needs = [text for text in (skill_list(skill), *others) if text]
    return f"; needs {', '.join(needs)}" if needs else ""


def _members(guide: Guide) -> Iterator[str]:
    for member, group in groupby(guide.members, key=guide.members.__getitem__):
        seats = ", ".join(group)
        role = "" if seats == member.role else f" ({member.role})"
        down = ", knocked out" if member.knocked_out else ""
        health = "" if member.hp == FULL else f"; {member.hp} health"
        skills = skill_list(member.skills) or "no skills"
        yield f"{seats}{role}: {skills}{health}; starts at {_point(member.start)}{down}"


def _hazards(guide: Guide) -> Iterator[str]:
    at_zero = f"At 0 you lose {EXPOSURE_DAMAGE} health a round, even if retired."
    if guide.hunger:
        yield f"Food starts at 100, its most, and falls by {guide.hunger} a round. {at_zero}"
    if guide.cold:
        yield (
            f"Warmth starts at 100 and falls by {guide.cold} a round, but rises by as much in warm "
            f"gear or within {WARM_RADIUS} tiles of a warm station. {at_zero}"
        )
    if guide.has_surprises:
        yield "Something will happen that this briefing does not foresee. Plans may have to change."
    if guide.rules.monsters:
        yield (
            "Your blow is about 2 + half your combat skill + your equipped weapon's damage. A "
            "monster that survives it strikes back. As a round ends, each monster heals if it can, "
            "and goes for the one seat nearest to it, but unless it marches it leaves alone any "
            f"seat more than {LEASH} tiles from its own place. Worn armour is taken off each blow "
            "that you get, down to 1. You are told of your own blows only."
        )


def _things(guide: Guide) -> Iterator[str]:
    for listing, group in groupby(guide.things, key=guide.things.__getitem__):
        ids = list(group)
        names = ", ".join(ids) if len(ids) < 3 else f"{ids[0]} to {ids[-1]}"
        places = [_point(point) for point in listing.points]
        where = f"at {' or '.join(places)}" if places else "place unknown"
        lock = _lock(listing.spec) if isinstance(listing.spec, p.Locked) else ""
        yield f"{names}, {where}: {_thing(guide.rules, listing)}{lock}"


def _thing(rules: Rules, listing: ListedThing) -> str:
    match spec := listing.spec:
        case p.NodeSpec():
            r = rules.resources[spec.node]
            regrows = f"regrows in {r.regrows} rounds" if r.regrows else "never regrows"
            gives = f"{r.amount} {r.gives} a harvest, {r.harvests} harvests"
            return f"{gives}, {regrows}" + _needs(r.skill, r.tool and f"{r.tool} equipped")
        case p.MonsterSpec():
            arrives = f"; arrives in round {spec.arrives}" if spec.arrives > 1 else ""
            marches = f"; marches to {spec.marches_to}" if spec.marches_to else ""
            beast = rules.monsters[spec.monster]
            walks = f"; walks {beast.stride} steps a round" if beast.chases or marches else ""
            return _beast(beast) + arrives + marches + walks
        case p.StationSpec():
            return "warm station" if rules.stations[spec.station].warm else "station"
        case p.SiteSpec():
            return _site(rules, spec.site)
        case p.MerchantSpec():
            own = [f"; only with the {r} role: {_prices(o)}" for r, o in spec.for_roles.items()]
            stock = f"; has only {item_list(spec.stock)}" if spec.stock else ""
            return f"merchant; {_prices(spec) or 'no open trade'}{''.join(own)}{stock}"
        case p.GateSpec():
            return _gate(spec, listing.joins)
        case p.LeverSpec() if spec.on_for:
            return f"lever; stays pulled for {spec.on_for} round(s), counting that of the pull"
        case p.LeverSpec():
            return "lever; stays pulled for good"
        case p.PlateSpec():
            return "plate; held while a seat stands on it"
        case p.PortalSpec():
            return f"portal to {spec.to}"
        case p.ChestSpec() | p.PileSpec():
            return f"{spec.kind} with {item_list(spec.holds)}"
        case p.SignSpec() if spec.tells:
            return f"sign; tells {' and '.join(map(_clue, spec.tells))}"
    return spec.kind


def _clue(clue: p.Clue) -> str:
    if clue.location:
        return f"where {clue.location} is"
    return f"word {clue.word} of the password of {clue.password}"


def _lock(spec: p.Locked) -> str:
    password = f"a {spec.password}-word password" if spec.password else None
    return _needs(spec.skill, spec.key, password)


def _gate(spec: p.GateSpec, joins: list[int]) -> str:
    parts = ["gate" + (f" between areas {' and '.join(map(str, joins))}" if len(joins) > 1 else "")]
    if spec.opened_by:
        when = "opens once" if spec.stays_open or spec.open_for else "open only while"
        parts.append(
            f"{when} all are pulled, held, built or defeated together: {', '.join(spec.opened_by)}"
        )
    if spec.opens_in_round:
        parts.append(f"opens in round {spec.opens_in_round}")
    if spec.by_hand:
        parts.append("opens by interact")
    if spec.open_for:
        parts.append(f"shuts after {spec.open_for} round(s)")
    return "; ".join(parts)


def _site(rules: Rules, name: str) -> str:
    structure = rules.structures[name]
    stages = []
    for number, stage in enumerate(structure.stages, 1):
        work = f", then {stage.work} work by {skill_list(stage.skill) or 'anyone'}"
        uses = f"({number}) {stage.name}: {item_list(stage.uses)}"
        stages.append(uses + work if stage.work else uses)
    text = f"site, built in stages: {' '.join(stages)}"
    if station := structure.becomes:
        text += f"; becomes a {'warm ' if rules.stations[station].warm else ''}{station}"
    return text


def _beast(beast: Beast) -> str:
    parts = [
        f"{'boss' if beast.boss else 'monster'}, {beast.hp} health, hits for about {beast.damage}",
        f"heals {beast.heals} a round" if beast.heals else "",
        f"goes for seats within {beast.chases} tiles" if beast.chases else "only strikes back",
        f"only hurt by {beast.only_hurt_by}" if beast.only_hurt_by else "",
        f"drops {item_list(beast.drops)}" if beast.drops else "",
    ]
    return ", ".join(filter(None, parts))


def _prices(prices: p.Prices) -> str:
    def each(verb: str, items: Items) -> str:
        return f"{verb} " + ", ".join(f"{item} for {n} coin" for item, n in items.items())

    offers = {"sells": prices.sells, "buys": prices.buys}
    return " and ".join(each(verb, items) for verb, items in offers.items() if items)


def _recipes(rules: Rules) -> Iterator[str]:
    for item, recipe in rules.recipes.items():
        needs = _needs(recipe.skill, recipe.at)
        yield f"{recipe.makes} {item} from {item_list(recipe.uses)}{needs}"


def _item(item: Item) -> str:
    numbers = ("damage", "armour", "feeds", "heals", "revives")
    parts = [item.slot or "", *(f"{n} {getattr(item, n)}" for n in numbers if getattr(item, n))]
    text = ", ".join(filter(None, [*parts, "warm" if item.warm else ""]))
    return text and text + _needs(item.skill)


def _places(guide: Guide) -> Iterator[str]:
    areas = sorted({point.area for point in guide.places.values()})
    if len(areas) > 1:
        yield "You can walk within an area. Only gates and portals lead from one to another."
    for area in areas:
        places = [f"{name} {at.tile}" for name, at in guide.places.items() if at.area == area]
        yield f"Area {area}: {', '.join(places)}"
