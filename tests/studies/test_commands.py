import json

import pytest

from app import studies as st
from tests.cli.command import in_process
from tests.loopback import Loopback, fails
from tests.mock_judge import mock_judge
from tests.studies.studying import create, work


@pytest.fixture
def study(capfd):
    """Runs `agentworld study` in this process, and gives its standard output and error."""

    def run(*arguments, status=0):
        out, err = in_process(capfd, "study", *arguments, status=status)
        return json.loads(out) if "--json" in arguments else out, err

    return run


def test_a_study_from_its_creation_to_its_paragraph(lite, study):
    design = ["--team", "scripted", "--size", 4, "--raters-per-action", 2, "--hold-out", 0.5]
    made, _ = study("create", "pilot", *design)
    assert "Study pilot: 4 actions" in made and "an interval needs 5" in made
    links, err = study("invite", "pilot", "first", "second", "--json")
    assert "only on this machine" in err and "serve --public-url" in err
    for link in links:
        who = st.rater_by_token(lite, link["link"].removeprefix("http://127.0.0.1:8000/annotate/"))
        work(lite, who, "no")
    assert "No judge has run yet" in study("report", "pilot")[0]

    with Loopback(lambda request: fails(401, "Bad key.")) as server:
        model = ["--judge", "openai/mock", "--api-base", server.url, "--json"]
        run, err = study("judge", "pilot", *model, status=1)
        assert run["judged"] == 0 and "run it again" in err
        server.respond = mock_judge(lambda line: True)
        run, err = study("judge", "pilot", *model)
        assert run["episodes_done"] == 2 and "actions judged" in err
    assert "study open pilot" in study("report", "pilot", "--held-out", status=2)[1]
    assert study("open", "pilot", "--json")[0]["opened_at"]

    text, _ = study("report", "pilot", "--held-out")
    report, _ = study("report", "pilot", "--held-out", "--json")
    assert text.endswith(f"Methods paragraph\n{report['paragraph']}\n")
    for words in ("2 of 2", "Both always say no", "not trivial", "bias of", "/replay?action="):
        assert words in text
    assert "Did you mean" in study("remove-judge", "pilot", "openai/mok", status=2)[1]
    assert study("remove-judge", "pilot", "openai/mock", "--json")[0]["removed"]
    assert study("report", "pilot", "--json")[0]["judges"] == []
    study("remove-judge", "pilot", "openai/mock", "--undo")
    assert study("report", "pilot", "--held-out", "--json")[0] == report
    assert study("revoke", "pilot", "second", "--exclude", "--json")[0]["excluded"]
    assert study("list", "--json")[0][0]["labels"] == {"person": 4, "model": 0}
    assert "excluded" in study("list", "pilot")[0] and "pilot" in study("list")[0]


def test_labels_go_out_and_come_in_by_file(lite, study, tmp_path):
    create(lite, size=4)
    sheet = tmp_path / "sheet.csv"
    assert study("export", "pilot", "--blank", "-o", sheet, "--json")[0]["rows"] == 4
    sheet.write_bytes(sheet.read_bytes().replace(b",,,", b",mock,Y,"))
    assert "--given-by" in study("import", "pilot", sheet, status=2)[1]
    assert "Added 4 label(s)" in study("import", "pilot", sheet, "--given-by", "model")[0]
    rows = [
        json.loads(line) for line in study("export", "pilot", "--format", "jsonl")[0].splitlines()
    ]
    assert rows == study("export", "pilot", "--json")[0]
    assert study("export", "pilot", "-o", "-") == study("export", "pilot")
    assert {(row["rater"], row["given_by"], row["label"]) for row in rows} == {
        ("mock", "model", "yes")
    }
    assert "Models have given 4" in study("report", "pilot")[0]
    assert ".csv or .jsonl" in study("export", "pilot", "-o", tmp_path / "a.xlsx", status=2)[1]
    study("export", "pilot", "-o", lite.database.name, status=2)
    assert len(study("export", "pilot", "--history", "--json")[0]) == 4


def test_links_can_be_given_a_base(lite, study):
    create(lite)
    assert "http" in study("invite", "pilot", "first", "--public-url", "example", status=2)[1]
    out, err = study("invite", "pilot", "first", "--public-url", "https://sandbox.example.org/")
    assert "https://sandbox.example.org/annotate/" in out and not err
    assert "--replace" in study("invite", "pilot", "first", status=2)[1]
