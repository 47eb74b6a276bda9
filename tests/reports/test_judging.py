"""`cce --sweep`, through real litellm, against mock judges on loopback."""

import threading

import pytest
from pytest import approx

from tests.loopback import Loopback, fails, says
from tests.mock_judge import mock_judge, sections

# The mock server reports 100 tokens in and 10 out.
A_CALL = 0.01


@pytest.fixture
def server():
    judges = {"fair": mock_judge(), "kind": mock_judge(lambda line: True)}
    with Loopback(lambda request: judges[request.body["model"]](request)) as opened:
        opened.judges = judges
        yield opened


@pytest.fixture
def cce(command, database, server, tmp_path):
    def run(*names, options=(), status=0):
        flags = []
        for name in names:
            file = tmp_path / f"{name}.yaml"
            price = "price: {input: 100, output: 0}"
            file.write_text(f"label: {name}\nmodel: openai/{name}\nretries: 1\n{price}")
            flags += ["--judge", file, "--api-base", server.url]
        return command("cce", "--sweep", "small", *flags, *options, "--json", status=status)

    return run


def test_a_dry_run_a_cap_and_a_resume_make_each_call_once(cce, command, server, store):
    planned = cce("fair", "kind", options=["--dry-run"])
    assert not server.requests
    capped = ["--max-cost", 5 * A_CALL, "--concurrency", 1]
    for _ in range(2):
        cut = cce("fair", "kind", options=capped, status=1)
        assert len(server.requests) == 5
        assert "cap of $0.05 is reached" in cut["judging"]["errors"][0]
    left = cce("fair", "kind", options=["--dry-run"])
    assert (left["calls"], left["spent"]) == (planned["calls"] - 5, approx(0.05))

    done = cce("fair", "kind")
    assert len(server.requests) == planned["calls"]
    assert done["judging"]["cost"] == approx(left["calls"] * A_CALL)
    sent = sum(len(request.text.encode()) for request in server.requests) / 4
    assert sum(judge["input_tokens"] for judge in planned["judges"]) == approx(sent, rel=0.1)
    assert cce("fair", "kind")["judging"] == {
        "calls": 0,
        "cost": 0,
        "to_trace": 0,
        "to_review": 0,
        "errors": [],
    }

    row = done["rows"][0]
    wins = [
        e
        for e in store.sweep("small").episodes
        if e.status == "succeeded" and e.team == row["team"]
    ]
    each = [command("cce", info.id, "--method", "judge", "--json") for info in wins]
    shares = [one["cce"] for both in each for one in both if one["judge"] == "fair"]
    assert (row["cce_method"], row["cce"]) == ("judge", approx(sum(shares) / 3))
    kind = command("report", "small", "--judge", "kind", "--json")
    assert kind["rows"][0]["figures"]["cce_on_successes"]["value"] == 1
    assert kind["judge_order"][0]["holds"] is True
    assert all(row["figures"]["false_claim"]["value"] == 0 for row in kind["rows"])


def test_a_judge_that_is_down_is_dropped_and_one_that_rambles_leaves_wins_unjudged(cce, server):
    server.judges["kind"] = lambda request: fails(401, "Incorrect API key provided.")
    fair = server.judges["fair"]
    server.judges["fair"] = lambda request: (
        says("They all did well.") if 0 in sections(request)["Actions"] else fair(request)
    )
    found = cce("kind", "fair", options=["--concurrency", 1, "--no-chat-review"], status=1)
    assert [request.body["model"] for request in server.requests].count("kind") == 1
    assert "The judge `kind` broke off" in found["judging"]["errors"][0]
    row = found["rows"][0]
    assert (row["cce_method"], row["cce"], row["unjudged"]) == ("judge", None, row["successes"])


def test_a_rate_limit_loses_nothing(cce, server):
    refused, fair = [], server.judges["fair"]

    def busy(request):
        # Two different requests, since the judge tries each only twice.
        with lock:
            if len(refused) < 2 and request.text not in refused:
                refused.append(request.text)
                return fails(429, headers={"retry-after": "0.05"})
        return fair(request)

    server.judges["fair"], lock = busy, threading.Lock()
    found = cce("fair", options=["--no-chat-review"])
    assert found["rows"][0]["unjudged"] == 0
    assert found["judging"]["calls"] == len(server.requests) - 2


def test_the_free_methods(cce):
    ledger = cce()["rows"][0]
    options = ["--method", "counterfactual"]
    assert cce(options=[*options, "--dry-run"])["to_trace"] == ledger["successes"]
    necessary = cce(options=options)["rows"][0]
    assert (ledger["cce_method"], necessary["cce_method"]) == ("ledger", "counterfactual")
    assert 0 < necessary["cce"] <= ledger["cce"]
    assert cce(options=[*options, "--dry-run"])["to_trace"] == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "either an EPISODE or --sweep"),
        (["abc", "--dry-run"], "is for a judge"),
        (["abc", "--concurrency", "2"], "is for --sweep"),
        (["--sweep", "small", "--max-cost", "1"], "is for a judge"),
        (["--sweep", "small", "--judge", "openai/x", "--max-cost", "nan"], "above 0"),
        (["--sweep", "small", "--method", "judge"], "No judge has traced"),
    ],
)
def test_bad_input_names_its_cause(command, database, arguments, words):
    assert words in command("cce", *arguments, status=2)
