import re
from pathlib import Path

from engine.world.tools import SCHEMAS
from tasks.loading import load_task
from tests.worlds import play

DOCS = Path(__file__).parents[2] / "docs"


def test_the_example_task_can_be_won(tmp_path):
    path = tmp_path / "well.yaml"
    path.write_text(re.search(r"```yaml\n(.*?)```", (DOCS / "tasks.md").read_text(), re.S)[1])
    assert play(load_task(path).scenario)[-1].status == "succeeded"


def test_the_reference_of_tools_names_every_argument():
    text = (DOCS / "reference/tools.md").read_text()
    for name, schema in SCHEMAS.items():
        arguments = re.search(rf"(?m)^## `{name}\((.*)\)`$", text)[1]
        assert re.findall(r"\w+", arguments) == list(schema["parameters"]["properties"])
