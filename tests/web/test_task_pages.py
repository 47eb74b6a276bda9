import re

import msgspec
import pytest

from tasks import certificate
from tasks.catalogue import list_catalogue
from tasks.certificate import certify, describe_certificate
from tasks.loading import load_task, shipped_path, shipped_task, suite_names, task_ids
from tests.serving import serving

STAFF = shipped_path("magic-staff").read_text(encoding="utf-8")


def listed(served, **filters):
    page = served.http.get("/tasks", params=filters)
    assert page.status_code == 200
    return re.findall(r'<a href="/tasks/([^"]+)"', page.text)


def own_task(folder, name, text):
    (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
    return load_task(folder / f"{name}.yaml")


@pytest.fixture
def store_only(monkeypatch, tmp_path):
    """Stores certificates in a file of the test's own."""
    monkeypatch.setattr(certificate, "PATH", tmp_path / "certificates.json")
    yield certificate.store_certificates
    certificate.stored_certificates.cache_clear()


def test_the_list_is_filtered_by_suite_category_size_and_words(shared):
    assert listed(shared) == task_ids()
    for suite in suite_names():
        assert sorted(listed(shared, suite=suite)) == sorted(task_ids(suite))
    fitting = [e.id for e in list_catalogue("main") if e.category == "combat" and 5 <= e.seats <= 9]
    assert listed(shared, suite="main", category="combat", size="5 to 9") == fitting != []
    assert listed(shared, suite="main", search=" STAFF  magic") == ["magic-staff"]
    for name in ("search", "suite", "category", "size"):
        page = shared.http.get("/tasks", params={name: "<b>\x00?"}).text
        assert "No task fits" in page and "<b>" not in page


def test_only_a_current_certificate_is_shown(shared, store_only):
    good = certify(shipped_task("magic-staff"))
    faulty = msgspec.structs.replace(good, problems=["Short: it is won too soon."])
    stale = [msgspec.structs.replace(good, **{key: "old"}) for key in ("task_hash", "planner")]
    cases = [(good, "certified", True), (faulty, "faulty", False)]
    for stored, word, flag in cases + [(each, "no current certificate", None) for each in stale]:
        store_only({"magic-staff": stored})
        row = shared.http.get("/tasks?suite=main&search=magic-staff").text
        page = shared.http.get("/tasks/magic-staff").text
        assert f">{word}<" in row and f">{word}<" in page
        assert ("it is won too soon" in page) == (stored is faulty)
        assert ("Winnable" in page) == (flag is not None)
        flags = {task["id"]: task["certified"] for task in shared.http.get("/api/tasks").json()}
        assert (flags["magic-staff"], flags["lighthouse"]) == (flag, None)
        given = shared.http.get("/api/tasks/magic-staff").json()["certificate"]
        said = {"status": word, "findings": describe_certificate(stored)}
        assert given == (None if flag is None else msgspec.to_builtins(stored) | said)


def test_a_variant_and_its_parent_name_each_other(tmp_path):
    record = "variant: {of: magic-staff, seed: 7, changes: ['Scarcer <b>oak']}"
    variant = own_task(tmp_path, "harder", f"{STAFF}\n{record}")
    orphan = own_task(tmp_path, "orphan", f"{STAFF}\nvariant: {{of: gone}}")
    with serving(tasks=[variant, orphan]) as served:
        page = served.http.get("/tasks/harder").text
        assert 'A variant of <a href="/tasks/magic-staff">' in page
        assert "Scarcer &lt;b&gt;oak" in page and "agentworld tasks check harder.yaml" in page
        assert 'href="/tasks/harder"' in served.http.get("/tasks/magic-staff").text
        assert "A variant of <code>gone</code>" in served.http.get("/tasks/orphan").text
        assert listed(served, suite="your own") == ["harder", "orphan"]


def test_an_event_is_shown_apart_from_what_seats_are_told(shared):
    events, told = shared.http.get("/tasks/dry-well").text.split("What seats are told")
    assert "full of sand" in events and "not told to seats" in events
    assert "full of sand" not in told


def test_the_graph_is_that_of_a_win_or_there_is_none(tmp_path):
    rushed = own_task(tmp_path, "rushed", re.sub(r"(?m)^rounds: \d+", "rounds: 9", STAFF))
    with serving(tasks=[rushed]) as served:
        lost = served.http.get("/parts/tasks/rushed/work").json()
        jobs = served.http.get("/parts/tasks/magic-staff/work").json()["jobs"]
    assert (lost["won"], lost["jobs"]) == (False, [])
    edges = {(jobs[cause]["text"], job["text"]) for job in jobs for cause in job["draws_on"]}
    assert {("give log", "craft stick"), ("give stick", "craft magic staff")} <= edges


def test_a_page_shows_who_knows_what_and_the_hazards(shared):
    assert (
        "Knows word 2 of the password of royal-chest." in shared.http.get("/tasks/lost-crown").text
    )
    assert "loses 7 of its 100 warmth a round" in shared.http.get("/tasks/long-night").text
