"""A task's raw data while a change edits it."""

import json
import re
from collections.abc import Sequence
from typing import Any, TypeVar

from engine import events as ev
from engine.errors import InputError, did_you_mean
from engine.world.briefing import briefings
from engine.world.game import Game
from engine.world.rng import pick
from engine.world.rules import base_rules
from tasks.loading import TaskFile
from tasks.runs import TaskRun

RawEntry = dict[str, Any]
T = TypeVar("T")

# By how much an errand puts off a plan's timetable.
_ERRAND_ROUNDS = 9
# How a brief says that its seat has something, which it may call by any name.
_HAS = re.compile(r"\byour (bag|pack|pocket|kit)|\byou (carry|hold|have|keep|wear)\b", re.I)


class SolvedTask:
    """A task that the scripted team wins, and the actions that won it on seed 0."""

    def __init__(self, task: TaskFile, data: RawEntry, run: TaskRun) -> None:
        self.task, self.data, self.run, self.scenario = task, data, run, task.scenario
        self.guide = next(iter(briefings(Game(self.scenario, 0), "sequential").values())).guide
        self.work = [action for action in run.recorded_chain if action.outcome == "done"]

    def uses_of(self, name: str) -> list[ev.Action]:
        """The actions that crafted this item, or acted on the things of this name."""
        ids = self.scenario.things_called(name)
        return [
            action
            for action in self.work
            if (action.tool == "craft_item" and action.args["item"] == name)
            or any(action.args.get(key) in ids for key in ("target", "site", "merchant"))
            if action.tool != "move_character"
        ]

    def mentions(self, name: str) -> bool:
        """Whether the story or a brief speaks of it, so that moving it would make them wrong."""
        task = self.scenario.task
        text = " ".join([task.story, *(seat.brief for seat in task.seats.values())]).casefold()
        return name.casefold().replace("_", " ") in text.replace("_", " ")


class TaskDraft:
    """An editable copy of a solved task's data. An impossible edit raises InputError.

    Seats are told lists in the file's order, so what is added goes where the variant's seed draws:
    at the end, it would stand out from the parent's entries, and a decoy from what came before it.
    """

    def __init__(self, solved: SolvedTask) -> None:
        self.solved, self.scenario = solved, solved.scenario
        # Through JSON, so that what was one YAML alias is no longer one object.
        self.data: RawEntry = json.loads(json.dumps(solved.data))
        self.things: list[RawEntry] = self.data.setdefault("things", [])

    def seat(self, name: str) -> RawEntry:
        if name not in (seats := self.data["seats"]):
            raise InputError(f"`seats` has no `{name[:60]}`.{did_you_mean(name, seats)}")
        entry: RawEntry = seats[name]
        return entry

    def seat_id(self, name: str) -> str:
        """The first of the seats that an entry of `seats` stands for."""
        return name if self.seat(name).get("count", 1) == 1 else f"{name}-1"

    def teach(self, seat: str, skill: str) -> dict[str, int]:
        """Give a seat a skill that nobody else has, and return it as a requirement."""
        if any(skill in spec.skills for spec in self.scenario.seats.values()):
            raise InputError(f"A seat has the skill `{skill}` already. Choose a new one.")
        self.insert(self.seat(seat).setdefault("skills", {}), skill, 10)
        return {skill: 10}

    def placed(self, name: str) -> list[RawEntry]:
        """The entries of `things` that have this name."""
        specs = zip(self.things, self.scenario.task.things, strict=False)
        if not (entries := [entry for entry, spec in specs if spec.name == name]):
            names = [spec.name for spec in self.scenario.task.things]
            raise InputError(f"`things` has no `{name[:60]}`.{did_you_mean(name, names)}")
        return entries

    def rule(self, table: str, name: str) -> RawEntry:
        """The task's own copy of a rule, to change."""
        own = self._table(table)
        if name not in own:
            own[name] = getattr(base_rules(), table)[name].model_dump(exclude_defaults=True)
        entry: RawEntry = own[name]
        return entry

    def define(self, table: str, name: str, rule: RawEntry) -> None:
        if name in getattr(self.scenario.rules, table) or name in self._table(table):
            raise InputError(f"The task has `{name}` among its {table} already. Use a new name.")
        self.insert(self._table(table), name, rule)

    def draw(self, purpose: str, options: Sequence[T]) -> T:
        """One of the options, decided by the variant's parent and seed."""
        variant = self.data["variant"]
        return pick(variant["seed"], len(variant["changes"]), variant["of"], purpose, options)

    def insert(self, entries: RawEntry, name: str, value: Any) -> None:
        """Add an entry to a mapping, at a drawn position."""
        pairs = list(entries.items())
        pairs.insert(self.draw(f"entry {name}", range(len(pairs) + 1)), (name, value))
        entries.clear()
        entries.update(pairs)

    def place(self, thing: RawEntry) -> None:
        """Add an entry to `things`, at a drawn position. `placed` is of no use after this."""
        name = next(iter(thing.values()))
        self.things.insert(self.draw(f"thing {name}", range(len(self.things) + 1)), thing)

    def add_errand(
        self,
        steps: list[tuple[str, RawEntry]],
        *,
        can_wait: bool = False,
        should_wait: bool = False,
    ) -> None:
        """Add steps, each with its seat's id, to the reference plan if there is one.

        They go first, and delay every `wait_for_round`. With `can_wait` they go last if the plan
        has such waits or `should_wait` is true, unless it may leave seats on plates.
        """
        plan = self.data.get("plan") or {}
        waits = [step for own in plan.values() for step in own if "wait_for_round" in step]
        has_plates = any("plate" in thing for thing in self.things)
        go_last = can_wait and (waits or should_wait) and not has_plates
        for step in [] if go_last else waits:
            step["wait_for_round"] += _ERRAND_ROUNDS
        for seat in dict.fromkeys(seat for seat, _ in steps if plan):
            old = plan.get(seat, plan.get(self.scenario.roles[seat], []))
            new = [step for doer, step in steps if doer == seat]
            plan[seat] = [*old, *new] if go_last else [*new, *old]

    def drop_false_claims(self) -> None:
        """Remove from each brief the sentences that may mention an item that the seat lost."""
        for name, before in self.scenario.task.seats.items():
            seat = self.seat(name)
            lost = {*before.bag, *before.gear} - {*seat.get("bag", {}), *seat.get("gear", [])}
            if not (lost and before.brief):
                continue
            # The last word of `brass_key` is the one that prose keeps.
            nouns = "|".join(re.split("[_-]", item)[-1].removesuffix("s") for item in lost)
            names = re.compile(rf"\b({nouns})(e?s)?\b", re.I)
            sentences = re.split(r"(?<=[.!?])\s+", before.brief)
            true = [text for text in sentences if not (_HAS.search(text) or names.search(text))]
            if true != sentences:
                seat["brief"] = " ".join(true)

    def _table(self, table: str) -> RawEntry:
        entries: RawEntry = self.data.setdefault("rules", {}).setdefault(table, {})
        return entries
