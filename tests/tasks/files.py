"""Small task files for the tests of certificates and variants."""

import json

from tasks.loading import load_task
from tests.worlds import task_data

CUTTER = {"skills": {"woodcutting": 10}, "gear": ["axe"]}
JOINER = {"skills": {"carpentry": 10}}
YARD = [{"node": "oak", "at": "Grove", "count": 2}, {"station": "workbench", "at": "Hollow"}]
PLANKS = [{"crafted": "plank", "count": 8}]


def written(folder, seats, things=YARD, goal=PLANKS, **more):
    path = folder / "mine.yaml"
    path.write_text(json.dumps(task_data(seats, things, goal, **more)))
    return load_task(path)
