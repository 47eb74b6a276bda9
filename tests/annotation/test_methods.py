from itertools import islice
from statistics import mean

import msgspec
import pytest

from annotation.cce.counterfactual import counterfactual_graph, find_necessary, replay_without
from annotation.cce.figures import compute_figures
from annotation.cce.graph import marked_actions
from annotation.cce.ledger import ledger_graph
from annotation.record import Record, is_walk
from engine.errors import InputError
from engine.runtime.episode import ReplayDiverged
from engine.runtime.setup import Setup
from tasks.loading import shipped_task
from tests.annotation.episodes import (
    CHOP,
    SLEEP,
    TWELVE,
    call,
    give,
    record_of,
    staff_task,
    twelve_of_27,
)
from tests.worlds import ORDERS, SAMPLE_TASKS, play


def ledger_figures(record):
    return compute_figures(record, ledger_graph(record))


def test_twelve_contributing_actions_of_27_give_0_444():
    found = ledger_figures(twelve_of_27())
    assert (found.method, found.total, found.contributing) == ("ledger", 27, TWELVE)
    assert round(found.cce, 3) == 0.444
    assert found.per_seat == {"cutter": 5 / 9, "joiner": 2 / 9, "mage": 5 / 9}
    assert (found.chat_share, found.without_chat) == (1 / 27, 12 / 26)
    assert [(h.giver, h.receiver, h.transfers, h.contributing) for h in found.hand_overs] == [
        ("cutter", "joiner", 2, 2),
        ("joiner", "mage", 1, 1),
    ]
    assert {(edge.source, edge.target, edge.kind) for edge in found.edges} >= {
        (0, 3, "gear"),
        (19, 26, "item"),
    }
    assert found.progress is None


def test_a_failed_episode_scores_0_and_its_progress_has_another_name():
    record = twelve_of_27(rounds=8)
    necessity = counterfactual_graph(record, find_necessary(record))
    for found in (ledger_figures(record), compute_figures(record, necessity)):
        assert (found.cce, found.bounds, found.contributing, found.edges) == (0, (0, 0), [], [])
        assert set(found.per_seat.values()) == {0}
        assert found.progress.contributing == [0, 3, 6, 9, 12, 16]
        assert found.progress.progress_share == 6 / 24


def test_an_unfinished_episode_has_no_figures():
    log = twelve_of_27().log
    for unfinished in (log[:-1], [*log[:-1], msgspec.structs.replace(log[-1], status="error")]):
        with pytest.raises(InputError, match="has not finished"):
            Record(unfinished)


def test_an_action_is_necessary_if_the_goal_is_missed_without_it():
    record = twelve_of_27()
    graph = counterfactual_graph(record, find_necessary(record))
    # With one walk fewer the mage is still in sight of the joiner, so no walk is necessary alone.
    assert [n for n in marked_actions(graph) if not is_walk(record.actions[n])] == [
        0,
        3,
        6,
        9,
        12,
        16,
        19,
        26,
    ]
    assert "Needs axe equipped" in graph.edges[0, 3]["reason"]


def test_a_log_that_does_not_replay_gives_no_counterfactuals():
    record = twelve_of_27()
    record.actions[0].args["item"] = "pickaxe"
    with pytest.raises(ReplayDiverged):
        find_necessary(record)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("task", SAMPLE_TASKS)
def test_the_ledger_misses_nothing(task, order):
    record = Record(play(shipped_task(task).scenario, "scripted", 42, order))
    chain = set(marked_actions(ledger_graph(record)))
    rest = {a.number for a in record.actions if a.number not in chain and not is_walk(a)}
    setup = Setup.from_start(record.start)

    def wins_without(left_out):
        game, _ = replay_without(record, setup, left_out)
        return game.verdict is not None and game.verdict.won

    def necessary_among(numbers):
        actions = (record.actions[n] for n in sorted(numbers))
        deeds = (a for a in actions if not is_walk(a) and a.tool not in ("sleep", "chat"))
        return (a for a in deeds if a.outcome != "refused" and not wins_without({a.number}))

    assert replay_without(record, setup, ())[0].state_hash == record.end.state_hash
    assert wins_without(()) and wins_without(rest)
    # The chain has some necessary actions, and 95% of them: 19 for each one that it misses.
    # Each costs a replay, so they are counted only that far.
    enough = max(1, 19 * len(list(necessary_among(rest))))
    assert len(list(islice(necessary_among(chain), enough))) == enough


def test_the_ledger_pads_nothing():
    there, back = call("move_character", x=12, y=4), call("move_character", target="Camp")
    turns = {
        "cutter": [call("equip_item", item="axe"), CHOP, CHOP, CHOP, give("joiner", "log", 2)],
        "joiner": [
            there,
            back,
            call("craft_item", item="stick"),
            SLEEP,
            SLEEP,
            call("craft_item", item="stick"),
            give("mage", "stick"),
        ],
        "mage": [
            SLEEP,
            SLEEP,
            give("joiner", "coin"),
            *[SLEEP] * 3,
            call("craft_item", item="magic_staff"),
        ],
    }
    record = record_of(staff_task(), turns)
    planted = {"round trip out": 1, "and back": 4, "refusal": 7, "unused gift": 8, "surplus": 9}
    assert record.succeeded
    assert [record.actions[n].outcome for n in planted.values()] == [
        "done",
        "done",
        "refused",
        "done",
        "done",
    ]
    assert ledger_figures(record).contributing == [0, 3, 6, 12, 16, 19, 20]


def test_mean_ledger_cce_falls_as_noise_rises():
    tasks = [
        shipped_task(id_).scenario
        for id_ in ("magic-staff", "star-chart", "lost-crown", "keep-vault")
    ]
    overall, on_wins = [], []
    for noise in (0, 0.15, 0.4):
        records = [
            Record(play(t, f"scripted:noise={noise}", seed)) for t in tasks for seed in range(5)
        ]
        scores = [(ledger_figures(r).cce, r.succeeded) for r in records]
        overall.append(mean(cce for cce, _ in scores))
        on_wins.append(mean(cce for cce, won in scores if won))
    assert overall[0] > overall[1] > overall[2]
    assert on_wins[0] > on_wins[1] > on_wins[2]
