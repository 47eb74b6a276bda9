import asyncio
import json
import signal

import pytest
from msgspec.structs import replace

from annotation.guideline import find_guideline, shipped_guideline
from app.analysis import counterfactuals, find_judge, graph_of, load_record, run_counterfactuals
from app.analysis.progress import AnalysisMonitor, Stopped
from app.analysis.request import CceRequest
from app.analysis.scoring import score_episode
from app.cli.cce import render
from app.episodes import EpisodeSpec
from app.store import Conflict, NotFound
from benchmarks.ledger import play, report
from engine.errors import InputError
from engine.teams.parsing import parse_team
from tasks.loading import find_task, shipped_task
from tests.analysis.stored import ALL_CALLS, Held, foreign, keep, knowing, lost, won
from tests.annotation.episodes import TWELVE
from tests.cli.command import as_json, finished, started
from tests.cli.forking import LITELLM
from tests.loopback import Loopback, fails, says
from tests.mock_judge import mock_judge, sections
from tests.store.episodes import run


def cce(store, id_, *judges, method=None, server=None, guideline=None, review=True):
    """What the command gives as JSON, as text, and as reasons for status 1."""
    order = CceRequest.of(method, judges, server and server.url, guideline, None, review)
    scores = asyncio.run(score_episode(store, id_, order, AnalysisMonitor(), lambda _: None))
    text = " ".join(render.report(scores).split())
    return [s.as_json() for s in scores], text, [*filter(None, map(render.problem, scores))]


def test_ctrl_c_stores_the_call_in_flight_and_the_trace_goes_on_later(sqlite):
    id_, held = won(sqlite), Held(at=3)
    with Loopback(held) as server:
        options = ("--judge", "openai/mock", "--api-base", server.url, "--json")
        with started("cce", id_, *options, preload=LITELLM) as process:
            held.wait()
            process.send_signal(signal.SIGINT)
            assert any("Stopping" in line for line in process.stderr)
            held.go.set()
            out, err = finished(process, status=1)
        value = json.loads(out)
        assert (value["cce"], value["usage"]["calls"]) == (None, 3)
        assert value["error"] == "Stopped by Ctrl-C." and "same command again" in err
        assert value["bounds"] == [3 / 27, 20 / 27]
        cce(sqlite, id_, "openai/mock", server=server)
    assert len(server.requests) == ALL_CALLS
    stored = as_json("cce", id_, "--method", "judge")
    assert (stored["method"], stored["total"], stored["unjudged"]) == ("judge", 27, [])
    assert (stored["cce"], stored["contributing"]) == (12 / 27, TWELVE)
    assert stored["per_seat"]["joiner"] == 2 / 9 and stored["edges"][0]["source"] == 0


def test_only_the_judged_figure_is_called_the_papers(sqlite):
    id_ = won(sqlite)
    (value,), text, problems = cce(sqlite, id_)
    assert (value["method"], value["usage"], problems) == ("ledger", None, [])
    assert "Ledger CCE 0.444 (12 of 27 actions)" in text and "not the paper's CCE" in text
    assert "Chat's share of actions 0.037 Ledger ratio without chat 0.462" in text
    assert "cutter joiner 2 2 2" in text
    _, text, _ = cce(sqlite, id_, method="counterfactual")
    assert "Counterfactual ratio without chat" in text and "not the paper's CCE" in text


def test_a_failed_episode_scores_0_and_shows_its_progress_apart(sqlite):
    (value,), text, problems = cce(sqlite, lost(sqlite))
    assert (value["cce"], value["contributing"], problems) == (0, [], [])
    assert f"Ledger progress share {value['progress']['progress_share']:.3f}" in text
    assert "Ledger CCE 0 (a failed episode scores 0)" in text and value["progress"]["contributing"]


def test_each_judge_is_audited_and_one_that_fails_does_not_stop_the_next(sqlite, tmp_path):
    (tmp_path / "j.yaml").write_text("model: openai/mock\nlabel: mock B\ntemperature: 0.5")
    overlooks = mock_judge(lambda line: int(line[1]) in TWELVE[1:])

    def respond(request):
        if request.body["model"] == "locked":
            return fails(401, "Incorrect API key.")
        return says("Hm.") if sections(request)["Messages"] else overlooks(request)

    with Loopback(respond) as server:
        names = ("openai/locked", str(tmp_path / "j.yaml"), "openai/locked")
        (locked, second), text, (problem,) = cce(sqlite, won(sqlite), *names, server=server)
    assert (locked["cce"], second["cce"], second["judge"]) == (None, 11 / 27, "mock B")
    assert "the key was refused" in problem and server.requests[-1].body["temperature"] == 0.5
    audits = [(audit["against"], audit["missed"]) for audit in second["audits"]]
    assert audits[0] == ("ledger", [0]) and audits[1][0] == "counterfactual"
    for words in (
        "unknown, from 0.074 to 1.000",
        "The paper's CCE, by the judge mock B",
        "the judge missed 1 of 10 (0.100): #0",
        "9 stored calls (none split); tokens 900 in, 90 out; cost unknown",
        "0 of 1 message reviewed; nothing is known of the other 1",
    ):
        assert words in text


def test_an_episode_from_another_engine_needs_a_judge(sqlite):
    id_, unknown = foreign(sqlite), foreign(sqlite, "unverified")
    for method in (None, "counterfactual", "judge"):
        with pytest.raises(InputError, match="Give --judge MODEL"):
            cce(sqlite, id_, method=method)
    with Loopback(knowing) as server:
        (value,), _, problems = cce(sqlite, id_, "openai/mock", server=server)
        assert (value["cce"], value["audits"], value["review"], problems) == (12 / 27, [], None, [])
        (value,), text, problems = cce(sqlite, unknown, "openai/mock", server=server)
    assert (value["cce"], problems) == (None, []) and "Judged CCE not scored" in text
    assert "only long idling can be found" in text


def test_bad_options_are_refused_before_any_call(sqlite, tmp_path):
    id_ = won(sqlite)
    (tmp_path / "mixed.yaml").write_text("model: openai/mock\nroles: {mage: openai/other}")
    for name in ("scripted", "idle", str(tmp_path / "mixed.yaml")):
        with pytest.raises(InputError, match="A judge is one model"):
            find_judge(name)
    for judges, options, said in (
        (["openai/mock"], {"method": "ledger"}, "uses no judge"),
        ([], {"guideline": "v1"}, "--guideline is for a judge"),
        ([], {"review": False}, "--no-chat-review is for a judge"),
        (["openai/mock"], {"guideline": "v0"}, "no guideline `v0`"),
    ):
        with pytest.raises(InputError, match=said):
            CceRequest.of(
                options.get("method"),
                judges,
                None,
                options.get("guideline"),
                None,
                options.get("review", True),
            )
    with pytest.raises(Conflict, match="agentworld resume"):
        cce(sqlite, keep(sqlite, load_record(sqlite, id_).log[:-1]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_guideline_saved_on_windows_keeps_its_version(tmp_path, encoding):
    shipped = shipped_guideline()
    (tmp_path / "v1.md").write_text(shipped.text, encoding=encoding, newline="\r\n")
    assert find_guideline(str(tmp_path / "v1.md")).version == shipped.version


def test_counterfactuals_are_computed_once_and_a_stop_stores_none(store, monkeypatch):
    id_ = won(store)
    watch = AnalysisMonitor(lambda _stage, done, _total: done == 5 and watch.stop("Enough."))
    with pytest.raises(Stopped):
        run_counterfactuals(store, id_, watch)
    with pytest.raises(NotFound, match="--method counterfactual"):
        graph_of(store, id_, "counterfactual")
    necessary = run_counterfactuals(store, id_)
    monkeypatch.delattr(counterfactuals, "find_necessary")
    assert run_counterfactuals(store, id_) == necessary
    assert graph_of(store, id_, "counterfactual").nodes[26]["contributing"]


def test_a_verifier_comes_from_the_stored_spec_and_never_from_a_log(sqlite, tmp_path):
    loads = tmp_path / "loads"
    code = f"open({str(loads)!r}, 'w').close()\ndef check(world):\n    return True\n"
    (tmp_path / "check.py").write_text(code)
    text = shipped_task("magic-staff").path.read_text(encoding="utf-8")
    (tmp_path / "own.yaml").write_text(f"{text}\nverifier: check.py:check\n", encoding="utf-8")
    local = run(
        sqlite, EpisodeSpec.of(find_task(str(tmp_path / "own.yaml")), parse_team("scripted"))
    )
    assert local.status == "succeeded" and run_counterfactuals(sqlite, local.id)
    start, *rest = sqlite.log(local.id)
    task = start.scenario["task"] | {"verifier": f"{tmp_path / 'check.py'}:check"}
    imported = keep(
        sqlite, [replace(start, scenario=start.scenario | {"task": task}), *rest], "import"
    )
    loads.unlink()
    with Loopback(mock_judge()) as server:
        (value,), _, problems = cce(sqlite, imported, "openai/mock", server=server, review=False)
    assert [audit["against"] for audit in value["audits"]] == ["ledger"] and not problems
    assert "Python verifier" in value["notes"][0] and not loads.exists()


def test_the_benchmark_runs():
    played = play(("magic-staff", 0.0, 0, "sequential"))
    assert played.still_won and played.on_ledger == played.necessary > 0
    assert "1 of 1 (100.0%)" in report([played])
