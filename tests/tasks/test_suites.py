"""What the docs claim of the shipped suites. `make certify` renews what is stale."""

from collections import Counter

import pytest

from engine.world.task import CATEGORIES
from tasks import catalogue
from tasks.catalogue import team_size_of
from tasks.certificate import certify, current_certificate, stored_certificates
from tasks.loading import list_tasks, load_task, shipped_task, task_ids

MAIN = catalogue.list_catalogue("main")
# One task of each category from each suite.
SAMPLE = [
    *("marsh-wyrm", "forge-team", "fever-cure", "star-chart"),
    *("lost-crown", "long-night", "last-planks", "keep-vault"),
    *("one-silver-blade-hard", "wedding-cake-hard", "silver-hoist-hard", "pawned-axe-hard"),
    *("far-pass-hard", "one-cloak-hard", "castaway-signal-hard", "harbour-boom-hard"),
]


def test_every_task_has_a_current_certificate_and_entry():
    tasks = list_tasks()
    stale = [task.id for task in tasks if current_certificate(task) is None]
    assert not stale, "Run `make certify`."
    assert {id_: c.problems for id_, c in stored_certificates().items()} == {
        task.id: [] for task in tasks
    }
    assert catalogue.PATH.read_bytes() == catalogue.catalogue_text(), "Run `make certify`."
    assert all(25 <= task.scenario.task.rounds <= 55 for task in tasks)
    assert all(3 <= len(task.scenario.seats) <= 20 for task in tasks)


@pytest.mark.parametrize("id_", SAMPLE)
def test_playing_again_gives_the_stored_certificate(id_):
    assert certify(shipped_task(id_)) == stored_certificates()[id_]


def test_a_certificate_is_stale_once_its_task_rules_or_planner_change(tmp_path, monkeypatch):
    staff, path = shipped_task("magic-staff"), tmp_path / "magic-staff.yaml"
    path.write_text(staff.path.read_text())
    assert current_certificate(load_task(path))
    path.write_text(staff.path.read_text().replace("rounds: 30", "rounds: 31"))
    assert current_certificate(load_task(path)) is None
    for name, value in ("RULES_VERSION", 0), ("VERSIONS", {"scripted": 0}):
        with monkeypatch.context() as patch:
            patch.setattr(f"tasks.certificate.{name}", value)
            assert current_certificate(staff) is None


def test_main_is_broad():
    assert len(MAIN) == 100
    categories = Counter(entry.category for entry in MAIN)
    assert min(categories[category] for category in CATEGORIES) >= 10
    sizes = Counter(team_size_of(entry.seats) for entry in MAIN)
    assert sizes == {"3 to 4": 40, "5 to 9": 35, "10 to 20": 25}
    assert sum(entry.private_fact for entry in MAIN) >= 40
    assert len({entry.map for entry in MAIN}) >= 4
    assert len({entry.title for entry in MAIN}) == 100


def test_main_is_no_template_and_mostly_needs_no_plan():
    certificates = [stored_certificates()[entry.id] for entry in MAIN]
    shapes = Counter(certificate.shape for certificate in certificates)
    assert len(shapes) >= 60 and max(shapes.values()) <= 3
    assert sum(certificate.solver == "general planner" for certificate in certificates) >= 60


def test_each_task_of_main_has_one_variant():
    parents = [entry.parent for entry in catalogue.list_catalogue("augmented")]
    assert sorted(parents) == sorted(task_ids("main"))


def test_ablation_is_a_balanced_subset_of_main():
    subset = catalogue.list_catalogue("ablation")
    assert len({entry.id for entry in subset}) == 35 and set(subset) <= set(MAIN)
    categories = Counter(entry.category for entry in subset)
    assert {categories[category] for category in CATEGORIES} == {4, 5}
    sizes = Counter(team_size_of(entry.seats) for entry in subset)
    assert sizes == {"3 to 4": 14, "5 to 9": 12, "10 to 20": 9}
