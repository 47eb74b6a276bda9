"""What tidying up does to each thing that a user can publish, on the first release's database."""

from app import studies, tidying
from app.analysis import count_findings, search_chat, update_search_index
from app.exchange import export_sweep
from app.exchange.exporting import export_episode
from app.publishing.redaction import Redactor
from app.sweeps.reports import report_of
from app.tables import TABLE_KINDS, compare, table_file, table_of
from tests.studies.studying import create, rater, work
from tests.tidying.tidying import change, delete, everything


def outputs(store):
    sweep = store.sweep("frozen")
    tables = {kind: table_of(store, sweep, kind) for kind in TABLE_KINDS}
    found = {f"table {kind}": table_file(frame, "csv") for kind, frame in tables.items()}
    update_search_index(store)
    bundle = list(export_sweep(store, sweep))
    for study in studies.list_studies(store):
        found[f"{study.name} report"] = studies.study_report(store, study, "model")
        found[f"{study.name} labels"] = list(studies.label_rows(store, study))
    return found | {
        "report": report_of(store, sweep.name),
        "comparison": str(compare(tables["episodes"], "rounds")),
        "bundle": b"".join(bundle),
        # A site is made from this alone.
        "site": b"".join(Redactor([]).bundle(bundle)),
        "replay": export_episode(store, sweep.episodes[0].id, "html"),
        "findings": (count_findings(store), search_chat(store, "e").total),
        "pool": studies.study_pool(store, studies.StudyDesign("later")),
    }


def test_archiving_changes_nothing_and_deleting_only_what_it_announced(released):
    work(released, rater(released, create(released, sweep="frozen", size=4), "ann", "model"))
    before = outputs(released)

    def changed():
        nonlocal before
        old, before = before, outputs(released)
        return {name for name in old if old[name] != before.get(name)}

    plain, details = before["bundle"], b',"details":{"name":"Private","tags":["secret"]}'
    change(released, *everything(released), archived=True, name="Private", add_tags=["secret"])
    assert changed() == {"bundle"}
    assert before["bundle"].replace(details, b"") == plain

    episodes = [id_ for id_ in everything(released) if id_.startswith("episode:")]
    loose = [id_ for id_ in episodes if not tidying.plan_deletion(released, [id_]).refusals]
    assert "the counts and the search of Findings" in delete(released, *loose).effects[-1]
    assert changed() == {"findings", "pool"}

    assert "leave every table of labels" in delete(released, "pilot").effects[0]
    assert changed() == {"pilot report", "pilot labels", "table labels"}
