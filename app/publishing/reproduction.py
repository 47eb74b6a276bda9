"""The sweep, team and task files with which a reader can play a published sweep again."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ruamel.yaml import YAML

from app.publishing.redaction import Redactor
from app.store import Store, imports
from app.store.sweeps import Cell, Sweep, SweepTask
from app.sweeps.plan import identity
from app.sweeps.verify import shipped_scenario, written_tasks
from engine.agents.agent_names import agent_kind, agent_label
from engine.agents.providers.redaction import without_text
from engine.agents.providers.settings import ModelSettings
from engine.world.scenario import Scenario

SWEEP_FILE = "sweep.yaml"
_LOCAL = ("endpoint", "key_env", "api_base")
# Their fields may be named like settings.
_USERS_OWN = ("params", "extra_body")
_FILE_NAME = re.compile(r"\w[\w .-]{0,200}")


class Reproduction:
    """A sweep's design as files. `files` has their text by name, and `needs` what they lack."""

    def __init__(self, store: Store, sweep: Sweep, redactor: Redactor) -> None:
        self._store, self._redactor = store, redactor
        self.files: dict[str, str] = {}
        self.needs: dict[str, None] = {}
        cells = [cell for cell in sweep.all_cells if not cell.team.reference]
        written = written_tasks(store, sweep)
        planned = {cell.task.id: cell.task for cell in cells}
        tasks = {id_: self._task(task, written.get(id_)) for id_, task in planned.items()}
        self._specs = self._settings_by_label(cells)
        self._team_names: dict[str, str] = {}
        grids = _grids(cells)
        for grid in grids:
            grid["tasks"] = [tasks[id_] for id_ in grid["tasks"]]
            for axis in sorted(grid.keys() & {"teams", "strangers"}):
                grid[axis] = [self._team_name(label) for label in grid[axis]]
        # The others inherit what the first has, so it must be one without strangers.
        first, *also = sorted(grids, key=lambda grid: "strangers" in grid)
        more = {"climb": sweep.climb, "max_cost": sweep.max_cost, "also": also}
        design = {"turns": sweep.order, **first} | {key: v for key, v in more.items() if v}
        self.files[SWEEP_FILE] = _yaml(redactor.settings(design))

    def _task(self, task: SweepTask, written: Scenario | None) -> str:
        """Return what the sweep file calls the task."""
        if identity.salt_of(task):
            self.needs["their salt, without which you play other instances of each level"] = None
        if identity.salt_of(task) or shipped_scenario(task.id, task.hash):
            return task.id
        if written is None or not _FILE_NAME.fullmatch(task.id):
            self.needs[f"the task {task.id} as its authors had it"] = None
            return task.id
        if written.task.verifier:
            self.needs[f"the verifier {written.task.verifier}, in tasks/"] = None
        name = f"tasks/{task.id}.yaml"
        self.files[name] = _yaml(written.task.model_dump(mode="json", exclude_defaults=True))
        return name

    def _settings_by_label(self, cells: list[Cell]) -> dict[str, Any]:
        """The settings of the teams, and of the hosts and strangers that teams are made of."""
        played = {cell.team.label: cell.episode.id for cell in cells if cell.episode}
        found: dict[str, Any] = {}
        for label, team in {cell.team.label: cell.team for cell in cells}.items():
            if team.spec:
                spec = json.loads(team.spec)
            else:
                with self._store.database.reading() as connection:
                    spec = imports.provenance(connection, played.get(label, "")).get("team")
            if isinstance(spec, dict) and isinstance(spec.get("default"), dict):
                if stranger := spec.pop("stranger", None):
                    found.setdefault(stranger["label"], {"default": stranger["agent"]})
                crossing = identity.crossing_in(team.key)
                found[crossing.host if crossing else label] = spec
        return found

    def _team_name(self, label: str) -> str:
        """Return what the sweep file calls the team."""
        if label not in self._team_names:
            self._team_names[label] = self._team(len(self._team_names) + 1, label)
        return self._team_names[label]

    def _team(self, number: int, label: str) -> str:
        if label not in self._specs:
            self.needs[f"the settings of the team {label}"] = None
            return label
        portable = self._portable(self._specs[label] | {"label": label})
        name, spec = f"teams/team-{number}.yaml", self._redactor.settings(portable)
        if spec != portable:
            self.needs[f"what the asterisks hide in {name}"] = None
        default, lead = spec.pop("default"), spec.pop("lead", None)
        settings = default | {key: value for key, value in spec.items() if value}
        if settings == {"model": label, "label": label} and not lead:
            return label
        self.files[name] = _yaml(settings | (self._lead(number, lead, default) if lead else {}))
        return name

    def _lead(self, number: int, lead: dict[str, Any], default: dict[str, Any]) -> dict[str, Any]:
        if agent := lead.get("agent"):
            calls = {"calls": lead["calls"]} if lead["mode"] == "dynamic" else {}
            # In a team file, a lead inherits each setting of its workers that it does not reset.
            reset = dict.fromkeys(
                default.keys() & ModelSettings.model_fields.keys() - {"max_tokens"}
            )
            is_model = agent_kind(agent["model"]) == "model"
            return {"lead": (reset if is_model else {}) | agent | {"mode": lead["mode"]} | calls}
        name = f"workflow-{number}.yaml"
        if saved := lead.get("saved"):
            self.files[f"teams/{name}"] = saved["text"]
        else:
            self.needs[f"the workflow teams/{name}, which its replays show"] = None
        return {"workflow": name}

    def _portable(self, value: Any) -> Any:
        """Remove endpoints and folders from a team's settings, and note the code that it names."""
        if not isinstance(value, dict):
            return value
        kept = {
            key: inner if key in _USERS_OWN else self._portable(inner)
            for key, inner in value.items()
            if key not in _LOCAL
        }
        if kept.get("extra_body"):
            kept["extra_body"] = without_text(value["extra_body"])
            if kept["extra_body"] != value["extra_body"]:
                self.needs["the text in `extra_body`, which is hidden"] = None
        for key in ("model", "agent"):
            if isinstance(name := kept.get(key), str) and agent_kind(name) == "custom":
                kept[key] = agent_label(name)
                self.needs[f"the code of {kept[key]}, in teams/"] = None
        return kept


def _grids(cells: Iterable[Cell]) -> list[dict[str, Any]]:
    """Cover exactly these cells with few grids, by joining those that differ on one axis only."""
    repeats: dict[tuple[Any, ...], int] = {}
    for cell in cells:
        host, *guest = identity.crossing_in(cell.team.key) or (cell.team.label, None, None)
        repeats[cell.seed, cell.task.id, cell.condition, host, *guest] = cell.repeat
    grids: list[tuple[Any, ...]] = [
        (*((v,) for v in point), seats, n) for (*point, seats), n in repeats.items()
    ]
    axes = ("seeds", "tasks", "conditions", "teams", "strangers")
    for axis in range(len(axes)):
        joined = defaultdict[tuple[Any, ...], list[Any]](list)
        for grid in grids:
            joined[*grid[:axis], *grid[axis + 1 :]] += grid[axis]
        grids = [(*rest[:axis], tuple(values), *rest[axis:]) for rest, values in joined.items()]
    named = (zip((*axes, "stranger_seats", "repeats"), grid, strict=True) for grid in grids)
    return [{key: value for key, value in grid if value not in (None, (None,))} for grid in named]


def _yaml(data: Any) -> str:
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.default_flow_style = False
    writer.representer.sort_base_mapping_type_on_output = False
    writer.dump(data, text)
    return text.getvalue()
