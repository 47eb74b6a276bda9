"""Studies of a question on scripted teams' losses. Judges are mocks, and raters follow rules."""

import csv
import random
from collections import Counter
from contextlib import ExitStack
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from annotation.stats import LabelPair, krippendorff_alpha, pair_agreement
from annotation.study import count_votes, find_consensus, is_tie
from app import studies
from app.store import Store
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.run import run_sweep
from app.tables import table_of
from engine.errors import InputError
from engine.teams import parse_team
from tasks.loading import find_task
from tests.browser.conftest import SCREEN, browser  # noqa: F401
from tests.databases import migrated
from tests.loopback import Loopback
from tests.mock_judge import mock_judge
from tests.serving import PATIENCE, serving
from tests.studies.studying import items_of, rater, work

KINDS = ["plan", "n/a", "other"]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """The sweep `lost`, of six losses."""
    path = tmp_path_factory.mktemp("lost") / "lost.db"
    teams = [parse_team("scripted:noise=0.1"), parse_team("random")]
    grid = SweepGrid([find_task("magic-staff")], teams, ["rounds=5"], [1, 2, 3])
    with Store.open(migrated(f"sqlite:///{path}")) as store:
        sweep = run_sweep(store, SweepDesign("lost", [grid]), workers=1)
    assert {info.status for info in sweep.episodes} == {"failed"}
    return path


@pytest.fixture
def judged(command, store):
    """Creates a study of a question, and has the mock judge answer it."""

    def create(path, size, name="pilot"):
        design = ("--sweep", "lost", "--size", size, "--raters-per-action", 2)
        command("study", "create", name, "--question", path, *design)
        with Loopback(mock_judge()) as server:
            command("study", "judge", name, "--judge", "openai/mock", "--api-base", server.url)
        return studies.find_study(store, name)

    return create


def judges_answers(store, study):
    """By item, from the tidy table."""
    table, seats = table_of(store, store.sweep("lost"), "answers"), Counter()
    found = {}
    for row in table[table.version == study.guideline.version].itertuples():
        number = row.action if study.question.is_about_actions else seats[row.episode]
        found[row.episode, number] = row.answer
        seats[row.episode] += 1
    return found


def check_kappas(report, store, study, given):
    """Every pair among the raters and the judge, against scikit-learn."""
    from sklearn.metrics import cohen_kappa_score, confusion_matrix

    items = items_of(store, study)
    drawn = Counter(team for team, _ in {(item.team, item.episode) for item in items})
    weights = {i.key: i.team_pool / drawn[i.team] * i.kind_size / i.kind_drawn for i in items}
    given = given | {report["judges"][0]["name"]: judges_answers(store, study)}
    pairs = [pair for pair in report["pairs"] if "consensus" not in pair["raters"]]
    assert len(pairs) == 3
    for pair in pairs:
        both = [given[name] for name in pair["raters"]]
        keys = [key for key in weights if all(one[key] != "unsure" for one in both)]
        first, second = ([one[key] for key in keys] for one in both)
        kappa = cohen_kappa_score(first, second, sample_weight=[weights[key] for key in keys])
        assert pair["kappa"] == pytest.approx(kappa, abs=1e-12)
        assert pair["confusion"] == confusion_matrix(first, second, labels=study.answers).tolist()
    return sum(weights.values())


@pytest.fixture
def site(database, browser):  # noqa: F811
    errors = []
    with serving(database) as served, ExitStack() as stack:

        def open_page(path):
            page = stack.enter_context(browser.new_context(**SCREEN)).new_page()
            page.set_default_timeout(PATIENCE * 500)
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.goto(served.url + path)
            return page

        yield open_page
    assert errors == []


@pytest.fixture
def study(judged, question_file):
    """Judged before the browser starts, since Playwright holds this thread's event loop."""
    return judged(question_file("seat", "Idle, busy or stuck", "How did this seat do?"), 4)


@pytest.mark.long
def test_a_new_question_goes_through_a_judge_and_two_raters_in_a_browser_to_a_kappa(
    study, command, store, site
):
    items, keys = items_of(store, study), {"first": "1231", "second": "1232"}
    links = command("study", "invite", "pilot", *keys, "--json")
    pages = {one["rater"]: site(f"/annotate/{one['link'].rpartition('/')[2]}") for one in links}
    given = {name: {} for name in keys}
    for page in pages.values():
        page.get_by_role("button", name="Start labelling").click()
    for position in range(1, 5):
        for (name, page), link in zip(pages.items(), links, strict=True):
            page.wait_for_selector(f"main[data-position='{position}'][data-ready]")
            who = studies.rater_by_token(store, link["link"].rpartition("/")[2])
            item = studies.rater_item(store, who, position)
            seat = [*store.log(item.episode, limit=1)[0].seats][item.action]
            expect(page.locator("#subject strong")).to_have_text(seat)
            expect(page.locator("#outcome")).to_contain_text("The team failed")
            expect(page.locator("#holdings dd")).to_contain_text(["at (", "carries", "health"])
            key = keys[name][[one.key for one in items].index((item.episode, item.action))]
            given[name][item.episode, item.action] = study.answers[int(key) - 1]
            page.keyboard.press(key)
    for page in pages.values():
        expect(page.locator("#message-title")).to_have_text("All done. Thank you!")
    report = command("study", "report", "pilot", "--json")
    check_kappas(report, store, study, given)
    assert (report["ties_waiting"], report["estimates"]) == (1, [])

    ties = site("/sweeps/lost/answers")
    answers, rows = ties.url, ties.locator("#given tbody tr")
    assert rows.count() == 0
    shown = ties.get_by_role("link", name="Show them anyway").get_attribute("href")
    assert "reason for" in ties.request.get(urljoin(answers, shown)).text()
    ties.get_by_role("link", name="1 open tie in pilot").click()
    ties.wait_for_selector("main[data-ready]")
    ties.get_by_role("button", name="Stuck").click()
    expect(ties.locator("#message-title")).to_have_text("No tie is left")
    assert command("study", "report", "pilot", "--json")["with_consensus"] == 4
    assert "reason for" in ties.request.get(answers).text()


@pytest.mark.parametrize(
    ("unit", "answers", "size"),
    [
        ("action", ["yes", "no"], 30),
        ("message", KINDS, 12),
        ("seat", ["0", "1", "2"], 12),
        ("episode", KINDS, 6),
    ],
)
def test_every_unit_has_the_same_report_and_its_labels_move_in_a_file(
    judged, command, store, database, question_file, tmp_path, unit, answers, size
):
    study = judged(path := question_file(unit, ", ".join(answers)), size)
    keys, rng = [item.key for item in items_of(store, study)], random.Random(1)
    assert len({*keys}) == size
    given = {name: {key: rng.choice(answers) for key in keys} for name in ("first", "second")}
    given["first"][keys[0]] = "unsure"
    for name, own in given.items():
        work(store, rater(store, study, name), lambda item, own=own: own[item.episode, item.action])
    report = command("study", "report", "pilot", "--json")
    weight = check_kappas(report, store, study, given)
    if unit in ("seat", "episode"):
        assert weight == pytest.approx({"seat": 18, "episode": 6}[unit])
    assert f'each {unit} "Does it help?"' in command("study", "report", "pilot")
    assert not report["estimates"] and studies.episode_labels(store, keys[0][0]) == []
    labels = table_of(store, store.sweep("lost"), "labels")
    assert {*labels.action.isna()} == {unit in ("seat", "episode")}

    command("study", "export", "pilot", "-o", file := tmp_path / "labels.csv")
    design = ("--sweep", "lost", "--size", size, "--raters-per-action", 2)
    command("study", "create", "copy", "--question", path, *design)
    assert command("study", "import", "copy", file, "--json")["added"] == 2 * size
    assert command("study", "report", "copy", "--json")["pairs"] == report["pairs"]
    (pair,) = command("agreement", file, "--question", path, "--json")["pairs"]
    assert pair["kappa"] == pytest.approx(report["pairs"][0]["unweighted_kappa"])

    command("study", "export", "copy", "--blank", "-o", file)
    names = [row["item"] for row in csv.DictReader(file.read_text("utf-8-sig").splitlines())]
    rows = (f"{name};third;{answers[1].upper()}" for name in names)
    file.write_text("\n".join(["Item;Rater;Label", *rows]))
    assert (
        command("study", "import", "copy", file, "--given-by", "model", "--json")["added"] == size
    )
    file.write_text(f"item,rater,label\n{names[0]},fourth,often")
    assert ", ".join(answers) in command("study", "import", "copy", file, status=2)

    with serving(database) as served:
        cell = f"first=rater:first&second=rater:second&said={answers[0]}-{answers[1]}"
        listed = served.http.get(f"/studies/pilot/items?{cell}").text
        assert f"<h1>{report['pairs'][0]['confusion'][0][1]} {unit}" in listed
        assert f'id="cell-{answers[-1]}-{answers[0]}"' in served.http.get("/studies/pilot").text


def test_a_study_takes_only_its_own_question_and_answers(judged, command, store, question_file):
    study = judged(question_file("episode", "a, b"), 6)
    edited = judged(question_file("episode", "a, b", "Does it hurt?"), 6, "edited")
    for one in (study, edited):
        (judge,) = studies.study_report(store, one).judges
        assert (judge.guideline, judge.judged) == (one.guideline.version, 6)
    with pytest.raises(InputError, match="a, b or unsure"):
        work(store, rater(store, study, "first"), "yes")
    create = ("study", "create", "other", "--question", "early_end")
    assert "no check items" in command(*create, "--checks", 2, status=2)
    assert "not both" in command(*create, "--guideline", "v1", status=2)
    judge = ("study", "judge", "pilot", "--judge", "openai/mock", "--dry-run")
    assert "word for word" in command(*judge, "--guideline", "v1", status=2)


def test_the_consensus_of_a_list_is_its_most_frequent_answer():
    said = {1: "aabc", 2: "abc", 3: "aabb", 4: "a"}
    labels = {n: {key: one[n] for key, one in said.items() if n < len(one)} for n in range(4)}
    votes = count_votes(labels | {4: dict.fromkeys(said, "unsure")})
    assert [key for key in said if is_tie(votes[key])] == [2, 3]
    assert find_consensus(votes, {1: "b", 2: "c"}) == {1: "a", 2: "c", 4: "a"}


def test_alpha_of_a_list_is_the_librarys_and_kappa_is_undefined_for_one_answer():
    import krippendorff

    rng = random.Random(0)
    rows = [[rng.choice([n % 4, rng.randrange(4), None]) for n in range(40)] for _ in range(3)]
    table = [[float("nan") if value is None else value for value in row] for row in rows]
    items = ([str(v) for v in column if v is not None] for column in zip(*rows, strict=True))
    expected = krippendorff.alpha(table, level_of_measurement="nominal")
    assert krippendorff_alpha(items).alpha == pytest.approx(expected)
    same = pair_agreement([LabelPair("b", "b", 0.1)] * 3, "abc")
    assert same.kappa is None and "always say b" in same.reason
