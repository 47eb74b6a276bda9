from collections import Counter
from dataclasses import replace
from functools import cache
from statistics import mean

import pytest

from annotation.cce.graph import marked_actions
from annotation.cce.ledger import ledger_graph
from annotation.record import Record
from annotation.study.consensus import count_votes, find_consensus, ties
from annotation.study.methods_text import methods_paragraph
from annotation.study.report import CONSENSUS, LEDGER, LabelSource, StudyData, agreement_report
from annotation.study.sampling import draw_sample
from engine.errors import InputError
from tasks.loading import shipped_task
from tests.worlds import play

JUDGE = LabelSource("judge", "openai/mock", "v1")


@cache
def records():
    """Twelve wins of one scripted team, and fewer of a noisy one."""
    task = shipped_task("magic-staff").scenario
    played = {f"clean-{seed}": Record(play(task, "scripted", seed)) for seed in range(12)}
    played |= {f"noisy-{seed}": Record(play(task, "scripted:noise=0.3", seed)) for seed in range(6)}
    return {id_: record for id_, record in played.items() if record.succeeded}


def sample(size=80, seed=0, **options):
    pool = {id_: id_.split("-")[0] for id_ in records()}
    return draw_sample(pool, records().__getitem__, size=size, seed=seed, **options)


@cache
def on_ledger():
    chains = {id_: marked_actions(ledger_graph(record)) for id_, record in records().items()}
    return {
        (id_, a.number): a.number in chains[id_] for id_, r in records().items() for a in r.actions
    }


def chats_in(id_):
    return sum(action.message is not None for action in records()[id_].actions)


def chat_too(items):
    return {item.key: on_ledger()[item.key] or item.is_chat for item in items}


def evidence(items, **changes):
    """Two mock raters go by the ledger. The mock judge also says yes to all chat."""
    answers = {item.key: "yes" if on_ledger()[item.key] else "no" for item in items}
    labels = {"first": answers, "second": dict(answers)}
    return replace(
        StudyData(items, 2, "model", labels, {}, {JUDGE: chat_too(items)}, on_ledger()), **changes
    )


def test_a_sample_is_seeded_balanced_by_team_and_rich_in_chat():
    items = sample()
    assert items == sample() != sample(seed=1)
    assert len({item.key for item in items}) == 80
    assert Counter(item.team for item in items) == {"clean": 40, "noisy": 40}
    assert (
        mean(item.is_chat for item in items)
        > 0.3
        > mean(chats_in(item.episode) / item.episode_size for item in items)
    )


@pytest.mark.parametrize("size", [4, 5, 9, 33, 500, 10_000])
def test_a_sample_has_its_size_and_every_kind_of_action_can_be_drawn(size):
    items = sample(size)
    assert len(items) == min(size, len(on_ledger()))
    for id_ in {item.episode for item in items}:
        own = [item for item in items if item.episode == id_]
        assert sum(item.kind_size / item.kind_drawn for item in own) == pytest.approx(
            own[0].episode_size
        )


def test_a_sample_that_cannot_be_drawn_says_why():
    with pytest.raises(InputError, match="at least 4"):
        sample(3)
    with pytest.raises(InputError, match="No episode matches"):
        draw_sample({}, None, size=10, seed=0)


def test_check_items_and_held_out_episodes_leave_the_sample_as_it_is():
    items = sample(checks=6, hold_out=0.4)
    checks = [item for item in items if item.expected is not None]
    assert [item.key for item in items[:80]] == [item.key for item in sample()]
    assert len(checks) == 6 and len({item.key for item in items}) == 86
    assert all(on_ledger()[item.key] == item.expected for item in checks)
    assert Counter(t for t, _ in {(i.team, i.episode) for i in items if i.held_out}) == {
        "clean": 2,
        "noisy": 2,
    }
    report = agreement_report(evidence(items))
    assert (report.items, report.labels, report.pair(CONSENSUS, JUDGE).n) == (80, 160, 80)
    assert [(row.checks, row.checks_right) for row in report.raters] == [(6, 6), (6, 6)]


def test_weighting_takes_the_extra_chat_back_out():
    everything = agreement_report(evidence(sample(10_000)))
    chats = sum(map(chats_in, records()))
    truth = 1 - chats / len(on_ledger())
    assert everything.pair(CONSENSUS, JUDGE).agreement == pytest.approx(truth)
    reports = [agreement_report(evidence(sample(48, seed))) for seed in range(25)]
    pairs = [report.pair(CONSENSUS, JUDGE) for report in reports]
    assert mean(pair.agreement for pair in pairs) == pytest.approx(truth, abs=0.005)
    assert mean(pair.unweighted_agreement for pair in pairs) < truth - 0.2
    for number, whole in enumerate(everything.estimates):
        own = [id_ for id_ in records() if id_.startswith(whole.team)]
        cce = mean(
            len(marked_actions(ledger_graph(records()[id_]))) / len(records()[id_].actions)
            for id_ in own
        )
        assert whole.raters_cce.value == pytest.approx(cce)
        assert whole.bias[str(JUDGE)].value == pytest.approx(
            mean(chats_in(id_) / len(records()[id_].actions) for id_ in own)
        )
        assert mean(r.estimates[number].raters_cce.value for r in reports) == pytest.approx(
            cce, abs=0.05
        )


def test_chat_is_left_out_of_pairs_with_the_ledger():
    items = sample()
    report, chats = agreement_report(evidence(items)), [item.key for item in items if item.is_chat]
    with_ledger, with_raters = report.pair(JUDGE, LEDGER), report.pair(CONSENSUS, JUDGE)
    assert (with_ledger.n, with_ledger.kappa, with_ledger.chat) == (80 - len(chats), 1, None)
    assert (with_raters.chat.n, with_raters.chat.agreement) == (len(chats), 0)
    assert [(d.episode, d.action) for d in with_raters.disagreements] == sorted(chats)
    assert with_raters.without_trivial.n == sum(not item.is_trivial for item in items)


def test_consensus_is_the_majority_and_the_owner_settles_only_ties():
    labels = {
        "a": {1: "yes", 2: "yes", 3: "yes", 4: "unsure", 5: "yes"},
        "b": {1: "yes", 2: "no", 3: "no", 4: "unsure", 5: "unsure"},
        "c": {1: "no", 2: "unsure"},
    }
    assert ties(count_votes(labels)) == [2, 3]
    assert find_consensus(count_votes(labels), {1: False, 2: False, 4: True}) == {
        1: True,
        2: False,
        5: True,
    }


def test_the_paragraph_holds_the_figures_and_admits_what_is_missing():
    items = sample()
    given = evidence(items)
    given.labels["second"][items[0].key] = "unsure"
    del given.labels["second"][items[1].key]
    report = agreement_report(given)
    pair, text = report.pair(CONSENSUS, JUDGE), methods_paragraph(report, "v1")
    for expected in (
        "We sampled 80 actions",
        "2 model raters gave 159 labels",
        "model-labelled",
        "Only 79 of the 80",
        '"unsure" (1 label)',
        f"{pair.agreement:.1%} of actions (n = 80; ",
        f"Cohen's kappa {pair.kappa:.2f}; 95% CI {pair.interval[0]:.2f}",
    ):
        assert expected in text
    assert "human" not in text
    del given.judges[JUDGE][items[2].key]
    unfinished = methods_paragraph(agreement_report(given), "v1")
    assert "a verdict on only 79 of 80 actions" in unfinished and "kappa" not in unfinished
    pair.kappa, pair.interval, report.alpha.alpha = -0.001, (-0.004, 0.1), -1e-17
    assert "-0.00" not in methods_paragraph(report, "v1")
    assert "No person" in methods_paragraph(
        agreement_report(evidence(items, labels={}, given_by="person")), "v1"
    )


@pytest.mark.parametrize("seed", range(6))
def test_check_items_have_both_answers_and_half_is_held_out_when_half_is_asked_for(seed):
    # The clean team is never refused, so its only known noes are passed turns.
    pool = {id_: "ab"[n % 2] for n, id_ in enumerate(records()) if id_.startswith("clean")}
    items = draw_sample(pool, records().__getitem__, size=40, seed=seed, hold_out=0.5, checks=4)
    checks = items[40:]
    assert Counter(item.expected for item in checks)[False] >= 2
    assert any(item.expected for item in checks)
    assert all(on_ledger()[item.key] == item.expected and not item.held_out for item in checks)
    held = [item for item in items if item.held_out]
    assert abs(len(held) - 20) <= 1 and {item.team for item in held} == {"a", "b"}


def test_the_paragraph_accounts_for_every_sampled_action():
    items = sample()
    given = evidence(items, unasked={item.key: True for item in items[:3]})
    given.judges[LabelSource("judge", "openai/prose", "v1")] = {}
    for item in items[:3]:
        del given.judges[JUDGE][item.key]
    given.labels["first"] |= {items[0].key: "yes", items[5].key: "unsure"}
    given.labels["second"] |= {items[0].key: "no", items[5].key: "unsure"}
    text = methods_paragraph(agreement_report(given), "v1", pool="status succeeded")
    for expected in (
        f"a pool of {len(records())} episodes (status succeeded)",
        "left out 1 unsettled tie",
        "left out 1 action with no label",
        "leave out 2 actions",
        "n = 76;",
    ):
        assert expected in text
    assert "openai/prose" not in text
