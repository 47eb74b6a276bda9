"""Other tools' exports are read where their layout is certain, and else ask for the columns."""

import io
import json
import zipfile

import pytest

from annotation.labelfiles import NamedColumns, parse_labels, read_label_file, reading, rows
from annotation.labelfiles.writing import write_csv, write_jsonl
from engine.errors import InputError
from tests.cli.command import in_process, json_in_process
from tests.labelfiles.saving import HEADER, as_workbook, parse, triples, with_sheet_xml

MEANT = [("7", "a", "yes"), ("7", "b", "no"), ("8", "a", "no"), ("8", "b", "no")]


def long(header, row):
    """A line for each label of MEANT."""
    lines = [
        row.format(
            n=n, item=item, rater=rater, label=label, yes=int(label == "yes"), no=int(label == "no")
        )
        for n, (item, rater, label) in enumerate(MEANT, 1)
    ]
    return "\n".join([header, *lines])


LANGFUSE = long(
    "id,traceId,timestamp,source,name,dataType,value,stringValue,comment,userId,authorUserName",
    "s{n},{item},2026-01-02T03:04:05Z,ANNOTATION,helped,CATEGORICAL,{no},{label},,u1,{rater}",
)
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in MEANT]
CERTAIN = {
    "Label Studio": long(
        "annotation_id,annotator,choice,created_at,id,lead_time",
        '{n},"{rater}","{label}","2026-01-02T03:04:05.000000Z",{item},1.0',
    ),
    "Label Studio, own names": long(
        "annotation_id,annotator,helped,id,item,lead_time,text,trace_id",
        "{n},{rater},{label},10{item},{item},2.5,chop,t{n}",
    ),
    "Potato": long("instance_id,user,label_no,label_yes", "{item},{rater},{no},{yes}"),
    "Potato, sparse": "instance_id,user_id,q.no,q.yes\n7,a,,yes\n7,b,no,\n8,a,2,\n8,b,true,",
    "Potato, three answers": long(
        "user\tinstance_id\tq:::Yes\tq:::No\tq:::unsure", "{rater}\t{item}\t{yes}\t{no}\t0"
    ),
    "pandas records": json.dumps(RECORDS, separators=(",", ":")),
    "pandas records, indented": json.dumps(RECORDS, indent=2),
    "pandas index": long(",item,rater,label", "{n},{item},{rater},{label}"),
    "R, long": long('"","item","rater","label"', '"{n}",{item},"{rater}","{label}"'),
    "R, wide": '"","a","b"\n"7","yes","no"\n"8","no","no"',
    "wide, under a title": ",Round 1,Round 2\nitem,a,b\n7,1E+00,0E+00\n8,0,0",
    "wide": "item,a,b\n7,1,0\n8,0,0",
    "an id beside its name": long("unit,coder,coder_id,vote", "{item},{rater},x{rater},{yes}"),
    "a label's id beside it": long("item,rater,label_id,rating", "{item},{rater},{no},{label}"),
}
NAMED = NamedColumns
UNCERTAIN = {
    "Langfuse": (LANGFUSE, NAMED("traceId", ("authorUserName",), ("stringValue",))),
    "wide with a 0/1 fact": ("item,a,b,long\n7,yes,no,1\n8,no,no,0", NAMED(raters=("a", "b"))),
    "wide, all 0/1": ("item,a,b,long\n7,1,0,1\n8,0,0,0", NAMED(raters=("a", "b"))),
    "wide, all words": ("item,a,b,long\n7,yes,no,yes\n8,no,no,no", NAMED(raters=("a", "b"))),
    "wide with a gold column": ("item,a,b,Gold\n7,y,n,y\n8,n,n,n", NAMED(raters=("a", "b"))),
    "wide with a consensus": ("item,a,b,label\n7,y,n,y\n8,n,n,n", NAMED(raters=("A", "B"))),
    "R with a 0/1 fact": ('"",a,b,x\n7,1,0,1\n8,0,0,0', NAMED("column 1", ("a", "b"))),
    "only the labels' ids": (
        long("item,rater,annotation_id,helped", "{item},{rater},{no},{label}"),
        NAMED(labels=("helped",)),
    ),
    "an answer and a verdict on it": (
        long("item,rater,answer,verdict", "{item},{rater},yes,{label}"),
        NAMED(labels=("verdict",)),
    ),
    "a question beside the item": (
        long("question,instance_id,rater,label", "q,{item},{rater},{label}"),
        NAMED("instance_id"),
    ),
    "an annotator and a judge": (
        long("item,annotator,judge,label", "{item},x,{rater},{label}"),
        NAMED(raters=("judge",)),
    ),
    "Potato with two questions": (
        long("instance_id,user,p_no,p_yes,q_no,q_yes", "{item},{rater},1,0,{no},{yes}"),
        NAMED(labels=("q_no", "q_yes")),
    ),
    "Label Studio with gold data": (
        long("annotation_id,annotator,choice,id,label,lead_time", "{n},{rater},{label},{item},1,2"),
        NAMED(labels=("choice",)),
    ),
    "headings in German": (
        long("Aufgabe;Wer;Urteil", "{item};{rater};{label}"),
        NAMED("Aufgabe", ("Wer",), ("Urteil",)),
    ),
    "JSON with other keys": (
        json.dumps([{"t": t, "by": by, "said": said, "tags": [1]} for t, by, said in MEANT]),
        NAMED("t", ("by",), ("said",)),
    ),
}


@pytest.mark.parametrize("name", CERTAIN)
def test_a_certain_layout_is_read(name):
    assert triples(parse(CERTAIN[name])) == MEANT


@pytest.mark.parametrize("name", UNCERTAIN)
def test_any_other_names_its_columns_and_is_read_once_they_are_named(name):
    text, named = UNCERTAIN[name]
    with pytest.raises(InputError, match="--item, --rater and --label") as refusal:
        parse(text)
    for heading in named.headings:
        assert f"`{heading}`".casefold() in str(refusal.value).casefold()
    assert triples(parse_labels(text.encode(), "labels", named)) == MEANT


def test_one_answers_column_stands_for_all_of_them():
    for heading in ("label_no", "label_yes"):
        file = parse_labels(CERTAIN["Potato"].encode(), "labels", NAMED(labels=(heading,)))
        assert triples(file) == MEANT


@pytest.mark.parametrize(
    ("text", "named", "said"),
    [
        ("instance_id,user,label_no\n7,a,1", NAMED(), "no column is named label"),
        ("instance_id,user,label_no\n7,a,1", NAMED(labels=("label_no",)), "could mean yes or no"),
        ("item,user,q_no,q_yes\n7,a,1,1", NAMED(), "line 2: this row is marked both no and yes"),
        ("item,user,q_no,q_yes,q_partly\n7,a,0,0,1", NAMED(), "`q_partly` is not yes, no"),
        ("item,label_no,label_yes\n7,1,0\n8,0,1", NAMED(), "no column is named rater"),
        ("item,q1,q2,q3\n7,y,n,y", NAMED(), "is a rater: `q1`, `q2`, `q3`."),
        ("item,rater1,rater2,rater_agreement\n7,y,n,n", NAMED(), "is a rater: `rater1`"),
        ("item,coder1,coder1_sure,coder2\n7,y,n,y", NAMED(), "is a rater: `coder1`"),
        ("item,judge,label\n7,yes,yes\n8,no,yes", NAMED(), "`judge` holds labels"),
        ('"","V1","V2"\n"a",1,0\n"b",0,0\n"c",1,1', NAMED(), "they could be raters"),
        (LANGFUSE, NAMED("traceid", ("author",)), "Did you mean `authorUserName`?"),
        (LANGFUSE, NAMED("traceId", ("authorUserName",)), "both `value` and `stringValue`"),
        (LANGFUSE.replace("helped", "polite", 1), UNCERTAIN["Langfuse"][1], "of several names"),
        (CERTAIN["wide"], NAMED("a", ("a", "b")), "one column is named twice"),
        (CERTAIN["wide"], NAMED(raters=("a", "b"), labels=("item",)), "no one column of labels"),
        ('{"item":{"0":7},"rater":{"0":"a"}}', NAMED(), 'to_json(orient="records")'),
        (json.dumps([*RECORDS, RECORDS[0] | {"label": "x"}]), NAMED(), "row 5: the label `x`"),
    ],
)
def test_what_cannot_be_read_rightly_gives_no_label(text, named, said):
    with pytest.raises(InputError) as refusal:
        parse_labels(text.encode(), "labels", named)
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    ["item,coder_a,coder_b,coder_c\n7,y,n,?\n8,n,n,y", "item,rater1,rater2,rater3\n7,1,0,1"],
)
def test_a_table_whose_columns_are_all_raters_is_read(text):
    assert len({row.rater for row in parse(text).rows}) == 3


@pytest.mark.parametrize(
    "sheet", [[HEADER, [7, "a", "=1=1"]], [["item", "r1", "r2", "r3"], [7, "y", "n", "=1=1"]]]
)
def test_a_formulas_zero_counts_only_once_a_spreadsheet_has_computed_it(sheet):
    def with_zero(xml):
        return xml.replace(b"<v />", b"<v>0</v>").replace(b"<v></v>", b"<v>0</v>")

    written = with_sheet_xml(as_workbook(A=sheet), with_zero)
    with pytest.raises(InputError, match=r"row 2: the label is a formula .* save it first"):
        parse(written)
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(written)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b' fullCalcOnLoad="1"', b""))
    assert parse(saved.getvalue()).rows[-1].label == "no"


def test_a_label_given_twice_keeps_both_notes():
    [row] = parse("item,rater,label,note\n7,a,y,one\n7,a,y,two").rows
    assert row.note == "one\ntwo"


@pytest.mark.parametrize("write", [write_csv, write_jsonl])
def test_a_studys_export_is_read_whatever_the_limits(write, tmp_path, monkeypatch):
    exported = [row | {"given_by": "model", "time": "2026-01-02", "note": ""} for row in RECORDS]
    (path := tmp_path / "labels").write_bytes(write(exported))
    monkeypatch.setattr(reading, "MAX_BYTES", 100)
    monkeypatch.setattr(rows, "MAX_ROWS", 1)
    assert triples(read_label_file(path)) == MEANT


def test_the_command_gives_a_figure_only_once_the_columns_are_named(capfd, tmp_path):
    (path := tmp_path / "wide.csv").write_text(UNCERTAIN["wide, all 0/1"][0])
    out, err = in_process(capfd, "agreement", path, status=2)
    assert out == "" and "The columns are `item`, `a`, `b`, `long`." in err
    found = json_in_process(capfd, "agreement", path, "--rater", "a", "--rater", "b")
    assert [(pair["raters"], pair["agreement"]) for pair in found["pairs"]] == [(["a", "b"], 0.5)]
