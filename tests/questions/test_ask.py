"""`agentworld ask` on a sweep of scripted teams, with a mock judge."""

import html
import json
import re

import pytest

from annotation.stats import Clusters, share_interval
from app.analysis import dump_judgments, load_judgments
from app.tables import table_of
from engine.errors import InputError
from tests.loopback import USAGE, Loopback, says
from tests.mock_judge import answer, answers_for, mock_judge
from tests.serving import serving

NOISY = "scripted:noise=0.1"


@pytest.fixture
def server():
    with Loopback(mock_judge()) as found:
        yield found


@pytest.fixture
def ask(command, server, database):
    def run(question, *more, status=0):
        judge = ("--judge", "openai/mock", "--api-base", server.url)
        return command("ask", question, *more, *judge, status=status)

    return run


def without_answers(report):
    return {key: value for key, value in report.items() if key != "answers"}


@pytest.mark.parametrize(
    ("unit", "answers"),
    [("action", "a, b, c"), ("message", "yes, no"), ("seat", "a, b"), ("episode", "yes, no")],
)
def test_wins_and_losses_are_asked_once_and_the_rates_are_those_of_the_table(
    ask, command, store, server, question_file, unit, answers
):
    path, before = question_file(unit, answers), command("report", "small", "--json")
    estimate = ask(path, "--sweep", "small", "--dry-run", "--json")
    assert server.requests == []
    run = ask(path, "--sweep", "small", "--json")
    assert run["calls"] == len(server.requests) == estimate["calls"] and not run["unanswered"]
    assert ask(path, "--sweep", "small", "--json") == run | {"calls": 0, "cost": 0}
    report, sweep = command("report", "small", "--json"), store.sweep("small")
    assert report["answers"] == run["rates"] and without_answers(report) == without_answers(before)

    episodes = table_of(store, sweep, "episodes")
    given = table_of(store, sweep, "answers").merge(episodes, on="episode")
    sizes = {"action": "actions", "message": "chats", "seat": "seats"}
    assert len(given) == (episodes[sizes[unit]].sum() if unit in sizes else len(episodes))
    assert len(given) == len(run["answers"]) and {*given.success} == {True, False}
    for rate in run["rates"]:
        own = given[(given.team == rate["team"]) & (given.condition == rate["condition"])]
        parts = {"rate": own, "in_wins": own[own.success], "in_losses": own[~own.success]}
        for name, rows in parts.items():
            figure, hits = rate[name], rows.answer == rate["answer"]
            assert figure["known"] == figure["total"] == len(rows)
            if len(rows):
                each = zip(rows.cluster, map(float, hits), [1] * len(rows), strict=True)
                expected = (hits.mean(), *share_interval(Clusters.of(each)))
                assert (figure["value"], figure["low"], figure["high"]) == pytest.approx(expected)
    first = answers.split(",")[0]
    shares = (given.answer == first).groupby(given.episode).mean()
    assert episodes.set_index("episode")[f"helps:{first}"].dropna().to_dict() == shares.to_dict()


def test_an_unreadable_answer_is_in_no_rate_and_is_asked_for_again(
    ask, command, store, server, question_file
):
    def only_the_first_two(request):
        return answer([one | {"answer": "yes"} for one in answers_for(request) if one["item"] < 2])

    server.respond, path = only_the_first_two, question_file("seat")
    run = ask(path, "--sweep", "small", "--json", status=1)
    yes = next(r["rate"] for r in run["rates"] if (r["team"], r["answer"]) == ("random", "yes"))
    assert (yes["value"], yes["known"], yes["total"], yes["worst"]) == (1, 6, 9, 2 / 3)
    assert run["unanswered"] == 7 and "6 of 9 answered" in command("report", "small")
    assert table_of(store, store.sweep("small"), "episodes")["helps:no"].isna().all()
    server.respond = mock_judge()
    assert ask(path, "--sweep", "small", "--json")["calls"] == 7


def test_an_edited_question_starts_anew_and_both_are_reported_apart(
    ask, command, store, question_file
):
    first = ask(question_file("episode"), "--sweep", "small", "--json")
    episode = first["answers"][0]["episode"]
    second = ask(question_file("episode", text="Does it hurt?"), episode, "--json")
    assert second["calls"] == 1 and second["version"] != first["version"]
    rates = command("report", "small", "--json")["answers"]
    assert [rate for rate in rates if rate["version"] == first["version"]] == first["rates"]
    edited = [rate["rate"] for rate in rates if rate["version"] == second["version"]]
    assert sum(rate["known"] for rate in edited) == 2
    assert all(rate["value"] is None for rate in edited if rate["total"] == 3)
    text = command("report", "small", "--table", "answers")
    assert first["version"] in text and second["version"] in text
    columns = table_of(store, store.sweep("small"), "episodes").columns
    assert "helps:yes" not in columns and f"{first['version']}:openai/mock:yes" in columns
    # It is no judge of CCE, or of the chat.
    assert command("cce", episode, "--json")["review"] is None


def test_a_cap_counts_earlier_runs_of_this_question_alone(ask, server, question_file):
    def at_a_dollar(request):
        return says(json.dumps(answers_for(request)), usage=USAGE | {"cost": 1})

    server.respond, path = at_a_dollar, question_file("episode")
    capped = ("--sweep", "small", "--concurrency", 1, "--json", "--max-cost")
    run = ask(path, *capped, 2, status=1)
    assert (run["calls"], run["unanswered"]) == (2, 5) and "cap of $2" in run["errors"][0]
    assert ask(path, *capped, 2, status=1)["calls"] == 0
    assert ask(question_file("episode", name="other"), *capped, 2, status=1)["calls"] == 2
    assert ask(path, *capped, 20)["calls"] == 5


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_answers_travel_in_a_bundle(ask, command, question_file, url, tmp_path, monkeypatch):
    run = ask(path := question_file("seat", "a, b"), "--sweep", "small", "--json")
    command("export", "--sweep", "small", "-o", bundle := tmp_path / "small.jsonl")
    monkeypatch.setenv("AGENTWORLD_DB", url)
    command("import", bundle)
    assert ask(path, "--sweep", "small", "--json") == run | {"calls": 0, "cost": 0}


def test_an_imported_answer_must_fit_its_question_and_episode(ask, store, question_file):
    id_ = next(info.id for info in store.sweep("small").episodes if info.status == "failed")
    ask(question_file("seat", "a, b"), id_)
    exported = json.dumps(dump_judgments(store, id_))
    for old, new, words in [
        ('"cites": [0]', '"cites": [9999]', "must cite actions that exist"),
        ('"answer": "', '"answer": "c', "is no answer"),
        ('"item": 2', '"item": 3', "no seat 3"),
        ("# Does it help", "# Does it hurt", "does not give its version"),
        ("Unit: seat", "Unit: round", "The unit is one of"),
    ]:
        with pytest.raises(InputError, match=words), store.database.writing() as connection:
            load_judgments(connection, id_, json.loads(exported.replace(old, new)))


def test_a_published_site_keeps_a_questions_own_link(ask, command, question_file, tmp_path):
    path = question_file("episode", text="Is it as at https://example.org/codebook ?")
    rates = ask(path, "--sweep", "small", "--json")["rates"]
    command("publish", "small", "-o", site := tmp_path / "site")
    assert json.loads((site / "report/report.json").read_text())["answers"] == rates


def test_each_rate_leads_to_its_answers_and_each_citation_to_the_replay(
    ask, database, store, server, question_file
):
    def with_markup(request):
        return answer([one | {"reason": "<b>so</b>"} for one in answers_for(request)])

    server.respond = with_markup
    run = ask(question_file("action", "a, b", "<i>So?</i>"), "--sweep", "small", "--json")
    rate = next(r for r in run["rates"] if (r["team"], r["condition"]) == (NOISY, "full"))
    wins = {info.id for info in store.sweep("small").episodes if info.status == "succeeded"}
    wanted = [
        f"{one['episode']}:{one['action']}"
        for one in run["answers"]
        if one["answer"] == "a" and one["episode"] in wins
    ]
    assert len(wanted) == round(rate["in_wins"]["value"] * rate["in_wins"]["known"]) > 25
    episode = wanted[0].split(":")[0]
    assert f"/episodes/{episode}/replay?action=0" in ask("false_claim", episode)
    with serving(database) as served:
        page = served.http.get("/sweeps/small").text
        links = map(html.unescape, re.findall(r'href="(/sweeps/small/answers[^"]*)"', page))
        link, listed = next(one for one in links if "answer=a&status=succ" in one), []
        for number in range(1, 2 + (len(wanted) - 1) // 25):
            shown = served.http.get(f"{link}&page={number}").text
            assert "<b>so" not in shown and "<i>So" not in page + shown
            listed += re.findall(r"<code>(\w+:\d+)</code>", shown)
        assert sorted(listed) == sorted(wanted)
        cited = re.search(r'href="([^"]*replay\?action=0)" title', shown)[1]
        assert served.http.get(cited).status_code == 200
        assert served.http.get("/sweeps/small/answers?question=nope").status_code == 404
