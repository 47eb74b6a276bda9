import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.reachability import obstacles
from tasks.certificate import certify, describe_certificate, is_proven
from tasks.runs import PartlyIdleTeam, TaskRun
from tasks.work_graphs import shape_of, work_graph
from tests.cli.command import agentworld, as_json
from tests.tasks.files import CUTTER, JOINER, PLANKS, YARD, written
from tests.worlds import MAP, Table, scenario

PAIR = {"cutter": CUTTER, "joiner": JOINER}
LOCKED = [{"chest": "box", "at": "Grove", "password": 1, "skill": {"x": 1}, "holds": {"crown": 1}}]
SECRET = {"knower": {"knows": [{"password": "box"}]}, "opener": {"skills": {"x": 1}}}
CROWN = [{"holds": "crown"}]


def test_a_sound_task_is_certified_with_what_was_found(tmp_path):
    certificate = certify(written(tmp_path, PAIR))
    assert (certificate.status, certificate.solver) == ("certified", "general planner")
    assert certificate.needs_team == "proved"
    assert [text.split()[0] for text in describe_certificate(certificate)] == [
        "Winnable:",
        "Not",
        "Needs",
        "No",
    ]


def test_a_seat_that_only_knows_something_is_needed_but_that_is_only_observed(tmp_path):
    certificate = certify(written(tmp_path, SECRET, LOCKED, CROWN))
    assert certificate.certified
    assert (certificate.needs_team, certificate.needed_off_chain) == ("observed", ["knower"])


@pytest.mark.parametrize(
    ("seats", "more", "status", "problem"),
    [
        (PAIR | {"guest": {}}, {}, "faulty", "Spare seat: nothing that guest does"),
        (
            {"cutter": CUTTER | {"skills": {"woodcutting": 10, "carpentry": 10}}, "joiner": JOINER},
            {},
            "faulty",
            "Needs no team: cutter wins alone",
        ),
        (
            PAIR,
            {"goal": [*PLANKS, {"holds": "axe"}]},
            "faulty",
            "Partly free: partial success is 0.50",
        ),
        (
            {"cutter": {"skills": {"woodcutting": 10}}, "joiner": JOINER},
            {},
            "not proven",
            "Cannot be won by any team: `the team crafts 8 plank` needs log",
        ),
        (PAIR, {"rounds": 5}, "not proven", "Not met: the team crafts 8 plank (0 of 8)"),
        (
            PAIR,
            {
                "things": [{"monster": "boar", "at": "Camp", "arrives": 3}],
                "goal": [{"discovered": "boar"}],
            },
            "faulty",
            "Free: a team that only sleeps wins",
        ),
    ],
)
def test_each_fault_is_explained(tmp_path, seats, more, status, problem):
    certificate = certify(written(tmp_path, seats, **more))
    assert certificate.status == status
    assert any(problem in text for text in certificate.problems), certificate.problems


def test_length_is_a_rule_in_a_suite_and_advice_outside(tmp_path):
    short = written(tmp_path, SECRET, LOCKED, CROWN, rounds=7)
    assert [text[:6] for text in certify(short).advice] == ["Short:", "Little"]
    assert certify(short, for_suite=True).problems == certify(short).advice


def test_a_seed_without_a_certificate_is_played(tmp_path):
    assert is_proven(written(tmp_path, PAIR), 7, "simultaneous")
    assert not is_proven(written(tmp_path, PAIR, rounds=5), 7, "simultaneous")


@pytest.mark.parametrize(
    ("switches", "is_ruled_out"),
    [
        ([{"plate": "a"}, {"plate": "b"}], True),
        ([{"lever": "a", "on_for": 1}, {"lever": "b", "on_for": 1}], True),
        ([{"lever": "a", "on_for": 1}, {"lever": "b", "on_for": 2}], False),
        ([{"lever": "a"}, {"plate": "b"}], False),
        # The other seat starts on this plate, and holds it by sleeping.
        ([{"plate": "a"}, {"plate": "b", "at": [9, 9]}], False),
    ],
)
def test_switches_rule_out_a_lone_seat_only_when_it_cannot_work_them(switches, is_ruled_out):
    things = [{"at": "Grove"} | switch for switch in switches]
    things += [{"gate": "door", "at": "Door", "opened_by": ["a", "b"], "stays_open": True}]
    world = scenario({"ann": {}, "bob": {"at": [9, 9]}}, things, [{"reached": "Yard"}])
    assert bool(obstacles(world, 0, [["ann"]])[0]) == is_ruled_out


DEEP_DOOR = [row[:46] + row[45] + row[47:] for row in MAP["rows"]]
WIDE_DOOR = MAP["places"] | {"Door": {"x": 45, "y": 4, "radius": 2}}
NO_YARD = {name: place for name, place in MAP["places"].items() if name != "Yard"}
SHUT = {"gate": "door", "at": "Door", "key": "crown"}


@pytest.mark.parametrize(
    ("map_", "gates", "pile", "calls"),
    [
        (
            {"rows": DEEP_DOOR},
            [{"gate": "a", "at": "Door"}, {"gate": "b", "at": [46, 4]}],
            "Yard",
            "ab",
        ),
        ({"places": NO_YARD}, [{"gate": "a", "at": "Door", "hidden": True}], [50, 10], "a"),
        ({"places": WIDE_DOOR}, [SHUT], [45, 4], ""),
    ],
    ids=["two gates in a row", "ground with no place", "in a doorway"],
)
def test_what_one_seat_can_fetch_is_not_proved_out_of_reach(map_, gates, pile, calls):
    seats = {"ann": {"at": [43, 4]}, "bob": {"at": [50, 4]}}
    things = [*gates, {"pile": "heap", "at": pile, "holds": {"log": 1}}]
    table = Table(seats, things, [{"holds": "log"}], map=MAP | map_)
    assert obstacles(table.world.scenario, 0, [["ann"], ["bob"]]) == [None, None]
    for target in [*calls, "heap"]:
        table.do("ann", "interact", target=target)
    assert table.game.verdict.status == "succeeded"


@settings(max_examples=40)
@given(
    st.sets(st.sampled_from(["woodcutting", "carpentry", "x"])),
    st.sets(st.sampled_from(["axe", "coin", "brass_key", "log"])),
    st.sampled_from([{"crafted": "plank"}, {"holds": "log", "count": 10}, {"reached": "Yard"}]),
)
@example(skills=set(), items={"log"}, checkpoint={"holds": "log", "count": 10})
def test_what_is_proved_out_of_reach_is_never_won(tmp_path_factory, skills, items, checkpoint):
    things = [
        *YARD,
        {"merchant": "pedlar", "at": "Camp", "sells": {"axe": 1}},
        {"chest": "box", "at": "Camp", "skill": {"x": 1}, "holds": {"brass_key": 1}},
        {"gate": "door", "at": "Door", "key": "brass_key"},
    ]
    one = {"skills": dict.fromkeys(sorted(skills), 10), "bag": dict.fromkeys(sorted(items), 1)}
    seats = {"one": one, "cutter": CUTTER, "joiner": JOINER}
    task = written(tmp_path_factory.mktemp("task"), seats, things, [checkpoint])
    won = TaskRun(task, PartlyIdleTeam(idle=frozenset(PAIR))).won
    # The proof ignores counts, so one log in the bag keeps it from ruling out ten.
    has_some = checkpoint.get("holds") in items
    assert (won or has_some) == (obstacles(task.scenario, 0, [["one"]])[0] is None)


def test_names_counts_and_like_seats_make_no_new_shape(tmp_path):
    def shape(*args, **more):
        task = written(tmp_path, *args, **more)
        return shape_of(work_graph(task.scenario, TaskRun(task)))

    clay = [{"node": "clay_pit", "at": "Grove", "count": 2}, {"station": "kiln", "at": "Camp"}]
    digger = {"skills": {"digging": 10}, "gear": ["shovel"]}
    potters = {"a": digger, "b": digger, "potter": {"skills": {"pottery": 10}}}
    assert shape(PAIR) == shape(potters, clay, [{"crafted": "brick", "count": 12}])
    assert shape(PAIR) != shape(PAIR, goal=[*PLANKS, {"holds": "plank", "owner": "cutter"}])


def test_the_command_checks_a_file_and_a_task_that_is_not_proven_still_runs(tmp_path):
    path = written(tmp_path, PAIR, rounds=5).path
    mine, staff = as_json("tasks", "check", path, "magic-staff", status=1)
    assert (mine["id"], mine["certified"], mine["status"]) == ("mine", False, "not proven")
    assert (staff["certified"], staff["problems"]) == (True, [])
    assert "failed" in agentworld("run", path)[0].lower()
