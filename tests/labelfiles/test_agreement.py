"""`agentworld agreement`, against known figures and two independent libraries."""

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.labelfiles.summary import summarise_labels
from engine.errors import InputError
from tests.cli.command import agentworld, as_json
from tests.labelfiles.saving import HEADER, SAMPLE, as_text, parse

TOP = "item,rater,label\n"


def test_the_sample_gives_its_figures():
    found = as_json("agreement", SAMPLE)
    [pair] = found["pairs"]
    assert (pair["raters"], pair["n"]) == (["first", "second"], 84)
    assert (round(pair["agreement"], 4), round(pair["kappa"], 4)) == (0.8214, 0.6404)
    assert pair["confusion"] == [[38, 8], [7, 31]]
    assert pair["interval"] is None and "which episode" in pair["interval_reason"]
    assert "unweighted" in found["weighting"] and "abstention" in found["unsure_treatment"]


def test_the_terminal_gets_reasons_notes_and_plain_text(tmp_path):
    (path := tmp_path / "labels.csv").write_text(TOP + "1,a\x1b[2J,y\n1,b,y\n2,b,\n")
    text, _ = agentworld("agreement", path)
    assert "Both always say yes" in text and "Empty labels, left out: 1 (line 4)" in text
    assert "unweighted" in text and "\x1b" not in text
    path.write_text(TOP + "1,a,perhaps\n")
    out, err = agentworld("agreement", path, "--json", status=2)
    assert out == "" and "line 2: the label `perhaps`" in err


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.sampled_from(["yes", "no", "unsure", ""])] * 3), max_size=25))
def test_figures_match_other_libraries(table):
    from sklearn.metrics import cohen_kappa_score, confusion_matrix

    table = [("yes",) * 3, ("no",) * 3, *table]
    rows = [(n, f"r{r}", label) for n, row in enumerate(table) for r, label in enumerate(row)]
    summary = summarise_labels(parse(as_text([HEADER, *rows])))
    assert len(summary.pairs) == 3 and summary.empty == sum(row.count("") for row in table)
    for pair in summary.pairs:
        both = [[row[int(name[1])] for name in pair.raters] for row in table]
        first, second = zip(*(x for x in both if set(x) <= {"yes", "no"}), strict=True)
        assert pair.kappa == pytest.approx(cohen_kappa_score(first, second))
        assert pair.confusion == confusion_matrix(first, second, labels=["yes", "no"]).tolist()
        assert pair.unsure == sum("unsure" in x and "" not in x for x in both)
    coded = np.array([[{"yes": 1, "no": 0}.get(label, np.nan) for label in row] for row in table])
    expected = krippendorff.alpha(coded.T, level_of_measurement="nominal")
    assert summary.groups[0].alpha == pytest.approx(expected)


@pytest.mark.parametrize(("episodes", "has_interval"), [(4, False), (7, True)])
def test_the_interval_resamples_the_files_episodes(episodes, has_interval):
    rows = [(*row, int(row[0][1:]) % episodes) for row in triples_of_sample()]
    [pair] = summarise_labels(parse(as_text([[*HEADER, "episode"], *rows]))).pairs
    assert pair.episodes == episodes
    if has_interval:
        assert pair.interval[0] < pair.kappa < pair.interval[1]
    else:
        assert pair.interval is None and "needs 5 episodes" in pair.interval_reason


def triples_of_sample():
    return [line.split(",") for line in SAMPLE.read_text().splitlines()[1:]]


@pytest.mark.parametrize(
    ("rows", "n", "agreement", "reason"),
    [
        ("1,a,y\n1,b,y", 1, 1, "Both always say yes"),
        ("1,a,y\n2,b,y", 0, None, "no item in common"),
        ("1,a,y\n1,b,u", 0, None, "unsure of every item"),
    ],
)
def test_a_null_kappa_has_its_reason(rows, n, agreement, reason):
    [pair] = summarise_labels(parse(TOP + rows)).pairs
    assert (pair.n, pair.agreement, pair.kappa) == (n, agreement, None) and reason in pair.reason


def test_people_and_models_are_never_pooled():
    raters = {
        "first": "person",
        "second": "person",
        "third": "model",
        "fourth": "model",
        "fifth": "",
    }
    rows = [
        (n, rater, int(n or rater == "third"), by) for n in (0, 1) for rater, by in raters.items()
    ]
    summary = summarise_labels(parse(as_text([[*HEADER, "given_by"], *rows])))
    assert [(pair.given_by, pair.raters, pair.agreement) for pair in summary.pairs] == [
        ("person", ("first", "second"), 1),
        ("model", ("fourth", "third"), 0.5),
    ]
    assert {g.given_by: g.alpha for g in summary.groups} == {"person": 1, "model": 0, None: None}
    assert "reported apart" in summary.notes[-1]


def test_a_mix_of_guideline_versions_is_said():
    top = "item,rater,label,Guideline version\n"
    assert summarise_labels(parse(top + "1,a,y,v1-00\n1,b,n,v1-00\n1,c,n,")).notes == []
    [note] = summarise_labels(parse(top + "1,a,y,v1-00\n1,b,n,v2-11")).notes
    assert "2 guideline versions: `v1-00`, `v2-11`" in note


def test_swapped_columns_are_named_before_every_pair_is_worked_out():
    with pytest.raises(InputError, match="not swapped"):
        summarise_labels(parse(as_text([HEADER, *(("first", n, "y") for n in range(201))])))


def test_check_items_and_settled_ties_stay_out_of_the_figures():
    rows = "1,a,y,sample\n1,b,n,sample\n1,(owner),y,settlement\n2,a,y,check\n2,b,y,check\n3,a,n,"
    summary = summarise_labels(parse("item,rater,label,kind\n" + rows))
    assert [(pair.raters, pair.n) for pair in summary.pairs] == [(("a", "b"), 1)]
    assert "left out: 3" in summary.notes[0] and "in no pair: 1, as `3`" in summary.notes[1]
