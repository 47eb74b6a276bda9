import re
from pathlib import Path

from engine.world.tools import SCHEMAS
from tasks.loading import list_tasks, load_task
from tests.worlds import ORDERS, SEEDS, play

DOCS = Path(__file__).parents[2] / "docs"


def test_the_example_task_can_be_won(tmp_path):
    path = tmp_path / "well.yaml"
    path.write_text(re.search(r"```yaml\n(.*?)```", (DOCS / "tasks.md").read_text(), re.S)[1])
    assert play(load_task(path).scenario)[-1].status == "succeeded"


def test_the_table_of_tasks_is_what_the_scripted_team_does():
    text = (DOCS / "tasks.md").read_text()
    for task in list_tasks():
        scenario = task.scenario
        rounds = [play(scenario, "scripted", s, o)[-1].round for s in SEEDS for o in ORDERS]
        span = " to ".join(map(str, sorted({min(rounds), max(rounds)})))
        cells = (
            f"`{task.id}`",
            scenario.task.category,
            len(scenario.seats),
            scenario.task.rounds,
            span,
        )
        assert f"| {' | '.join(map(str, cells))} |" in text


def test_the_table_of_tools_names_every_argument():
    text = (DOCS / "world.md").read_text()
    for name, schema in SCHEMAS.items():
        arguments = re.search(rf"(?m)^\| `{name}` \|(.*?)\|", text)[1]
        assert re.findall(r"`(\w+)`", arguments) == list(schema["parameters"]["properties"])
