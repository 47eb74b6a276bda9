"""The manual's notebook, unchanged, in a real kernel. Its model is a mock."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import agentworld
from tests.docs.manual import ROOT
from tests.loopback import USAGE, calls, says

NOTEBOOK = ROOT / "docs/examples/reflection.ipynb"
MODEL, COST = "openai/gpt-5-mini", 0.001


def mock_model(request):
    """It sleeps, and retires in round 5, or as soon as it has been given a plan."""
    usage = USAGE | {"cost": COST}
    if "tools" not in request.body:
        return says("Give up.", usage=usage)
    if re.search(r"Give up\.|Round 5\b", request.messages[-1]["content"]):
        return calls("complete", {"summary": "Done."}, usage=usage)
    return calls("sleep", usage=usage)


@pytest.mark.long
def test_the_notebook_sweeps_its_agent_plots_it_and_tests_its_own_measure(server, monkeypatch):
    server.respond = mock_model
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    for variable in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(Path("jupyter").resolve()))
    for name in ("app", "engine", "tasks"):
        Path(f"{name}.py").write_text("raise SystemExit('imported the wrong module')")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    assert sum(len(cell.source.splitlines()) for cell in notebook.cells) < 40
    NotebookClient(notebook, timeout=170, startup_timeout=170).execute()

    _, swept, plotted, compared, replay = (c.outputs for c in notebook.cells if "outputs" in c)
    assert "6 episode(s), 6 to play" in swept[0].text
    assert "<iframe" in swept[-1].data["text/html"] and "<iframe" in replay[0].data["text/html"]
    assert "image/png" in plotted[-1].data
    assert re.search(r"reflect \(every=2\) +full +0\.5 ", compared[0].data["text/plain"])
    assert re.search(rf"\(every=2\) +full +{MODEL} +full +-0\.3 ", compared[0].data["text/plain"])

    episodes, made = (agentworld.table(kind, "reflect") for kind in ("episodes", "calls"))
    teams = episodes.drop_duplicates("team").set_index("team")
    assert dict(teams["param_every"].fillna(0)) == {
        MODEL: 0,
        "reflect (every=2)": 2,
        "reflect (every=5)": 5,
    }
    assert episodes["cost"].sum() == pytest.approx(COST * len(server.requests))
    asked = made[made["via"] == "ask"].merge(episodes, on="episode")
    assert len(asked) == sum("tools" not in request.body for request in server.requests) == 12
    assert list(asked["round"]) == list(asked["param_every"])
