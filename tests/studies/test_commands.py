import json

from app import studies as st
from tests.cli.command import agentworld, as_json
from tests.loopback import Loopback
from tests.mock_judge import mock_judge
from tests.studies.studying import work


def test_a_study_from_its_creation_to_its_paragraph(lite, tmp_path):
    design = ["--team", "scripted", "--size", 4, "--raters-per-action", 2, "--hold-out", 0.5]
    made, _ = agentworld("study", "create", "pilot", *design)
    assert "Study pilot: 4 actions" in made and "an interval needs 5" in made
    out, err = agentworld("study", "invite", "pilot", "first", "second", "--json")
    assert "only on this machine" in err and "serve --public-url" in err
    for link in json.loads(out):
        who = st.rater_by_token(lite, link["link"].removeprefix("http://127.0.0.1:8000/annotate/"))
        work(lite, who, "no")
    with Loopback(mock_judge(lambda line: True)) as server:
        model = ["--judge", "openai/mock", "--api-base", server.url]
        out, err = agentworld("study", "judge", "pilot", *model, "--json")
    assert json.loads(out)["episodes_done"] == 2 and "actions judged" in err
    assert as_json("study", "open", "pilot")["opened_at"]

    text, _ = agentworld("study", "report", "pilot", "--held-out")
    report = st.study_report(lite, st.find_study(lite, "pilot"), held_out=True)
    assert text.endswith(f"Methods paragraph\n{report.paragraph}\n")
    for words in ("2 of 2", "Both always say no", "not trivial", "bias of", "/replay?action="):
        assert words in text

    path = tmp_path / "labels.jsonl"
    assert as_json("study", "export", "pilot", "-o", path)["rows"] == 8
    path.write_text(path.read_text().replace('"second"', '"mock"').replace("person", "model"))
    _, err = agentworld("study", "import", "pilot", path, status=2)
    assert "Nothing was imported" in err and "`first` is a person in this study" in err
    assert as_json("study", "revoke", "pilot", "second", "--exclude")["excluded"]
    (listed,) = as_json("study", "list")
    assert listed["labels"] == {"person": 4, "model": 0}
