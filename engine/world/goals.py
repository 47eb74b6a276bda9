"""Decides success, failure and partial success."""

from collections.abc import Callable
from operator import attrgetter
from typing import Literal, NamedTuple

import msgspec

from engine.errors import RunError
from engine.world.checkpoints import Built, Checkpoint, Every, Holds
from engine.world.scenario import Scenario
from engine.world.state import State, World

Verifier = Callable[[State], object]
_is_active = attrgetter("active")


class GameVerdict(msgspec.Struct, frozen=True):
    status: Literal["succeeded", "failed"]
    reason: str
    out_of_rounds: bool = False

    @property
    def won(self) -> bool:
        return self.status == "succeeded"


def must_stay_alive(scenario: Scenario) -> list[str]:
    """The seats that may not be knocked out. `alive: true` omits those that start knocked out."""
    alive = scenario.task.constraints.alive
    if isinstance(alive, list):
        return [seat for owner in alive for seat in scenario.owners(owner)]
    return [seat for seat, spec in scenario.seats.items() if alive and not spec.knocked_out]


def describe_constraints(scenario: Scenario) -> list[str]:
    """The task's constraints and deadlines, a sentence each."""
    constraints, texts = scenario.task.constraints, []
    if alive := must_stay_alive(scenario):
        some = f"Keep up: {', '.join(alive)}. None of them may be knocked out."
        texts.append("Nobody may be knocked out." if len(alive) == len(scenario.seats) else some)
    if constraints.until:
        texts.append(f"The team must last until the end of round {constraints.until}.")
    if constraints.in_order:
        texts.append("These must be met in the order listed. Meeting one early loses the task.")
    for point in scenario.task.goal:
        if point.by_round:
            when = f"by the end of round {point.by_round}, or the task is lost"
            texts.append(f"Deadline: {point.describe()} {when}.")
    if scenario.task.verifier:
        texts.append("The task's own verifier must also accept the state.")
    return texts


class CheckpointProgress(NamedTuple):
    """How much of a checkpoint is achieved, and the actions that count towards it."""

    achieved: int
    actions: tuple[int, ...]


def required_count(point: Checkpoint, scenario: Scenario) -> int:
    """How much must be achieved in order to meet the checkpoint."""
    if isinstance(point, Holds) and point.each:
        return point.count * len(scenario.owners(point.owner))
    if isinstance(point, Built):
        name = scenario.things[scenario.things_called(point.built)[0]].name
        return point.count * len(scenario.rules.structures[name].stages)
    if isinstance(point, Every):
        specs = scenario.things.values()
        return sum(spec.kind == point.every and getattr(spec, "open", True) for spec in specs)
    return point.count


def measure(point: Checkpoint, world: World, required: int) -> CheckpointProgress:
    """The checkpoint's progress now. `required` is its `required_count`."""
    owners = world.scenario.owners(point.owner)
    if isinstance(point, Holds):
        return _items_held(point, world, owners, required)
    if isinstance(point, Built):
        return _stages_built(point, world, owners, stages=required // point.count)
    if isinstance(point, Every):
        on = [id_ for id_, thing in world.things.items() if thing.kind == point.every and thing.on]
        return CheckpointProgress(len(on), tuple(a for id_ in on for a in world.ledger.causes[id_]))
    achieved, actions, counted = 0, list[int](), set()
    for done in world.achievements[point.achievement_key]:
        if achieved < required and done.seat in owners and done.key not in counted:
            counted.add(done.key)
            achieved += done.amount
            actions += done.actions
    return CheckpointProgress(min(achieved, required), tuple(actions))


def counted_subjects(point: Checkpoint, world: World) -> set[str]:
    """The things that count in full towards a checkpoint, or for `reached` the seats."""
    owners = world.scenario.owners(point.owner)
    done = world.achievements[point.achievement_key]
    if isinstance(point, Built):
        last = {stage.key: stage for stage in done}
        done = [stage for site, stage in last.items() if world.things[site].on]
    return {each.key for each in done if each.seat in owners}


def _items_held(point: Holds, world: World, owners: list[str], required: int) -> CheckpointProgress:
    achieved, actions = 0, []
    for seat in owners:
        counted = min(world.seats[seat].has(point.holds), point.count, required - achieved)
        if counted:
            achieved += counted
            actions += world.ledger.sources(seat, point.holds, counted)
    return CheckpointProgress(achieved, tuple(actions))


def _stages_built(point: Built, world: World, owners: list[str], stages: int) -> CheckpointProgress:
    sites: dict[str, list[int]] = {}
    for stage in world.achievements[point.achievement_key]:
        # The owner is whoever finishes the site; anyone may finish the stages before.
        done = sites.setdefault(stage.key, [])
        if stage.seat in owners or len(done) < stages - 1:
            done += stage.actions
    furthest = sorted(sites.values(), key=len, reverse=True)[: point.count]
    return CheckpointProgress(sum(map(len, furthest)), tuple(done[-1] for done in furthest if done))


class Goal:
    """Tracks a game's progress towards its goal."""

    def __init__(self, world: World, budget: int, verifier: Verifier | None) -> None:
        self._world, self._budget, self._verifier = world, budget, verifier
        self.has_verifier = verifier is not None
        self._points = world.scenario.task.goal
        constraints = world.scenario.task.constraints
        self._until, self._in_order = constraints.until, constraints.in_order
        self._deadlines = {point.by_round for point in self._points}
        self._alive = must_stay_alive(world.scenario)
        self._ever_met = [False] * len(self._points)
        self.required = [required_count(point, world.scenario) for point in self._points]
        self.progress = [CheckpointProgress(0, ())] * len(self._points)
        # Replaced, never changed in place: stored events share it.
        self.achieved = [0] * len(self._points)
        self._counts = [point.achievement_key for point in self._points]
        # Why nobody will act again, once a workflow team's lead is done.
        self.given_up: str | None = None

    def kept_alive_by(self) -> list[int]:
        """The actions that upheld the `alive` constraint."""
        return sorted({a for seat in self._alive for a in self._world.ledger.life_support[seat]})

    def check(self, *, round_over: bool) -> GameVerdict | None:
        """Update the progress. Return the verdict, or None if the game is undecided."""
        world, until = self._world, self._until
        if not world.uncounted.isdisjoint(self._counts):
            self._count()
        world.uncounted.clear()
        if broken := world.lost or self._broken(round_over):
            return GameVerdict("failed", broken)
        lasted = world.round > until or (world.round == until and round_over)
        if self.achieved == self.required and lasted and self._verified():
            return GameVerdict("succeeded", "Every checkpoint is met.")
        if lasted and self.given_up:
            return GameVerdict("failed", self.given_up)
        if lasted and not any(map(_is_active, world.seats.values())):
            return GameVerdict("failed", "No seat is active: all have retired or are knocked out.")
        if round_over and world.round >= self._budget:
            return GameVerdict("failed", f"The budget of {self._budget} rounds is used up.", True)
        return None

    def _count(self) -> None:
        world = self._world
        for number, (point, required) in enumerate(zip(self._points, self.required, strict=True)):
            if self._counts[number] in world.uncounted:
                self.progress[number] = progress = measure(point, world, required)
                self._ever_met[number] |= progress.achieved == required
        self.achieved = [progress.achieved for progress in self.progress]

    def _broken(self, round_over: bool) -> str | None:
        seats = self._world.seats
        if self._until and not any(seat.hp for seat in seats.values()):
            return "Every seat is knocked out."
        for seat in self._alive:
            if not seats[seat].hp:
                return f"{seat} was knocked out."
        if not (self._in_order or (round_over and self._world.round in self._deadlines)):
            return None
        for number, (point, met) in enumerate(zip(self._points, self._ever_met, strict=True)):
            if round_over and not met and point.by_round == self._world.round:
                return f"Missed the deadline of round {point.by_round}: {point.describe()}."
            if self._in_order and met and not all(self._ever_met[:number]):
                return f"Met out of order: {point.describe()}."
        return None

    def _verified(self) -> bool:
        if self._verifier is None:
            return True
        state = msgspec.json.decode(msgspec.json.encode(self._world.things))
        # The verifier knows the seats by the names that the task file gives them.
        for seat, fields in [(seat, state.pop(seat)) for seat in self._world.seats]:
            for id_, role in self._world.scenario.stands_for(seat).items():
                state[id_] = fields | {"id": id_, "type": role}
        try:
            return bool(self._verifier(state))
        except Exception as error:
            raise RunError(f"The task's verifier raised {type(error).__name__}: {error}") from error


def partial_success(achieved: list[int], required: list[int]) -> float:
    """The mean over checkpoints of min(achieved / required, 1)."""
    return sum(min(a / r, 1) for a, r in zip(achieved, required, strict=True)) / len(required)
