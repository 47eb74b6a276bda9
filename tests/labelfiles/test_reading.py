"""Files as people save them are read as meant, and the rest are refused with their cause."""

import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.labelfiles import MAX_BYTES, read_label_file, rows, workbook, write_csv, write_jsonl
from engine.errors import InputError
from tests.labelfiles.saving import HEADER, as_text, as_workbook, parse, triples, with_sheet_xml

TOP = "item,rater,label\n"
TWO = [("7", "first", "yes"), ("7", "second", "no")]
SHEET = [HEADER, *TWO]
WORDS = {
    "yes": ["yes", "Y", "TRUE", "1", "1.0", "Yes", "WAHR"],
    "no": ["no", "n", "False", "0", "0,0", "NO", "FAUX"],
    "unsure": ["unsure", "U", "?", "Not sure"],
}
NAMES = [
    ("item", "Item ID", "SAMPLE"),
    ("Rater", "annotator", "coder_id"),
    ("LABEL", "Rating (y/n)"),
]


@settings(max_examples=120)
@given(st.data())
def test_any_mix_of_habits_reads_the_same(data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    key = st.tuples(
        st.sampled_from(["7", "12", "e1:3", "a, b"]), st.sampled_from(["première", "2nd"])
    )
    labels = data.draw(st.dictionaries(key, st.sampled_from(list(WORDS)), min_size=1))
    order, pad = data.draw(st.permutations(range(4))), pick("{}", " {} ", "{}\xa0")
    header = [pick(*names) for names in NAMES] + ["Extra"]
    table = [header]
    for (item, rater), label in labels.items():
        item += pick("", ".0") if item.isdigit() else ""
        table += [[item, rater, pick(*WORDS[label]), 'x;"y"'], *pick([], [[""] * 4], [header])]
    table = [[pad.format(row[index]) for index in order] for row in table]
    table = pick([], [["Label by item and rater"], []]) + table
    if pick(True, False, False, False):
        saved = as_workbook(Labels=table)
    else:
        separator = pick(*",;\t|")
        text = as_text(table, separator, pick("\n", "\r\n", "\r"), pick(0, csv.QUOTE_ALL))
        encoding = pick("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")
        saved = (pick("", f"sep={separator}\r\n") + text).encode(encoding)
    assert triples(parse(saved)) == [(*key, label) for key, label in labels.items()]


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("item  rater   label\n7     first   yes\n7     second  no\n", ""),
        ("| item | rater | label |\n|---|:-:|---|\n| 7 | first | y |\n| 7 | second | n |", ""),
        ('"item" , "rater" , "label"\n"7" , "first" , "yes" \n="7",second,no', ""),
        (TOP + "7,first,yes\n\ufefflabel,item,rater\nno,7,second\n", ""),
        ("id,action_id,coder,answer\n1,7,first,1\n2,7,second,0", ""),
        ("id,item,rater,label\n1,7,first,1\n2,7,second,0", "from the column `item`, not `id`"),
        (TOP + "7,first,yes\n7,second,no\nTotal,,2\nSaved today", "left out: 2 (line 4; line 5)"),
        (TOP + "7,first,yes\n7,second,no\n7,first,1", "counted once: 1 (line 4)"),
        (TOP + "7.000e+00,first,1.000e+00\n7,second,0.000e+00", ""),
        (TOP + "7,first,yes\n007,second,no", "read as one: 1 (`7` and `007`)"),
        ("Item,first,second,text\n7,y,n,chop\nItem,first,second,text", "rater: `first`, `second`."),
        (
            '{"item": 7.0, "rater": "first", "label": true}\n'
            '{"item": 7, "rater": "second", "label": 0}',
            "",
        ),
        (as_workbook(A=[HEADER, [7.0, "first", True, "in the margin"], [7, "second", 0]]), ""),
        (
            '```json\n[\n{"item": 7, "rater": "first", "label": "y"},\n'
            '{"item": 7, "rater": "second", "label": "n"}]\n```',
            "",
        ),
        (as_workbook(About=[["Hello"]], A=SHEET[:2], B=SHEET[::2]), "Sheet `About` has no item"),
        (as_workbook(lambda book: book["A"].merge_cells("A2:A3"), A=SHEET), ""),
        (
            as_workbook(lambda book: setattr(book["B"], "sheet_state", "hidden"), A=SHEET, B=SHEET),
            "Sheet `B` is hidden",
        ),
        (with_sheet_xml(as_workbook(A=SHEET), lambda xml: xml.replace(b"A1:C3", b"A1:A1")), ""),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "xlsx",
)
def test_a_shape_is_read_and_any_choice_is_said(saved, said):
    file = parse(saved)
    assert triples(file) == TWO
    assert said in " ".join(file.notes) if said else file.notes == []


def test_the_western_code_page_is_read_and_named():
    file = parse((TOP + "a0,première,yes\n").encode("cp1252"))
    assert triples(file) == [("a0", "première", "yes")]
    assert "read as cp1252 (Western European), in which it has `première`" in file.notes[0]


@pytest.mark.parametrize(
    ("encoding", "rater"),
    [("mac_roman", "première"), ("cp932", "最初、"), ("cp1251", "первый"), ("utf-16-le", "first")],
)
def test_another_encoding_is_refused_with_how_to_save_it(encoding, rater):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        parse((TOP + f"a0,{rater},yes\n" * 9).encode(encoding))


def test_an_empty_label_is_no_label_and_is_counted():
    file = parse(TOP + "7,first,yes\n8,first,\n9,first, NA\n7,second,no\n8,second\n")
    assert (triples(file), file.empty) == (TWO, 3)
    assert file.notes == ["Empty labels, left out: 3 (line 3; line 4; line 6)."]


def test_names_that_differ_in_case_are_one_unless_their_labels_overlap():
    assert {r.rater for r in parse(TOP + "1,first,y\n2,First,n\n3,first.,n").rows} == {"first"}
    apart = parse(TOP + "aB,first,y\nAb,first,n")
    assert [row.item for row in apart.rows] == ["aB", "Ab"] and "kept apart" in apart.notes[0]


def test_an_episode_and_an_action_name_an_item():
    for header in ("id,episode,action", "id,episode,item"):
        file = parse(f"{header},rater,label\n1,e1,3,first,y\n2,e2,3,first,n")
        assert [(row.item, row.episode) for row in file.rows] == [("e1:3", "e1"), ("e2:3", "e2")]
    [row] = parse("item,episode,action,rater,label\n123456e7:3,1.23E+12,3,first,y").rows
    assert (row.episode, row.action) == ("123456e7", 3)


def test_a_time_that_could_be_two_days_is_left_out_and_said():
    file = parse("item,rater,label,time\n1,first,y,01/02/2026\n2,first,y,2026-02-01T10:00+02:00")
    assert [row.time for row in file.rows] == [None, datetime(2026, 2, 1, 8, tzinfo=UTC)]
    assert "(line 2)" in file.notes[0]


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("\n\n", "labels is empty"),
        (TOP, "holds no labels"),
        (TOP + "1,first,\n", "all 1 label cells are empty"),
        ("1,first,yes\n", "line 1: no column is named item or rater or label"),
        ("Title\nitem;label\n1;yes", "line 2: no column is named rater"),
        ("item,rater,label,Label\n1,first,y,n", "both `label` and `Label` could be the label"),
        ("sep=,\n" + TOP + '\n1,first,"y\n"\n2,first,yse', "line 6: the label `yse` is unclear"),
        (TOP + "1,first,2", "line 2: the label `2` is unclear. Write yes, no or unsure"),
        (TOP + "1,first,y\n1,first,n", "line 3: `first` says no of `1`, but yes at line 2. Delete"),
        (TOP + "1,first,y\n,second,n", "line 3: this label has no item"),
        (TOP + "1,fir\0st,y", "line 2: this line holds a NUL"),
        (TOP + "1,,y", "line 2: this label has no rater"),
        (TOP + "1,first,y\n2,yes", "line 3: this row has fewer cells"),
        (TOP + "1,first,y\n2;first;y", "line 3: `2;first;y` is all in one cell"),
        (TOP + "1,5,1,0", "line 2: this row has 4 cells and the header 3"),
        (TOP + '1,"first,y\n2,first,n', "line 2: a cell that begins with a quotation mark"),
        (TOP + '1,"first,y\n2,first",n', "line 2: the rater `first,y\\n2,first` runs over lines"),
        ("1,first,y\n" + TOP + "2,first,y", "line 1: this label stands above the header"),
        (TOP + "1.23457E+11,first,y", "line 2: a spreadsheet has turned the item into"),
        ("item,first,second\n1,y,n\n2,y,n\n3,y,nn", "line 4: the label `nn`"),
        ("item,rater,label,given_by\n1,first,y,robot", "Write person or model"),
        (
            "item,rater,label,given_by\n1,a,y,human\n2,a,y,model",
            "line 3: the rater `a` has given_by",
        ),
        ("item,rater,label,episode\n1,a,y,e1\n1,b,y,e2", "line 3: the item `1` has episode `e2`"),
        (
            TOP + "1,first,x\n" * 8,
            "line 6: the label `x` is unclear. Write yes, no or unsure, or nothing.\nAnd 3 more.",
        ),
        ('{"item": 1, "rater": "a", "label": "y"}\n{"item": 2,', "line 2: this is not a JSON"),
        ('{"item": 1, "rater": "a", "label": "y", "label": "n"}', "`label` has several values"),
        ('{"item": "\\ud800", "rater": "a", "label": "y"}', "half a character"),
        ("<html><table>", "is a web page"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "is an old .xls workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "is not a text file"),
        (as_workbook(A=SHEET)[:-99], "is damaged"),
        (
            as_workbook(A=SHEET, B=[HEADER, [], [7, "first", 0]]),
            "sheet `B`, row 3: `first` says no",
        ),
        (as_workbook(A=SHEET, B=[[n, "first", 0] for n in range(5)]), "sheet `B`, row 1: this"),
        (as_workbook(A=[*SHEET, [8, "first", "=1=1"]]), "row 4: the label is a formula"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_doubtful_file_is_refused_with_its_place(saved, said):
    with pytest.raises(InputError) as refusal:
        parse(saved)
    assert said in str(refusal.value)


def test_limits_hold(tmp_path, monkeypatch):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 20 MB"):
        read_label_file(path)
    with pytest.raises(InputError, match="Cannot read"):
        read_label_file(tmp_path)
    small = as_workbook(A=SHEET)
    packed = with_sheet_xml(small, lambda xml: xml + b" " * workbook.MAX_UNPACKED)
    assert len(packed) < 1_000_000
    with pytest.raises(InputError, match="unpacks to over the limit of 100 MB"):
        parse(packed)
    monkeypatch.setattr(workbook, "MAX_CELLS", 1000)
    merge = b'</sheetData><mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>'
    for old, new in ((b'<row r="3"', b'<row r="999999999"'), (b"</sheetData>", merge)):
        with pytest.raises(InputError, match="limit of 1,000 cells"):
            parse(with_sheet_xml(small, lambda xml, old=old, new=new: xml.replace(old, new)))
    monkeypatch.setattr(rows, "MAX_ROWS", 1)
    for saved in (small, as_text(SHEET), write_jsonl([{"item": 1}] * 2)):
        with pytest.raises(InputError, match="limit of 1 rows"):
            parse(saved)


@settings(max_examples=150)
@given(st.data())
def test_damage_is_never_a_crash(data):
    saved = bytearray(data.draw(st.sampled_from(WHOLE)))
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(saved) - 1))
        saved[at : at + 1] = data.draw(st.binary(min_size=1, max_size=3))
    try:
        assert parse(bytes(saved)).rows
    except InputError as error:
        assert str(error).startswith("labels")


WHOLE = [
    as_workbook(A=SHEET),
    as_text(SHEET).encode(),
    as_text(SHEET).encode("utf-16"),
    write_jsonl(dict(zip(HEADER, row, strict=True)) for row in TWO),
]
NOTES = st.text("'=+-@\t\r\n \",;a木🪵\u2028\uff1d", min_size=1).filter(str.strip)
RATERS = st.sampled_from(["first", "=1+1", "'=1", '="a"', "@second", "-3", "木材🪵", 'a "b", c'])


@given(st.lists(st.tuples(RATERS, st.sampled_from(list(WORDS)), NOTES), min_size=1, max_size=4))
def test_an_export_reads_back_the_same_and_holds_no_formula(labels):
    written = [
        {
            "item": f"00e1:{number}",
            "rater": rater,
            "label": label,
            "episode": "00e1",
            "action": number,
            "given_by": "model",
            "note": note,
            "time": datetime(2026, 1, 2, 3, 4, 5, number, tzinfo=UTC),
        }
        for number, (rater, label, note) in enumerate(labels)
    ]
    for write in (write_csv, write_jsonl):
        read = parse(write(written)).rows
        assert [{name: getattr(row, name) for name in written[0]} for row in read] == written
    saved = write_csv(written)
    assert saved.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(saved.decode(), newline="")) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r\n \uff1d"))]
