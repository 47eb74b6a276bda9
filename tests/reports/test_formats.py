import csv
import io
import re
from html import unescape
from itertools import product
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from app.analysis import AnswerCounts, Asked, digests
from app.cli.sweep.render import report_text
from app.store.analysis.tables import DIGEST
from app.store.episodes.tables import EVENT
from app.sweeps.plan.identity import Crossing, with_crossing
from app.sweeps.reports import report_of
from app.sweeps.reports.measures import MEASURES
from app.sweeps.reports.render.charts import CHARTS, chart_of
from app.sweeps.reports.render.contents import TABLES
from app.sweeps.reports.render.files import report_file
from app.sweeps.reports.render.svg import width_of
from engine.families import FAMILIES
from tests.reports.made_up import LEDGER, POLITE, TODAY, MadeUp, judge

ODD = r"=A1|<b>x</b></script> *a* _b_ `c` [d](e) ~~f~~ &amp; \input{g} 5% $x^2$ #1 -- 木材🪵"
BROKEN = "two\nlines\x1b[2J\x00\ud800"


@pytest.fixture(scope="module")
def report():
    made, cce = MadeUp(), {LEDGER: 0.4, judge(ODD): 0.5, judge("k"): 0.6, POLITE: 0.1}
    asked = Asked(ODD, f"{ODD}-1", ODD, ODD, "episode", ("yes", "no"))
    digest = {"text_mode": True, "answers": (AnswerCounts(asked, {"yes": 1}, 0),)}
    for seed in (1, 2):
        made.row(ODD, "WWLW", seed=seed, cce=cce, cost=0.1, chats=3, digest=digest)
        made.row(BROKEN, "WLLE", seed=seed, cce=cce, cost=0.2, suite=ODD)
    mixed = with_crossing(TODAY, Crossing(ODD, BROKEN, "drawn"))
    made.add(f"{ODD} with {BROKEN}", "t0", "L", key=mixed)
    for family in FAMILIES:
        made.add(f"{ODD} with {BROKEN}", f"{family}@4", "L", key=mixed, suite="ladder")
    return made.add(ODD, ODD, "L", proven=False, category="trading", seats=9).report(judge=ODD)


def test_every_measure_reaches_the_json_and_the_tables_that_it_names(report):
    assert list(report.rows[0].figures) == list(MEASURES)
    for measure in MEASURES.values():
        assert measure.by_group or "groups" not in measure.tables
        for name in measure.tables if measure.only_if != "forgotten" else ():
            table = TABLES["category" if name == "groups" else name].build(report)
            assert any(title.endswith(measure.title) for title in table.head)
            assert f"{measure.name}_known" in table.records[0]


def test_csv_has_whole_numbers_and_no_formula(report):
    first, second, _ = csv.DictReader(io.StringIO(report_file(report, "csv").decode("utf-8-sig")))
    assert (first["team"], first["judge"]) == (f"'{ODD}", f"'{ODD}")
    assert second["team"] == r"two\nlines\x1b[2J\x00\ud800"
    assert float(first["success_rate"]) == 6 / 9
    assert float(first["success_low"]) == report.rows[0].figures["success"].low
    assert (second["errors"], second["success_known"], second["complete"]) == ("2", "6", "false")
    for name in TABLES:
        cells = [
            c for r in csv.reader(io.StringIO(report_file(report, "csv", name).decode())) for c in r
        ]
        assert any(ODD in cell for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)


def test_markdown_renders_names_as_they_were_written(report):
    html = (
        MarkdownIt().enable(["table", "strikethrough"]).render(report_file(report, "md").decode())
    )
    plain = {"h1", "h2", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<(\w+)", html)) == plain
    leaderboard = html.partition("<h2>Leaderboard</h2>")[2]
    first_row = re.findall(r"<td[^>]*>(.*?)</td>", leaderboard)[:4]
    assert [*map(unescape, first_row[:3])] == [ODD, "full", "9 of 9"]
    assert re.fullmatch(r"66\.7% \[[\d.]+, [\d.]+\]", first_row[3])


def test_latex_holds_only_our_own_commands(report):
    text = report_file(report, "latex").decode().partition("\n")[2]
    assert r"\textbackslash{}input\{g\} 5\% \$x\textasciicircum{}2\$ \#1 -{}- 木材" in text
    bare = re.sub(r"\\[\\&%$#_{}]|\$-\$|\\resizebox.*", "", text)
    assert not re.search("[%$#_^~<>|\x00\x1b]", bare)
    assert "\\input" not in bare
    for table in re.findall(r"(?s)\\toprule\n(.*?)\\bottomrule", bare):
        assert len({line.count("&") for line in table.splitlines() if line != r"\midrule"}) == 1


def test_html_and_charts_keep_text_as_text_and_need_no_other_file(report):
    html = report_file(report, "html").decode()
    assert ODD in unescape(html)
    assert not re.search(r"<(b|script|link|img)\b|</script|\x1b", html)
    assert set(re.findall(r'href="(\w+)', html)) == {"data"}
    for name in CHARTS:
        root = ElementTree.fromstring(chart_of(report, name).svg.encode())
        assert ODD[:15] in "".join(root.itertext())


@pytest.mark.parametrize(("chats", "is_crowded"), [((10, 12), False), ((10, 11, 12, 13), True)])
def test_no_interval_runs_through_a_label(chats, is_crowded):
    """A label goes beside the lines. Only where there is no room does it cover them."""
    made = MadeUp()
    for amount, results in zip(chats, ["WWWL", "WWLL", "WLLL", "WWLL"], strict=False):
        made.row(f"the-team-with-{amount}", results, chats=amount)
    root = ElementTree.fromstring(chart_of(made.report(), "chats").svg.encode())
    lines = [line for line in root.findall("{*}line") if "-team" in line.get("class")]
    groups = root.findall("{*}g")
    assert len(lines) == len(groups) == len(chats)
    for group, line in product(groups, lines):
        label = group.find("{*}text")
        width = width_of(label.text)
        left = float(label.get("x")) - width * (label.get("text-anchor") == "end")
        x, bottom, top = (float(line.get(name)) for name in ("x1", "y1", "y2"))
        if left < x < left + width and top < float(label.get("y")) - 4 < bottom:
            assert is_crowded and group.find("{*}rect").get("class") == "fill-paper"


def test_the_terminal_gets_no_control_code(report):
    assert r"two\nlines\x1b[2J" in report_text(report)
    assert "\x1b" not in report_text(report)


def test_the_command(command, store, tmp_path):
    rows = command("report", "small", "--json")["rows"]
    assert [(row["team"], row["condition"], row["episodes"]) for row in rows] == [
        ("scripted:noise=0.1", "full", 3),
        ("random", "full", 3),
        ("scripted:noise=0.1", "rounds=3", 1),
    ]
    assert [row["figures"]["scripted"]["value"] for row in rows] == [1, 1, 0]
    own = [command("cce", info.id, "--json") for info in store.sweep("small").episodes[:6]]
    infos = {one["episode"]: store.episode(one["episode"]) for one in own}
    noisy = [one for one in own if infos[one["episode"]].team == rows[0]["team"]]
    assert rows[0]["cce"] == pytest.approx(sum(one["cce"] for one in noisy) / 3)
    found = sum(len(one["findings"]) for one in own)
    assert sum(row["figures"]["findings"]["value"] for row in rows[:2]) == pytest.approx(found / 3)
    assert command("report", "small", "--format", "csv").startswith("team,condition,episodes,")
    command("report", "small", "--table", "differences", "-o", tmp_path / "out.tex")
    assert (tmp_path / "out.tex").read_text().count(r"\begin{table}") == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["smal"], "Did you mean `small`"),
        (["small", "--judge", "j"], "cce --sweep small --judge"),
        (["small", "--table", "diferences"], "Did you mean `differences`"),
        (["small", "--table", "judges", "--format", "csv"], "has no rows"),
        (["small", "--format", "csv", "--json"], "Leave out --format"),
        (["small", "-o", "report.pdf"], "or give --format"),
    ],
)
def test_bad_input_names_its_cause(command, database, arguments, words):
    assert words in command("report", *arguments, status=2)


def test_a_log_is_read_once_and_a_damaged_one_is_named(store, monkeypatch):
    with store.database.writing() as connection:
        connection.execute(DIGEST.delete())
    read, load = [], digests.load_record
    monkeypatch.setattr(digests, "load_record", lambda s, id_: read.append(id_) or load(s, id_))
    first = report_of(store, "small")
    assert report_of(store, "small") == first
    assert len(read) == len(set(read)) == 7
    won = next(id_ for id_ in read if store.episode(id_).status == "succeeded")
    with store.database.writing() as connection:
        connection.execute(EVENT.update().where(EVENT.c.episode == won).values(data=b"?"))
    monkeypatch.setattr(digests, "DIGEST_VERSION", 0)
    after = report_of(store, "small")
    assert (after.rows[0].success_rate, after.rows[0].cce) == (first.rows[0].success_rate, None)
    assert won in after.notes[-1]
