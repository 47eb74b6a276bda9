"""GraphML, saving, and imports and exports through the server and the command."""

import io
import json
from pathlib import Path

import networkx as nx
import pytest
from websockets.sync.client import connect

from annotation.guideline import shipped_guideline
from app.exchange.exporting import choose_format
from app.files import save_file
from engine import events as ev
from engine.errors import InputError, RunError
from tests.annotation.episodes import TWELVE
from tests.cli.command import agentworld, as_json
from tests.exchange.files import (
    AWKWARD,
    ID,
    LITERAL,
    SAMPLE,
    bring,
    chatty,
    exported,
    framed,
    sample,
    won,
    write,
)
from tests.serving import serving

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def graph_of(store, **options):
    return nx.read_graphml(io.BytesIO(exported(store, ID, "graphml", **options)), node_type=int)


def test_graphml_is_the_methods_graph(home, tmp_path):
    bring(home, tmp_path, framed(won()))
    graph = graph_of(home)
    assert (graph.graph["method"], graph.graph["cce"]) == ("ledger", pytest.approx(12 / 27))
    assert [n for n, yes in graph.nodes(data="contributing") if yes] == TWELVE
    assert graph.is_directed() and graph.edges[19, 26]["kind"] == "item"
    for options, said in [
        ({"method": "guess"}, "no method `guess`"),
        ({"method": "ledger", "judge": "x"}, "has no judge"),
        ({"judge": "x"}, "No judge has traced"),
    ]:
        with pytest.raises(InputError, match=said):
            graph_of(home, **options)


def test_graphml_keeps_unjudged_apart_from_no(home, tmp_path):
    guideline = shipped_guideline()
    trace = {
        "judgment": "trace",
        "judge": "mock",
        "sampling": {"model": "mock"},
        "version": guideline.version,
        "guideline": json.loads(ev.encode(guideline)),
        "first_used": "2026-01-01T00:00:00Z",
        "calls": [],
        "verdicts": [{"action": 25, "contributes": False, "reason": "It slept."}],
    }
    bring(home, tmp_path, framed(won(), judgments=[trace]))
    graph = graph_of(home, judge="mock")
    assert (graph.graph["method"], graph.graph["judge"]) == ("judge", "mock")
    assert "cce" not in graph.graph
    told = [(graph.nodes[n]["verdict"], graph.nodes[n].get("contributing")) for n in (24, 25, 26)]
    assert told == [("unjudged", None), ("no", False), ("yes", True)]


def test_graphml_holds_any_chat(home, tmp_path):
    bring(home, tmp_path, framed(chatty()))
    graph = graph_of(home)
    said = [node["message"] for _, node in graph.nodes(data=True) if node["seat"] == "cutter"]
    assert said == [*AWKWARD[:5], "a\\x00b\\x1b\u2028\\uffff", AWKWARD[6]]
    assert (graph.graph["cce"], graph.graph["traces"]) == (0, "progress")


def test_a_save_that_fails_leaves_what_was_there(home, tmp_path):
    def breaking_off():
        yield b"half"
        raise OSError(28, "No space left on device")

    (folder := tmp_path / "out").mkdir()
    path = write(folder, "before")
    with pytest.raises(RunError, match="No space left"):
        save_file(path, breaking_off())
    assert [file.read_text() for file in folder.iterdir()] == ["before"]
    for target, said in [
        (folder, "is a folder"),
        (folder / "no" / "x", "there is no folder"),
        (tmp_path / "home.db", "is a database"),
    ]:
        with pytest.raises(InputError, match=said):
            save_file(target, [b"x"])


def test_the_server_shows_imports_and_offers_downloads(tmp_path):
    data = sample() | {"metrics": {}}
    data["rounds"][0]["actions"][0]["thinking"] = "PRIVATE"
    with serving() as served:
        http, id_ = served.http, bring(served.store, tmp_path, data).info.id
        bring(served.store, tmp_path, framed(won()))
        (listed,) = http.get("/api/episodes?status=unverified").json()["episodes"]
        assert (listed["id"], listed["refused"], listed["budget"]) == (id_, None, None)
        for view, hears_thoughts in (("", True), ("woodcutter", True), ("joiner", False)):
            with connect(served.socket_url(id_, f"view={view}"), proxy=None) as socket:
                events = [event for frame in socket for event in json.loads(frame)]
            assert [event["seq"] for event in events] == list(range(1, listed["last_seq"] + 1))
            said = sum(bool(event.get("message")) for event in events)
            assert said + sum(len(event.get("heard", [])) for event in events) == 2
            assert ("PRIVATE" in json.dumps(events)) == hears_thoughts
        turn = http.get(f"/api/episodes/{id_}/turns/3").json()
        assert (turn["reasoning"], turn["calls"]) == ("PRIVATE", [])
        (call,) = http.get(f"/api/episodes/{ID}/turns/4").json()["calls"]
        assert call["request"]["messages"][0]["content"] == "The rules.\n\nRound 1."
        refused = http.post(f"/api/episodes/{id_}/resume")
        assert refused.status_code == 409 and "was imported" in refused.json()["detail"]
        for page in ("/", f"/episodes/{id_}/live", f"/episodes/{id_}/replay"):
            assert http.get(page, follow_redirects=True).status_code == 200

        for format_ in ("jsonl", "trajectory", "graphml", "html"):
            download = http.get(f"/api/episodes/{ID}/export?format={format_}")
            assert download.content == exported(served.store, ID, format_)
            assert download.headers["content-disposition"].startswith(f'attachment; filename="{ID}')
        for query, status in (("format=pdf", 422), ("format=graphml", 404), ("judge=x", 400)):
            assert http.get(f"/api/episodes/{id_}/export?{query}").status_code == status


@pytest.mark.long
def test_the_commands_work_in_an_ascii_locale(tmp_path):
    lost = write(tmp_path, framed(chatty()), "木材")
    theirs, ours = as_json("import", SAMPLE, lost, **ASCII)
    assert (theirs["actions"], theirs["seed"], ours["status"]) == (11, None, "failed")
    assert as_json("export", ID, "-o", tmp_path / "木.GraphML", **ASCII)["format"] == "graphml"
    assert nx.read_graphml(tmp_path / "木.GraphML").nodes["0"]["message"] == LITERAL
    piped, _ = agentworld("export", ID, "--format", "trajectory", "-o", "-", **ASCII)
    assert json.loads(piped)["rounds"][0]["actions"][0]["action"] == f"chat(message={LITERAL})"


def test_a_format_is_never_guessed():
    assert choose_format("JSONL", Path("x.html")) == "jsonl"
    for given, said in ((None, "does not tell the format"), ("graph", "Did you mean `graphml`")):
        with pytest.raises(InputError, match=said):
            choose_format(given, Path("x.txt"))
