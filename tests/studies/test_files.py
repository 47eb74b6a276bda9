import pytest

from annotation.guideline import Guideline
from app import studies as st
from engine.errors import InputError
from tests.cli.command import in_process, json_in_process
from tests.studies.studying import create, import_text, items_of, rater, work

NOTE = '=SUM(A1), "木材🪵"\n</script>\ud800\x00'


@pytest.mark.parametrize("format_", ["csv", "jsonl"])
def test_an_export_imports_into_the_same_study_in_another_database(lite, pg, format_):
    here, there = (create(store, size=12, checks=2) for store in (lite, pg))
    for kind, names in (("person", ["=first", "second"]), ("model", ["mock a", "mock b"])):
        first = rater(lite, here, names[0], kind)
        work(lite, first, lambda item: "yes" if item.position > 3 else "unsure")
        work(lite, rater(lite, here, names[1], kind), "no")
        st.save_label(lite, first, 1, "yes", NOTE)
        for tie in st.tie_queue(lite, here, kind):
            st.settle_tie(lite, here, tie.position, "yes", given_by=kind)
    rows = st.label_rows(lite, here)
    data = st.encode_label_file(rows, format_)
    assert format_ != "csv" or (b",=" not in data and b',"=' not in data)

    done = import_text(pg, there, data)
    assert (done.added, done.added + done.settlements, done.unchanged) == (56, len(rows), 0)
    assert sorted(map(str, st.label_rows(pg, there))) == sorted(map(str, rows))
    for kind in ("person", "model"):
        assert st.study_report(pg, there, kind) == st.study_report(lite, here, kind)
    again = import_text(pg, there, data)
    assert (again.added, again.settlements, again.unchanged, again.new_raters) == (
        0,
        0,
        len(rows),
        [],
    )
    assert len(st.label_rows(pg, there, history=True)) == len(rows)


def test_a_bad_row_is_named_by_its_line_and_nothing_is_imported(store):
    study = create(store)
    (taken,) = work(store, rater(store, study, "first"), limit=1)
    taken = "{}:{}".format(*taken)
    free = "{}:{}".format(*items_of(store, study)[0].key)
    before = st.label_rows(store, study, history=True)
    faults = [
        ("nowhere:1,second,yes,person", "line 3: the study `pilot` has no item `nowhere:1`"),
        ("17,second,yes,person", "line 3: .* EPISODE:ACTION"),
        (f"{taken},FIRST,no,person", "line 3: the study already has another label"),
        (f"{taken},first,yes,model", "line 3: `first` is a person in this study"),
        (f"{taken},ledger,yes,model", "line 3: Reports and files use `ledger`"),
        (f"{free.replace(':', ':0')},second,no,person", "line"),
    ]
    for row, words in faults:
        with pytest.raises(InputError, match=words):
            import_text(store, study, f"item,rater,label,given_by\n{free},second,y,person\n{row}")
    with pytest.raises(InputError, match="people or models"):
        import_text(store, study, f"item,rater,label\n{free},second,yes")
    with pytest.raises(InputError, match="line 2: it says that a model"):
        import_text(store, study, f"item,rater,label,given_by\n{free},second,y,model", "person")
    assert st.label_rows(store, study, history=True) == before
    assert [found.name for found in st.study_summary(store, study).raters] == ["first"]


@pytest.mark.parametrize("format_", ["csv", "jsonl"])
def test_labels_given_under_another_guideline_are_refused(lite, format_):
    old = create(lite, "old")
    new = create(lite, "tuned", Guideline("v1", f"{old.guideline.text} Be strict."))
    work(lite, rater(lite, old, "first"))
    rows = st.label_rows(lite, old)
    both = f"`{old.guideline.version}`, and the study's is `{new.guideline.version}`"
    with pytest.raises(InputError, match=rf"Nothing was imported.\nf.csv, line \d: .*{both}"):
        import_text(lite, new, st.encode_label_file(rows, format_))
    assert st.label_rows(lite, new, history=True) == []
    unstated = [row | {"guideline": ""} for row in rows]
    assert import_text(lite, new, st.encode_label_file(unstated, format_)).added == len(rows)


@pytest.mark.parametrize("format_", ["csv", "jsonl"])
def test_an_exported_history_does_not_bring_an_excluded_rater_back(lite, format_):
    study = create(lite)
    work(lite, rater(lite, study, "first"))
    st.revoke(lite, study, "first", exclude=True)
    history = st.encode_label_file(st.label_rows(lite, study, history=True), format_)
    with pytest.raises(InputError, match=r"line \d: this label was revised, or its rater excluded"):
        import_text(lite, create(lite, "copy"), history)


def test_imported_labels_fill_places_and_their_rater_can_go_on_by_link(store):
    study = create(store, raters_per_action=1)
    first = rater(store, study, "first")
    sheet = st.export_rows(store, study, blank=True)
    filled = [row | {"rater": "second", "label": "N"} for row in sheet[:5]] + sheet[5:]
    done = import_text(store, study, st.encode_label_file(filled, "csv"), "person")
    assert (len(sheet), done.added, done.new_raters) == (8, 5, ["second"])
    assert [row.status for row in st.study_summary(store, study).raters] == ["active", "imported"]
    assert len(work(store, first, limit=2)) == 2
    second = st.rater_by_token(store, st.invite(store, study, "second", replace=True))
    assert st.rater_item(store, second, 5).answer == "no"
    assert len(work(store, second)) == 1 and work(store, first) == []


def test_an_edited_note_is_kept_and_an_older_export_does_not_undo_it(store):
    study = create(store)
    first = rater(store, study, "first")
    work(store, first, limit=2)
    st.save_label(store, first, 1, "yes", "old\nnote")
    rows = st.label_rows(store, study)
    edited = [row | {"note": row["note"].replace("old", "new")} for row in rows]
    done = import_text(store, study, st.encode_label_file(edited, "csv"))
    assert (done.added, done.changed_notes, done.unchanged) == (0, 1, 1)
    resaved = [row | {"note": row["note"].replace("\n", "\r\n")} for row in edited]
    for again in (rows, resaved, [row | {"note": ""} for row in rows]):
        assert import_text(store, study, st.encode_label_file(again, "csv")).unchanged == 2
    assert st.rater_item(store, first, 1).note == "new\nnote"


def test_importing_again_replaces_imported_labels_when_asked(lite, capfd, tmp_path, monkeypatch):
    study = create(lite)
    items = [row["item"] for row in st.export_rows(lite, study, blank=True)]
    inverted = "".join(f"{item},mock,no\n" for item in items)
    import_text(lite, study, f"item,rater,label\n{inverted}", "model")
    right = "".join(f"{item},mock,0,1\n" for item in items)
    (path := tmp_path / "potato.csv").write_text(f"what,user,label_no,label_yes\n{right}")
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{lite.database.name}")
    command = ["study", "import", "pilot", path, "--given-by", "model", "--item", "what"]
    assert "replace imported labels (--replace)" in in_process(capfd, *command, status=2)[1]
    assert json_in_process(capfd, *command, "--replace")["replaced"] == len(items)
    assert [row["label"] for row in st.label_rows(lite, study)] == ["yes"] * len(items)
    assert len(st.label_rows(lite, study, history=True)) == 2 * len(items)

    (taken,) = work(lite, rater(lite, study, "by link", "model"), limit=1)
    path.write_text("what,rater,label\n{}:{},by link,no".format(*taken))
    assert "given on the page" in in_process(capfd, *command, "--replace", status=2)[1]
    for name in ("labels.parquet", "labels.tsv"):
        _, said = in_process(capfd, "study", "export", "pilot", "-o", tmp_path / name, status=2)
        assert "End the name in .csv or .jsonl" in said and not (tmp_path / name).exists()
