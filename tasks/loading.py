"""Finds a task by id or path, and reads it into a validated scenario.

The `find_` functions accept paths, so they are for the command line only. A name from a web request
goes to `shipped_task` or `list_tasks`, which never open a user's file.
"""

import hashlib
import inspect
import os
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from engine.errors import InputError, RunError, did_you_mean
from engine.families import Family, example, parse_level
from engine.usercode import UserCode
from engine.userfiles import user_path
from engine.world.goals import Verifier
from engine.world.rules import base_rules
from engine.world.scenario import Scenario
from engine.world.task import MAX_SEATS, MAX_THINGS, Task
from engine.world.tiles import Map, map_names, shipped_map
from engine.world.validation import generated_only, play_problems, reference_problems
from engine.yamlfile import YamlFile, read_yaml

SUITES = Path(__file__).parent
LADDER_SUITE = "ladder"
# The environment variable that gives the ladder instances that nobody else can generate.
SALT_VARIABLE = "AGENTWORLD_SALT"


@dataclass(frozen=True)
class TaskFile:
    """A loaded task, and where it came from."""

    scenario: Scenario
    path: Path
    # None for a user's own file.
    suite: str | None
    # As file.py:function, with the file's full path.
    verifier: str | None

    @property
    def id(self) -> str:
        return self.scenario.id

    @property
    def parent(self) -> str:
        """The task that this is a variant of, or else its own id."""
        variant = self.scenario.task.variant
        return variant.of if variant else self.id

    def without_plan(self) -> "TaskFile":
        task = self.scenario.task.model_copy(update={"plan": {}})
        fields = {name: getattr(self.scenario, name) for name in Scenario.model_fields}
        return replace(self, scenario=Scenario(**fields | {"task": task}))


def suite_names() -> list[str]:
    return sorted({path.parent.name for path in _shipped_paths().values()} | _subsets().keys())


def task_ids(suite: str | None = None) -> list[str]:
    """The ids in a shipped suite, or of every shipped task. It reads no task file."""
    if suite is not None and suite not in (suites := suite_names()):
        hint = did_you_mean(suite, suites) or f" Choose from {', '.join(suites)}."
        raise InputError(f"There is no suite `{suite[:60]}`.{hint}")
    if suite in _subsets():
        return _subsets()[str(suite)].read_text(encoding="utf-8").split()
    return [id_ for id_, path in _shipped_paths().items() if suite in (None, path.parent.name)]


def list_tasks(suite: str | None = None) -> list[TaskFile]:
    """Load a shipped suite, or every shipped task."""
    return [shipped_task(id_) for id_ in task_ids(suite)]


def find_suite(name_or_folder: str) -> list[TaskFile]:
    """Load a shipped suite, or a folder of task files."""
    folder = user_path(name_or_folder)
    if name_or_folder in suite_names() or not folder.is_dir():
        return list_tasks(name_or_folder)
    paths = sorted(path for path in folder.iterdir() if _is_task_file(path))
    if not paths:
        raise InputError(f"The folder {folder} holds no task file (*.yaml).")
    return [load_task(path) for path in paths]


def _is_task_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith(".")


def find_task(id_or_path: str) -> TaskFile:
    """Load a shipped task by its id, or a task file by its path."""
    path = user_path(id_or_path)
    is_path = path.suffix.lower() in (".yaml", ".yml", ".json") or len(path.parts) > 1
    if id_or_path not in _shipped_paths() and (is_path or path.is_file()):
        return load_task(path)
    return shipped_task(id_or_path)


def shipped_path(id_: str) -> Path:
    if id_ not in (paths := _shipped_paths()):
        hint = did_you_mean(id_, paths) or " `agentworld tasks list` shows them all."
        raise InputError(f"There is no task `{id_}`.{hint}")
    return paths[id_]


def shipped_task(id_: str) -> TaskFile:
    """Load a shipped task, or generate one such as `shares@24`."""
    if id_ not in _shipped_paths() and (found := parse_level(id_)):
        return _ladder_task(*found)
    return _shipped_file(id_)


def _ladder_task(family: Family, level: int) -> TaskFile:
    salt = os.environ.get(SALT_VARIABLE, "").strip()
    if salt.encode(errors="replace").decode() != salt:
        raise InputError(f"{SALT_VARIABLE} is not text in this machine's encoding. Set it again.")
    scenario = example(family, level, salt)
    return TaskFile(scenario, Path(inspect.getfile(type(family))), LADDER_SUITE, None)


@cache
def _shipped_file(id_: str) -> TaskFile:
    path = shipped_path(id_)
    return load_task(path, path.parent.name)


def load_task(path: Path, suite: str | None = None) -> TaskFile:
    """Read and validate a task file. The InputError gives the line of each problem."""
    file = read_yaml(path, {"seats": MAX_SEATS, "things": MAX_THINGS})
    _refuse_foreign(file)
    task = file.parse(Task)
    if problems := list(generated_only(task)):
        raise file.error(problems)
    verifier = str(user_path(task.verifier, path.resolve().parent)) if task.verifier else None
    scenario = Scenario(
        id=path.stem,
        task=task,
        map=_map(file, task),
        rules=base_rules().plus(task.rules),
        verifier_hash=_source_hash(verifier) if verifier else None,
    )
    if problems := list(reference_problems(scenario)):
        raise file.error(problems)
    scenario = scenario.trimmed()
    if problems := list(play_problems(scenario)):
        raise file.error(problems)
    return TaskFile(scenario, path.resolve(), suite, verifier)


def load_verifier(reference: str | None, scenario: Scenario) -> Verifier | None:
    """Load a task's verifier. One that has changed is refused, as it could change the verdict."""
    if reference is None:
        return None
    if _source_hash(reference) != scenario.verifier_hash:
        raise RunError(f"The verifier {reference} has changed since the episode began.")
    return UserCode(reference)


@cache
def _shipped_paths() -> dict[str, Path]:
    paths = list(SUITES.glob("*/*.yaml"))
    paths.sort(key=lambda path: (path.parent.name != "main", path.parent, path.stem))
    return {path.stem: path for path in paths}


@cache
def _subsets() -> dict[str, Path]:
    """Suites that are a list of other suites' ids."""
    return {path.stem: path for path in SUITES.glob("*.txt")}


def _refuse_foreign(file: YamlFile) -> None:
    keys = [str(key) for key in file.data]
    has_agents = any(re.fullmatch(r"agent_\d+", key) for key in keys)
    if "seats" not in keys and (has_agents or {"task", "success_criteria"} <= set(keys)):
        raise InputError(
            f"{file.path} is a task in the format of the AgentWorld paper's authors. It cannot run "
            "here: it states its goal only in prose, and its map, items and monsters are those of "
            "their game. Start from `agentworld tasks new NAME`: `task` becomes `title` and "
            "`story`, each `agent_N` an entry of `seats`, and `objectives` and `success_criteria` "
            "the checkpoints of `goal`. Put what the team must use under `things`."
        )


def _map(file: YamlFile, task: Task) -> Map:
    if isinstance(task.map, Map):
        return task.map
    if task.map not in (names := map_names()):
        hint = did_you_mean(task.map, names) or f" Choose from {', '.join(names)}."
        raise file.error([(["map"], f"there is no map `{task.map}`.{hint}")])
    return shipped_map(task.map)


def _source_hash(reference: str) -> str:
    path = Path(reference.rpartition(":")[0])
    try:
        source = path.read_bytes().replace(b"\r\n", b"\n")
    except OSError as error:
        raise InputError(f"Cannot read the verifier {path}: {error.strerror}.") from None
    return hashlib.sha256(source).hexdigest()[:16]
