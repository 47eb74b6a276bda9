import json

import pytest

from app.authoring.variants import augment_tasks
from engine.errors import InputError, RunError
from tasks.catalogue import list_catalogue
from tasks.certificate import certify
from tasks.loading import find_suite, find_task, load_task, shipped_path, shipped_task
from tasks.runs import TaskRun
from tasks.variants import changes as c
from tasks.variants.builder import VariantBuilder, VariantRejected
from tasks.variants.seeded import seeded_variant
from tests.frozen.test_release_variants import FOLDER
from tests.loopback import Loopback, fails, in_turn, says
from tests.tasks.files import CUTTER, JOINER, YARD, written

STAFF = shipped_task("magic-staff")
PLAN = {
    "cutter": [{"harvest": "oak", "times": 4}, {"give": "log", "to": "joiner", "at": "Hollow"}],
    "joiner": [{"get": "log", "count": 4, "at": "Hollow"}, {"craft": "plank", "times": 4}],
}
CHAIN = c.LongerChain(
    needed_by="plank",
    product="glue",
    raw="sap",
    node="maple",
    node_at="Hollow",
    gatherer="joiner",
    gathering_skill="tapping",
    station="pot",
    station_at="Camp",
    crafter="cutter",
    crafting_skill="boiling",
)
DECOY = c.Decoy(node_at="Hollow", gatherer="joiner", station_at="Camp", crafter="cutter")
LOCK = c.LockedAway(seat="cutter", item="axe", at="Hollow", opener="joiner", knower="cutter")
HIDE = c.HiddenPlace(thing="oak", places=["Grove", "Hollow"], reader="joiner", sign_at="Grove")


def test_a_seed_gives_its_own_variant_and_seed_0_the_shipped_one():
    assert seeded_variant(STAFF, 0).text == shipped_task("magic-staff-hard").path.read_text()
    other = seeded_variant(STAFF, 1)
    assert (other.id, other.certificate.certified) == ("magic-staff-hard-1", True)
    assert other.certificate.task_hash != shipped_task("magic-staff-hard").scenario.content_hash


@pytest.mark.parametrize("plan", [{}, {"plan": PLAN}], ids=["planner", "reference plan"])
@pytest.mark.parametrize("change", [CHAIN, LOCK, HIDE], ids=lambda change: change.change)
def test_a_change_is_recorded_and_lengthens_the_win(tmp_path, plan, change):
    builder = VariantBuilder(written(tmp_path, {"cutter": CUTTER, "joiner": JOINER}, **plan), 5)
    changed = builder.step(builder.solved, change)
    assert changed.run.end.round > builder.solved.run.end.round
    assert (changed.task.parent, len(changed.scenario.task.variant.changes)) == ("mine", 1)


def test_skills_are_split_with_their_tool_and_stock_is_cut(tmp_path):
    both = {"skills": {"woodcutting": 10, "carpentry": 10}, "gear": ["axe"]}
    builder = VariantBuilder(written(tmp_path, {"joiner": both}, YARD), 5)
    split = builder.step(
        builder.solved, c.SplitSkills(seat="joiner", skill="woodcutting", at="Camp")
    )
    seats = split.scenario.seats
    assert (seats["joiner"].gear, seats["woodcutting-hand"].gear) == ([], ["axe"])
    scarce = builder.step(split, c.ScarcerStock(thing="oak"))
    assert scarce.scenario.rules.resources["oak"].harvests == 2
    with pytest.raises(VariantRejected, match="no harder"):
        builder.build([DECOY.model_copy(update={"crafter": "joiner"})])


@pytest.mark.parametrize(
    "claim", ["The chopper is in your pack.", "You carry a blade!", "Nobody else has Axes."]
)
def test_a_brief_loses_its_claim_to_an_item_that_a_change_takes(tmp_path, claim):
    both = {"skills": {"woodcutting": 10, "carpentry": 10}, "gear": ["axe"]}
    builder = VariantBuilder(
        written(tmp_path, {"joiner": both | {"brief": f"{claim} Be quick."}}, YARD), 5
    )
    split = builder.step(
        builder.solved, c.SplitSkills(seat="joiner", skill="woodcutting", at="Camp")
    )
    assert split.scenario.seats["joiner"].brief == "Be quick."


@pytest.mark.parametrize("change", [LOCK, HIDE], ids=lambda change: change.change)
def test_what_the_story_places_is_not_moved(tmp_path, change):
    story = "The cutter has an axe, and the oaks are in the Grove."
    builder = VariantBuilder(
        written(tmp_path, {"cutter": CUTTER, "joiner": JOINER}, story=story), 5
    )
    with pytest.raises(VariantRejected, match="must stay"):
        builder.step(builder.solved, change)


@pytest.mark.parametrize(
    ("id_", "seat"),
    [
        ("magic-staff-hard", "mage"),
        ("thinning-party-hard", "chamberlain"),
        ("fallen-trapper-hard", "porter"),
        ("scattered-crew-hard", "skipper"),
    ],
)
def test_no_shipped_brief_claims_an_item_that_is_locked_away(id_, seat):
    task = shipped_task(id_)
    assert shipped_task(task.parent).scenario.seats[seat].brief
    assert task.scenario.seats[seat].brief == ""


def test_a_tighter_budget_has_fewer_rounds_and_the_label_leaves_the_hash(tmp_path):
    rounds = {entry.id: entry.rounds for entry in list_catalogue()}
    for entry in list_catalogue("augmented"):
        if "Tighter budget" in shipped_path(entry.id).read_text():
            assert entry.rounds < rounds[entry.parent]
    old, relabelled = FOLDER / "wedding-cake-hard.yaml", tmp_path / "relabelled.yaml"
    text = old.read_text()
    assert "Tighter budget" in text
    relabelled.write_text(text.replace("Tighter budget", "Less slack"))
    assert (
        load_task(old).scenario.content_hash
        == load_task(relabelled).scenario.content_hash
        == "0f7d16bab629d471"
    )


def test_a_model_proposes_until_the_certificate_accepts(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock")

    def proposal(*changes):
        return says(f"Let me see [1].\n```json\n{json.dumps(changes)}\n```")

    lock = {"change": "locked_away", "seat": "lumberjack", "item": "axe", "opener": "mage"}
    lock |= {"knower": "carpenter", "at": "Market"}
    decoy = {"change": "decoy", "gatherer": "mage", "crafter": "carpenter"}
    decoy |= {"node_at": "Market", "station_at": "Market"}
    replies = in_turn(
        says("Make it harder."),
        proposal(decoy),
        proposal(lock | {"at": "Markt"}),
        proposal(lock),
        then=fails(401, "Bad key."),
    )
    with Loopback(replies) as server:
        with pytest.raises(RunError, match="goes on from here"):
            tasks = [STAFF, shipped_task("star-chart")]
            augment_tasks(tasks, 2, tmp_path / "out", "openai/mock", server.url)
        (row,) = augment_tasks([STAFF], 2, tmp_path / "out", "openai/mock", server.url)
    assert len(server.requests) == 5
    reasons = [message["content"] for message in server.requests[3].messages[3::2]]
    for reason, expected in zip(reasons, ["no JSON list", "no harder", "`Market`?"], strict=True):
        assert expected in reason
    (variant,) = find_suite(str(tmp_path / "out"))
    assert variant.scenario.task.variant.model == "openai/mock"
    assert row["changes"][0] == "Longer chain: lumberjack's axe is locked away at Market."
    assert variant.scenario.things["axe-strongbox"].password == 3
    assert certify(variant).certified


def test_a_generated_task_has_no_variants(tmp_path):
    with pytest.raises(InputError, match="`shares@6` is generated"):
        augment_tasks([find_task("shares@6")], 0, tmp_path / "out", None, None)
    assert not (tmp_path / "out").exists()


def test_a_variant_keeps_its_parents_channel(tmp_path):
    task = written(tmp_path, {"cutter": CUTTER, "joiner": JOINER}, channel={"delay": 1})
    builder = VariantBuilder(task, 5)
    assert builder.step(builder.solved, CHAIN).scenario.task.channel == task.scenario.task.channel


def test_a_task_that_is_not_proven_gets_no_variant_and_the_others_do(tmp_path):
    lost = written(tmp_path, {"cutter": CUTTER, "joiner": JOINER}, rounds=5)
    bad, good = augment_tasks([lost, STAFF], 3, tmp_path / "out", None, None)
    assert bad["path"] is None and "not proven winnable" in bad["problem"]
    assert TaskRun(load_task(tmp_path / "out" / "magic-staff-hard-3.yaml")).won and good["changes"]
