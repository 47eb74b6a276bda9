"""Reads a sweep file, or the same settings from flags, into a `SweepDesign`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from app.sweeps.plan.design import (
    MAX_CONCURRENCY,
    MAX_REPEATS,
    SweepDesign,
    SweepGrid,
    check_seed_count,
    check_sweep_name,
    parse_seeds,
)
from engine.agents.providers.redaction import looks_like_key, redact, texts_in
from engine.agents.providers.settings import Amount, Count, JsonFields, endpoint_problem
from engine.conditions import find_condition
from engine.errors import InputError, did_you_mean
from engine.families import FAMILIES
from engine.teams import TeamSpec, parse_selector, parse_team, team_from_dict
from engine.userfiles import user_path
from engine.world.game import TurnOrder
from engine.yamlfile import Data, Location, YamlFile, read_yaml
from tasks.loading import (
    LADDER_SUITE,
    TaskFile,
    find_suite,
    find_task,
    list_tasks,
    shipped_task,
    suite_names,
    task_ids,
)

T = TypeVar("T")

SHIPPED = Path(__file__).parents[1] / "shipped"
SWEEP_FILE_ENDINGS = (".yaml", ".yml", ".json")


def _listed(value: Any) -> Any:
    """Wrap a single value in a list, so that it needs no brackets."""
    return value if value is None or isinstance(value, list) else [value]


def _values_to_try(params: dict[str, Any]) -> dict[str, list[Any]]:
    if empty := [name for name, values in params.items() if values in (None, [])]:
        raise ValueError(f"`{empty[0]}` has no value to try")
    if any(map(looks_like_key, texts_in(params))):
        raise ValueError("They are stored with the episodes, so they cannot hold a key")
    return {name: _listed(values) for name, values in params.items()}


_Word = Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]
_Words = Annotated[Annotated[list[_Word], Field(min_length=1)] | None, BeforeValidator(_listed)]


class GridSettings(Data):
    """A grid of episodes: every combination of its tasks, teams, conditions and seeds.

    A key takes one value or a list. Paths are relative to the sweep file.
    """

    # Shipped suites, or folders of tasks. By default `main`, unless `tasks` is given. `ladder` is
    # every family of the ladder.
    suites: _Words = None
    # Ids or paths of tasks, besides those of `suites`. A family of the ladder, such as `shares`,
    # stands for all its usual levels.
    tasks: _Words = None
    # Any teams without remote seats. A new sweep needs at least one. A role that a team file
    # names need be in only one of the tasks.
    teams: _Words = None
    # For cross-play: each team also plays with each of these agents among its seats.
    strangers: _Words = None
    # The stranger's seats: `first`, one `drawn` by the seed, or a share such as `50%`. By default
    # `drawn`.
    stranger_seats: _Word | None = None
    # Values to try, such as `{every: [2, 5]}`. A team plays each combination of those that its
    # `agent` takes, and any other team plays as it is.
    params: Annotated[JsonFields, AfterValidator(_values_to_try)] | None = None
    # By default `full`.
    conditions: _Words = None
    # Such as `[1, 2, 3]` or `1-10`. By default 0.
    seeds: _Words = None
    # How often a team plays each task and seed. By default 1. Scripted, random and idle teams
    # always play it the same way, and so only once.
    repeats: Annotated[Count, Field(ge=1, le=MAX_REPEATS)] | None = None


class SweepSettings(GridSettings):
    """A sweep file. A flag replaces the key of the same meaning.

    When the sweep exists already, a key that is left out keeps what the sweep has.
    """

    # By default the file's name, without its ending.
    name: _Word | None = None
    # The turn order of the whole sweep. By default `sequential`.
    turns: TurnOrder | None = None
    # Whether a team goes up each ladder family's levels only until it has had two levels with no
    # win. By default every level is played.
    climb: bool | None = None
    # The models' endpoint. By default the provider's own.
    api_base: str | None = None
    # A cap in dollars on all that the sweep has ever played. By default none.
    max_cost: Annotated[Amount, Field(gt=0)] | None = None
    # Episodes at once. By default 8, or 8 a worker with only scripted, random and idle teams.
    concurrency: Annotated[Count, Field(ge=1, le=MAX_CONCURRENCY)] | None = None
    # The most calls in flight by provider, such as `{openai: 16}`. By default no limit.
    limits: dict[str, Annotated[Count, Field(ge=1)]] | None = None
    # Further grids. Each takes what it leaves out from the keys above.
    also: list[GridSettings] | None = None


@dataclass(frozen=True)
class _Source:
    """Where some settings came from: a place in a file, or the command line if `file` is None."""

    file: YamlFile | None = None
    where: tuple[str | int, ...] = ()

    def read(self, where: Location, read: Callable[[], T]) -> T:
        """Call `read`, and add the place in the file to any InputError."""
        try:
            return read()
        except InputError as error:
            if self.file is None:
                raise
            raise self.file.error([([*self.where, *where], str(error))]) from None

    def each(self, key: str, words: Sequence[str] | None, read: Callable[[str], T]) -> list[T]:
        return [self.read([key, n], partial(read, word)) for n, word in enumerate(words or ())]

    def resolve(self, word: str, is_path: bool) -> str:
        """Resolve a path against the file's folder."""
        if self.file is None or not is_path:
            return word
        return str(user_path(word, self.file.path.absolute().parent))


def build_design(
    name: str,
    path: str | None,
    flags: SweepSettings,
    *,
    moved: bool = False,
    redo: bool = False,
    no_cap: bool = False,
) -> tuple[SweepDesign, int | None]:
    """Return the design and the concurrency that a sweep file and flags ask for.

    Args:
        name: The sweep's name, or the path of a sweep file.
        path: The path of a sweep file, or the name of a shipped one.
        flags: Each one that is set replaces the file's key.
        moved, redo, no_cap: As in `SweepDesign`.
    """
    is_file = name.lower().endswith(SWEEP_FILE_ENDINGS)
    if is_file and path:
        raise InputError(f"`{name}` is a file, and so is --file. Give a name and one file.")
    file, keys = _read(name if is_file else path) if is_file or path else (None, SweepSettings())
    source = _Source(file)
    if file and is_file:
        name = source.read(["name"], lambda: check_sweep_name(keys.name or file.path.stem))
    api_base = _endpoint(flags.api_base, "--api-base: ") or source.read(
        ["api_base"], lambda: _endpoint(keys.api_base, "")
    )
    given = _grid(flags, _Source(), api_base, SweepGrid())
    # What a flag replaces is not read, so a file's own teams need not exist on this machine.
    replaced = [field for field, value in vars(given).items() if value is not None]
    replaced += ["suites"] if "tasks" in replaced else []
    first = _grid(keys.model_copy(update=dict.fromkeys(replaced)), source, api_base, given)
    grids, seeds = [first], len(first.seeds or ())
    for n, other in enumerate(keys.also or ()):
        also = _Source(file, ("also", n))
        grids.append(_grid(other, also, api_base, first))
        # Each seed of each grid is at least one episode.
        seeds += len(grids[-1].seeds or ())
        also.read([], partial(check_seed_count, seeds))
    design = SweepDesign(
        name=name,
        grids=grids,
        order=flags.turns or keys.turns,
        climb=keys.climb if flags.climb is None else flags.climb,
        max_cost=keys.max_cost if flags.max_cost is None and not no_cap else flags.max_cost,
        no_cap=no_cap,
        api_base=api_base,
        moved=moved,
        redo=redo,
        limits={k.lower(): n for k, n in ((keys.limits or {}) | (flags.limits or {})).items()},
    )
    return design, keys.concurrency if flags.concurrency is None else flags.concurrency


def shipped_settings(name: str) -> SweepSettings:
    return _read(name)[1]


def _read(name_or_path: str | None) -> tuple[YamlFile, SweepSettings]:
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}
    path = shipped.get(str(name_or_path)) or user_path(str(name_or_path))
    if not path.exists():
        hint = did_you_mean(path.stem, shipped) or f" These are shipped: {', '.join(shipped)}."
        raise InputError(f"There is no sweep file `{name_or_path}`.{hint}")
    try:
        file = read_yaml(path)
        return file, file.parse(SweepSettings)
    except InputError as error:
        # The parser quotes what it stumbles on.
        raise InputError(redact(str(error))) from None


def _endpoint(url: str | None, prefix: str) -> str | None:
    if url is not None and (problem := endpoint_problem(url := url.strip())):
        raise InputError(prefix + problem)
    return url


def _grid(keys: GridSettings, source: _Source, api_base: str | None, base: SweepGrid) -> SweepGrid:
    """Return `base`, with each axis replaced that `keys` gives."""

    def suite(word: str) -> list[TaskFile]:
        if word == LADDER_SUITE:
            return [level for name in FAMILIES for level in task(name)]
        folder = source.resolve(word, word not in suite_names())
        return find_suite(folder) if user_path(folder).is_dir() else list_tasks(word)

    def task(word: str) -> list[TaskFile]:
        if family := FAMILIES.get(word):
            return [shipped_task(f"{word}@{level}") for level in family.levels]
        is_path = word not in task_ids() and (
            word.lower().endswith(SWEEP_FILE_ENDINGS) or "/" in word
        )
        return [find_task(source.resolve(word, is_path))]

    def team(word: str | dict[str, Any]) -> TeamSpec:
        # Only a program can give a dict.
        if isinstance(word, dict):
            return team_from_dict(word, api_base)
        return parse_team(word, api_base, Path(source.resolve(".", is_path=True)))

    seeds: list[int] = []

    def add_seeds(word: str) -> None:
        seeds.extend(parse_seeds(word))
        check_seed_count(len(seeds))

    source.each("seeds", keys.seeds, add_seeds)
    # Tasks are slow to read, so the other mistakes are found first.
    found: dict[str, Any] = {
        "conditions": source.each("conditions", keys.conditions, lambda c: find_condition(c).name),
        "seeds": seeds,
        "params": keys.params,
        "teams": source.each("teams", keys.teams, team),
        "strangers": source.each("strangers", keys.strangers, team),
        "stranger_seats": keys.stranger_seats
        and source.read(["stranger_seats"], partial(parse_selector, keys.stranger_seats)),
        "tasks": [
            *chain(*source.each("suites", keys.suites, suite)),
            *chain(*source.each("tasks", keys.tasks, task)),
        ],
    }
    grid = replace(base, **{key: value for key, value in found.items() if value})
    return grid if keys.repeats is None else replace(grid, repeats=keys.repeats)
