"""Tiny sweeps, played in this process."""

import json

from app.sweeps.execution.progress import SweepObserver
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.run import run_sweep
from engine.teams.parsing import parse_team
from tasks.loading import load_task
from tests.worlds import task_data

# One seat and two rounds, so a model that sleeps makes two calls an episode.
CALLS = 2
# With the mock's 100 tokens in, a call costs one cent.
CENT = {"input": 100, "output": 0}


class Notes(SweepObserver):
    def __init__(self):
        self.said = []

    def note(self, text):
        self.said.append(text)

    def __contains__(self, text):
        return any(text in note for note in self.said)


def task_file(folder, name="walk", seats=("ann",), **more):
    """The scripted team wins it in two rounds."""
    data = task_data(
        {seat: {"at": [20, 10]} for seat in seats}, goal=[{"reached": "Hollow"}], rounds=CALLS
    )
    (path := folder / f"{name}.yaml").write_text(json.dumps(data | more))
    return path


def task(folder, name="walk", **more):
    return load_task(task_file(folder, name, **more))


def model(folder, server, label="mock", **settings):
    data = {"label": label, "model": f"openai/{label}", "endpoint": server.url, "retries": 0}
    (path := folder / f"{label}.team.yaml").write_text(json.dumps(data | settings))
    return parse_team(str(path))


def sweep(store, tasks=None, teams=None, *, name="s", concurrency=None, observer=None, **more):
    teams = teams and [parse_team(team) if isinstance(team, str) else team for team in teams]
    axes = {key: more.pop(key, None) for key in ("conditions", "seeds", "repeats")}
    design = SweepDesign(name, [SweepGrid(tasks, teams, **axes)], **more)
    return run_sweep(store, design, concurrency=concurrency, workers=1, observer=observer)


def statuses(found):
    return [cell.episode.status if cell.episode else None for cell in found.cells]


def ids(found):
    return {info.id for info in found.episodes}
