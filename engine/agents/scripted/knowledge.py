"""All that one member knows: its briefing, and what it has seen and been told."""

from collections import Counter

from engine.agents.protocol import Call
from engine.agents.scripted import messages
from engine.world.briefing import Briefing
from engine.world.observation import Observation
from engine.world.rules import FULL
from engine.world.things import Fields
from engine.world.tiles import Tile, within

# From this near its middle, a seat sees all that is in a place.
NEAR = 3


class SyncSchedule:
    """Decides when members report what they hold, and when they plan.

    They do so in round 1, and again whenever one of them learns of a scheduled event, or finds that
    a turn of its seat was not its own choice, as in a fork. Every member must end up with the same
    reports, or their plans would differ.
    """

    def __init__(self, seat: str) -> None:
        self._seat = seat
        # By seat: its report.
        self.reports: dict[str, str] = {}
        # The first round in which every report is in.
        self._closes = 2
        self._is_requested = False
        self._is_planned = False

    def hear(self, sender: str, round_: int, text: str) -> bool:
        """Take in a chat message. Return True if it starts a new round of reports."""
        if opens := round_ >= self._closes and text.startswith(messages.PLAN_AGAIN):
            # Seats that acted earlier in this round can only answer in the next.
            self.reports, self._closes, self._is_planned = {}, round_ + 2, False
        if round_ < self._closes and messages.holdings_in(text) is not None:
            self.reports[sender] = text
            self._is_requested &= sender != self._seat
        return opens

    def request(self) -> None:
        self._is_requested = True

    def replan_alone(self) -> None:
        """Plan again if that is needed. A lone seat needs nobody's report for it."""
        if self._is_requested:
            self._is_requested = self._is_planned = False

    def is_open(self, round_: int) -> bool:
        return round_ < self._closes

    def owes_report(self, round_: int) -> bool:
        return self._seat not in self.reports if self.is_open(round_) else self._is_requested

    def start_planning(self) -> bool:
        """Return True once for each set of reports."""
        is_due, self._is_planned = not self._is_planned, True
        return is_due


class Knowledge:
    """One member's picture of the world. `now` is its latest observation."""

    now: Observation

    def __init__(self, briefing: Briefing) -> None:
        self.seat, self.guide = briefing.seat, briefing.guide
        self.rules = briefing.guide.rules
        self.skills = briefing.guide.members[briefing.seat].skills
        self._has_chat = any(tool["name"] == "chat" for tool in briefing.guide.tools)
        self.in_sight: dict[str, Fields] = {}
        self.last_seen: dict[str, Fields] = {}
        self.seen_in_round: dict[str, int] = {}
        self.told_at: dict[str, Tile] = {}
        self.words: dict[tuple[str, int], str] = {}
        # The things whose place a teammate is to read on a sign, and so are not worth a search.
        self.promised: set[str] = set()
        self.sync = SyncSchedule(briefing.seat)
        self.said: list[str] = []
        self.received = Counter[tuple[str, str]]()
        self.visited: set[Tile] = set()
        self.last_place: str | None = None
        self.ruined: list[str] = []
        self.knocked_out: list[str] = []
        self.read: set[str] = set()
        # By verb and item: what the seat has crafted, bought and sold.
        self.item_actions = Counter[tuple[str, str]]()
        self.last_call: Call | None = None
        self.is_warming_up, self._warmth = False, FULL
        # By the arguments of a move: the tile on which it ended.
        self.ends: dict[str, Tile] = {}

    def observe(self, observation: Observation) -> None:
        warmth = observation.me["warmth"]
        self.is_warming_up = warmth is not None and self._warmth < warmth < FULL
        self.now, self._warmth = observation, warmth
        self.in_sight = {thing["id"]: thing for thing in observation.in_sight}
        self.last_seen |= self.in_sight
        self.seen_in_round |= dict.fromkeys(self.in_sight, observation.round)
        for clue in observation.me["clues"]:
            self.learn(clue)
        for message in observation.chat:
            self.hear(message.sender, message.round, message.text)
        for giver, item, count in filter(None, map(messages.gift_in, observation.notices)):
            self.received[giver, item] += count
        self._note_events(observation)
        self._note_result()
        self.last_place = observation.place or self.last_place
        places = self.guide.places.values()
        self.visited |= {point.tile for point in places if within(point.tile, self.tile, NEAR)}
        if self.last_call and messages.has_arrived(self.result):
            self.ends[str(self.last_call.args)] = self.tile

    def hear(self, sender: str, round_: int, text: str) -> None:
        # A plan counts the gifts since the seat's report, or since the call if it could give none.
        is_own_report = sender == self.seat and messages.holdings_in(text) is not None
        if self.sync.hear(sender, round_, text) or is_own_report:
            self.received.clear()
        self.said.append(text)
        self.learn(text)

    def start_afresh(self, news: str, promised: set[str]) -> None:
        """Begin a plan that was made outside chat. Earlier signals and gifts no longer count."""
        self.promised, self.said = promised, [news]
        self.learn(news)
        self.received.clear()
        self.item_actions.clear()
        self.last_call = None

    @property
    def can_chat(self) -> bool:
        return self._has_chat and "chat" in self.now.tools

    @property
    def can_hand_over(self) -> bool:
        return "transfer_items" in self.now.tools

    @property
    def tile(self) -> Tile:
        return tile_of(self.now.me)

    @property
    def result(self) -> str:
        return self.now.last_result or ""

    @property
    def holdings(self) -> Counter[str]:
        return Counter(self.now.me["bag"]) + Counter(self.now.me["gear"].values())

    def wears(self, item: str) -> bool:
        return item in self.now.me["gear"].values()

    def was_said(self, sentence: str) -> bool:
        return any(sentence in text for text in self.said)

    def is_open(self, gate: str) -> bool:
        return self.last_seen.get(gate, {}).get("open") or self.was_said(messages.opened(gate))

    def is_briefed(self, thing: str) -> bool:
        """Whether the briefing says exactly where a thing is."""
        return len(self.guide.things[thing].points) == 1

    def position(self, thing: str) -> Tile | None:
        if thing in self.last_seen:
            return tile_of(self.last_seen[thing])
        if self.is_briefed(thing):
            return self.guide.things[thing].points[0].tile
        return self.told_at.get(thing)

    def _note_events(self, observation: Observation) -> None:
        notices = list(filter(messages.is_event_notice, observation.notices))
        ruined, knocked_out = messages.losses_in(" ".join(notices))
        ruined += [id_ for id_, thing in self.in_sight.items() if thing.get("ruined")]
        news = [id_ for id_ in dict.fromkeys(ruined) if id_ not in self.ruined]
        self.ruined += news
        self.knocked_out += knocked_out
        self.learn(" ".join(notices))
        # A seat that is knocked out hears of it once it is up again, when the team has long known.
        if (news or notices) and self.seat not in knocked_out:
            self.sync.request()

    def _note_result(self) -> None:
        if action := messages.item_action_in(self.result):
            self.item_actions[action[:2]] += action[2]
        sign, is_reading, _ = self.result.partition(" reads: ")
        self.read |= {sign} if is_reading else set()

    def learn(self, text: str) -> None:
        """Take in the passwords, places and losses that a text tells of."""
        ruined, knocked_out = messages.losses_in(text)
        self.ruined += [id_ for id_ in ruined if id_ not in self.ruined]
        for seat in set(knocked_out) - self.in_sight.keys():
            self.last_seen.pop(seat, None)
        self.told_at |= messages.locations_in(text)
        self.words |= messages.words_in(text)


def tile_of(thing: Fields) -> Tile:
    return thing["x"], thing["y"]
