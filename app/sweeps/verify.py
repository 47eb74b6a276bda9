"""Checks a whole sweep: each log against the rules, and against the cell that it is counted in."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import msgspec

from app.episodes import setup_of, verify_episode
from app.store import DamagedLog, EpisodeInfo, Store, sweeps
from app.store.sweeps import Cell, Sweep, SweepTask
from app.sweeps.plan import identity
from app.sweeps.plan.climb import Climb
from engine import events as ev
from engine.conditions import find_condition
from engine.errors import InputError, RunError
from engine.families import example, parse_level
from engine.runtime import Setup
from engine.text import counted
from engine.world.scenario import Scenario
from engine.world.state import PLANNER
from tasks.loading import shipped_task

_MOST_NAMED = 12
# Fewer calls than this could take exactly the same times in two episodes by chance.
_CALLS_THAT_IDENTIFY = 10


class EpisodeProblem(msgspec.Struct, frozen=True):
    """An episode of a sweep that was altered or cannot be checked, with its cell."""

    episode: str
    task: str
    team: str
    condition: str
    seed: int
    # The first difference, or why it cannot be checked.
    problem: str


class SweepVerification(msgspec.Struct, kw_only=True):
    """The result of `verify --sweep`."""

    sweep: str
    # Whether every episode was checked and agrees.
    matches: bool
    # The episodes that have begun, without those that are set aside.
    episodes: int
    verified: int
    hashes_compared: int
    altered: list[EpisodeProblem]
    # Those that cannot be played again here, such as for their rules' version or Python verifier.
    unchecked: list[EpisodeProblem]
    # What may be honest, but could also hide a loss or an easier task.
    notes: list[str]


def verify_sweep(
    store: Store, sweep: Sweep, on_episode: Callable[[int], None] = lambda _: None
) -> SweepVerification:
    """Check every episode that the sweep counts. `on_episode` is told how many are left."""
    cells = [(cell, cell.episode) for cell in sweep.cells if cell.episode]
    checker = _CellChecker(store, sweep)
    altered: list[EpisodeProblem] = []
    unchecked: list[EpisodeProblem] = []
    for done, (cell, info) in enumerate(cells):
        on_episode(len(cells) - done)
        found = altered
        try:
            problem = checker.difference(cell, info)
        except DamagedLog as error:
            problem = str(error)
        except (InputError, RunError) as error:
            found, problem = unchecked, str(error)
        if problem:
            where = cell.task.id, cell.team.label, cell.condition, cell.seed
            found.append(EpisodeProblem(info.id, *where, problem))
    return SweepVerification(
        sweep=sweep.name,
        matches=not (altered or unchecked),
        episodes=len(cells),
        verified=len(cells) - len(altered) - len(unchecked),
        hashes_compared=checker.hashes_compared,
        altered=altered,
        unchecked=unchecked,
        notes=[*_missing_results(store, sweep), *checker.notes()],
    )


def written_tasks(store: Store, sweep: Sweep) -> dict[str, Scenario]:
    """The sweep's tasks as written, by id: the shipped ones, and those that a log holds whole."""
    found = {task.id: own for task in sweep.tasks if (own := shipped_scenario(task.id, task.hash))}
    # A condition changes the task for every seed or for none, so one log of each is enough.
    samples = {(c.task.id, c.condition): (c.task, c.episode) for c in sweep.cells if c.episode}
    for task, info in samples.values():
        if task.id not in found:
            with suppress(DamagedLog, ValueError):
                start = store.log(info.id, 1)[0]
                assert isinstance(start, ev.Start)
                scenario = Scenario.model_validate(start.scenario)
                if scenario.content_hash == _content_hash(task.hash):
                    found[task.id] = scenario
    return found


def shipped_scenario(id_: str, hash_: str) -> Scenario | None:
    """This installation's task of that id, if it is the one that a sweep has under that hash."""
    with suppress(InputError):
        found = [shipped_task(id_).scenario]
        # A reader who has a salt can still check a ladder that had none.
        if found[0].task.ladder and (level := parse_level(id_)):
            found.append(example(*level, ""))
        return next((one for one in found if one.content_hash == _content_hash(hash_)), None)
    return None


def _content_hash(task_hash: str) -> str:
    """A sweep's hash of a task, without the part for its verifier's imports."""
    return task_hash.partition("-")[0]


class _CellChecker:
    """Checks one cell after another, and remembers what it could not compare."""

    def __init__(self, store: Store, sweep: Sweep) -> None:
        self._store, self._sweep = store, sweep
        self._written = written_tasks(store, sweep)
        self.hashes_compared = 0
        # By task, condition and seed: the hash of the task as it must be played.
        self._expected: dict[tuple[str, str, int], str] = {}
        # By the digest of an episode's model calls: the first episode that had them.
        self._calls: dict[bytes, str] = {}
        self._not_compared = Counter[str]()
        self._by_own_code = Counter[str]()

    def difference(self, cell: Cell, info: EpisodeInfo) -> str | None:
        """The first thing about this episode that was altered, or None."""
        strict = _has_current_versions(cell, "requests", "workflow")
        found = verify_episode(self._store, info, strict_replies=strict)
        self.hashes_compared += found.hashes_compared
        if found.difference:
            return found.difference
        log = self._store.log(info.id, info.last_seq)
        start = log[0]
        assert isinstance(start, ev.Start)
        setup = setup_of(self._store, info, start)
        if any(seat.agent in ("custom", "metered") for seat in start.seats.values()):
            self._by_own_code[cell.team.label] += 1
        return (
            _other_cell(cell, self._sweep, start, setup.scenario)
            or _other_agents(cell, start)
            or _outside_help(start, log)
            or self._other_task(cell, start, setup)
            or self._copy_of_another(info.id, log)
        )

    def notes(self) -> Iterator[str]:
        tasks = self._sweep.tasks
        if own := [task.id for task in tasks if not shipped_scenario(task.id, task.hash)]:
            yield (
                f"Not this installation's own: {counted(len(own), 'task')} ({_some(own)}). They "
                "are the author's, privately salted, or of another version. Read them in the "
                "replays before you compare the scores with others."
            )
        if self._by_own_code:
            yield (
                f"Played by the author's own code: {_by_team(self._by_own_code)}. A class may "
                "overrule its model, so their actions were checked against the rules, and not "
                "against replies."
            )
        if self._not_compared:
            yield (
                f"The start of {counted(self._not_compared.total(), 'episode')} could not be made "
                f"again from its task ({_some(list(self._not_compared))}). They were checked from "
                "the start that their logs give."
            )

    def _other_task(self, cell: Cell, start: ev.Start, setup: Setup) -> str | None:
        played, written = setup.scenario, self._written.get(cell.task.id)
        # A verifier's folder is left out of the log, which changes the hash.
        is_whole = played.written is None and not played.task.verifier
        if is_whole and played.content_hash != start.task_hash:
            return "The task in its start event does not have its stored hash."
        if written is None or not _has_current_versions(cell, *_start_versions(cell.condition)):
            self._not_compared[cell.task.id] += 1
            return None
        if (key := (cell.task.id, cell.condition, cell.seed)) not in self._expected:
            game = replace(setup, scenario=written, rounds=None).new_game()
            self._expected[key] = game.world.scenario.content_hash
        if played.content_hash != self._expected[key]:
            return (
                f"Its start event holds another task than `{cell.task.id}` gives with seed "
                f"{cell.seed} under `{cell.condition}`."
            )
        return None

    def _copy_of_another(self, id_: str, log: list[ev.Event]) -> str | None:
        calls = [(e.seat, e.reply, e.seconds) for e in log if isinstance(e, ev.ModelCall)]
        if sum(seconds > 0 for _, _, seconds in calls) < _CALLS_THAT_IDENTIFY:
            return None
        first = self._calls.setdefault(hashlib.sha256(ev.encode(calls)).digest(), id_)
        copied = f"It has the model calls of episode {first}, down to how long each took."
        return None if first == id_ else copied


def _has_current_versions(cell: Cell, *names: str) -> bool:
    played, now = identity.versions_in(cell.team.key), identity.declared_versions()
    return not identity.versions_changed(played, now, names)


def _start_versions(condition: str) -> list[str]:
    """The versions that decide how an episode starts. The scripted team vets a random start."""
    words = [part.word for part in find_condition(condition).parts]
    return [*words, "scripted"] if "random-spawn" in words else words


def _other_cell(cell: Cell, sweep: Sweep, start: ev.Start, played: Scenario) -> str | None:
    variant = played.task.variant
    parent = variant.of if variant and variant.of != played.id else None
    for what, logged, planned in (
        ("task", played.id, cell.task.id),
        ("task hash", start.task_hash, _content_hash(cell.task.hash)),
        ("task hash", played.written_hash if played.written else start.task_hash, start.task_hash),
        ("category", played.task.category, cell.task.category),
        ("parent task", parent, cell.task.parent),
        ("number of seats", len(played.written_roles), cell.task.seats),
        ("team", start.team, cell.team.label),
        ("condition", start.condition, cell.condition),
        ("seed", start.seed, cell.seed),
        ("turn order", start.order, sweep.order),
        ("round budget", start.rounds, played.task.rounds),
    ):
        if logged != planned:
            return f"It was played with the {what} {logged}, but the sweep has {planned}."
    return None


def _other_agents(cell: Cell, start: ev.Start) -> str | None:
    """Only a model's actions can be compared with replies, so its seat must not claim otherwise."""
    kinds = {seat.agent for seat in start.seats.values()}
    # What a team's key has an entry for, if an agent of that kind is in it.
    needs = {"model": "prompt", "custom": "code", "metered": "code"}
    for kind in sorted(kinds - {"scripted", "random", "idle"}):
        if needs.get(kind) not in cell.team.key:
            return f"A {kind} agent played in it, and the sweep's team has none."
    # Release 0.1, whose logs have no `team_seed`, did not mark such a team's label.
    is_marked = "scripted" in start.team.lower() or start.team_seed is None
    if "scripted" in kinds and not is_marked:
        return f"The scripted team played in it, which the label `{start.team}` does not say."
    return None


def _outside_help(start: ev.Start, log: list[ev.Event]) -> str | None:
    if start.fork:
        return f"It is a fork of episode {start.fork.parent}, and a sweep plays no forks."
    messages = [event for event in log if isinstance(event, ev.Injection)]
    if find_condition(start.condition).house_rules(len(start.seats)).has_plan and messages:
        first = messages[0].message
        messages = messages[(first.sender, first.round) == (PLANNER, 0) :]
    return f"Event {messages[0].seq} is a message from outside the team." if messages else None


def _missing_results(store: Store, sweep: Sweep) -> Iterator[str]:
    """Yield notes on every way in which a loss can be kept out of a sweep's figures."""
    own = [cell for cell in sweep.cells if not cell.team.reference]
    unscored = Counter(c.team.label for c in own if not c.is_decided)
    if unscored:
        yield f"Planned but not scored, and so in no figure: {_by_team(unscored)}."
    if holes := _holes(sweep, own):
        yield f"Missing from a full grid of tasks, seeds and repeats: {_by_team(holes)}."
    if sweep.set_aside:
        with store.database.reading() as connection:
            played = sweeps.played(connection, sweep.name)
        planned = {cell.identity for cell in sweep.cells}
        aside = [info for name, info in played.items() if name not in planned]
        lost = Counter(info.team for info in aside if info.status == "failed")
        yield (
            f"Set aside, and neither counted nor checked: {counted(len(aside), 'episode')}. "
            f"Lost ones among them: {_by_team(lost) or 'none'}."
        )


def _holes(sweep: Sweep, own: list[Cell]) -> Counter[str]:
    """Count by team what others played under the same condition, and it did not."""
    tasks, seeds = defaultdict[str, dict[str, SweepTask]](dict), defaultdict[str, set[int]](set)
    rows = defaultdict[tuple[str, str], list[Cell]](list)
    for cell in own:
        tasks[cell.condition][cell.task.id] = cell.task
        seeds[cell.condition].add(cell.seed)
        rows[cell.team.label, cell.condition].append(cell)
    # A bundle does not say whether its sweep climbed, but a climb follows from the outcomes.
    climb, holes = Climb(replace(sweep, climb=True)), Counter[str]()
    for (team, condition), cells in rows.items():
        due = {cell.task.id for cell in cells} | {
            task.id
            for task in tasks[condition].values()
            if climb.verdict(replace(cells[0], task=task, episode=None)) != "skip"
        }
        repeats = max(Counter((cell.task.id, cell.seed) for cell in cells).values())
        holes[team] += len(due) * len(seeds[condition]) * repeats - len(cells)
    return +holes


def _by_team(counts: Counter[str]) -> str:
    return _some([f"{counted(count, 'episode')} of {team}" for team, count in counts.items()])


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
