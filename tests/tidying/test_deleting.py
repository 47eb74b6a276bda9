import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from sqlalchemy import insert
from sqlmodel import SQLModel

from app import studies, tidying
from app.analysis import update_search_index
from app.episodes import ForkSpec, fork_episode
from app.exchange import export_sweep
from app.exchange.importing import import_files
from app.spending import Cap, spent_under
from app.store import Conflict, NotFound, spending
from app.store.analysis import judge_runs, search_index
from app.store.items import deleting
from app.store.jobs import JobKey, JobProgress
from app.sweeps.plan.planner import drop_from_sweep
from app.sweeps.reports import report_of
from engine.errors import InputError
from tests.loopback import Loopback, calls, fails
from tests.mock_judge import answer, verdicts_for
from tests.serving import serving
from tests.store.episodes import run, spec_of, sqlite_only, start_event
from tests.studies.studying import create, judge, rater, work
from tests.sweeps.sweeping import CENT, ids, model, sweep, task
from tests.tidying.tidying import change, delete, everything, rows

# These belong to no episode, sweep or study.
OF_THE_DATABASE = {"first_deletion", "last_server", "rate_limit"}


def refused(store, *ids):
    """The message, after checking that nothing has changed."""
    before = rows(store)
    with pytest.raises(Conflict, match="Nothing was deleted") as error:
        delete(store, *ids)
    assert rows(store) == before
    return str(error.value)


def fork_of(store, id_):
    async def play():
        return await (await fork_episode(store, id_, ForkSpec(at=1))).run()

    return asyncio.run(play())


def won(store, seed=0):
    return run(store, spec_of("scripted", rounds=None, seed=seed))


def fill_empty_tables(store, **keys):
    """Give each table that refers to an item a row, also tables that are added later."""
    with store.database.writing() as connection:
        for table in SQLModel.metadata.sorted_tables:
            if table.foreign_keys and not connection.execute(table.select()).first():
                row = {c.name: _any_value(c) for c in table.c if not c.nullable}
                for key in table.foreign_keys:
                    found = connection.scalar(
                        key.column.table.select().with_only_columns(key.column)
                    )
                    row[key.parent.name] = keys.get(key.column.table.name, found)
                connection.execute(insert(table), row)


def _any_value(column):
    kind = getattr(column.type, "impl_instance", column.type).python_type
    return datetime.now(UTC) if kind is datetime else kind()


def test_deleting_leaves_no_row_in_any_table_and_touches_no_other(store, tmp_path):
    kept = won(store, 1)
    change(store, kept.id, name="Kept", add_tags=["a"])
    update_search_index(store)
    before = rows(store)

    parent = won(store)
    fork_of(store, parent.id)
    with Loopback(lambda _: calls("sleep")) as server:
        paid = model(tmp_path, server, price=CENT)
        sweep(store, [task(tmp_path)], [paid], max_cost=1)
        run(store, spec_of(str(tmp_path / "mock.team.yaml"), rounds=1, max_cost=1))
    study = create(store, episodes=(parent.id,))
    work(store, rater(store, study, "ann", "model"))
    with Loopback(lambda request: answer(verdicts_for(request))) as server:
        judge(store, study, server)
    update_search_index(store)
    store.jobs.end(store.jobs.begin(JobKey.of_sweep("s"), JobProgress, print), "Stopped.")
    fill_empty_tables(store, episode=parent.id, indexed_episode=parent.id)
    doomed = [id_ for id_ in everything(store) if id_ != f"episode:{kept.id}"]
    change(store, *doomed, name="Gone", add_tags=["b"], archived=True)
    assert SQLModel.metadata.tables.keys() - rows(store).keys() <= {*OF_THE_DATABASE, "earlier_use"}

    delete(store, *doomed)
    assert {name: own for name, own in rows(store).items() if name not in OF_THE_DATABASE} == before


def test_all_of_the_releases_database_can_be_deleted(released):
    change(released, *everything(released), archived=True)
    assert delete(released, *everything(released)).studies
    assert rows(released).keys() <= OF_THE_DATABASE


def test_a_failure_halfway_deletes_nothing(store, monkeypatch):
    info, _ = run(store, spec_of()), monkeypatch.setattr(deleting, "_delete_unused", None)
    before = rows(store)
    with pytest.raises(TypeError):
        delete(store, info.id)
    assert rows(store) == before


def test_of_two_deletions_at_once_one_finds_it_gone(store):
    info, both = run(store, spec_of()), threading.Barrier(2)
    confirm = tidying.plan_deletion(store, [info.id]).confirm

    def press(_):
        both.wait()
        try:
            return tidying.delete_items(store, [info.id], confirm).episodes
        except NotFound:
            return []

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(press, "ab")) == [[], [info.id]]


@sqlite_only
def test_what_is_running_or_being_judged_is_refused(store, tmp_path):
    lease = store.create(start_event(), "{}")
    assert f"Still running: episode {lease.episode}" in refused(store, lease.episode)
    store.release(lease)
    key = judge_runs.JudgeRunKey(lease.episode, "mock", "trace", "1")
    with store.database.writing() as connection:
        token = judge_runs.take_lease(connection, key)
    assert "`mock` is judging" in refused(store, lease.episode)
    with store.database.writing() as connection:
        judge_runs.release_lease(connection, key, token)
    delete(store, lease.episode)

    sweep(store, [task(tmp_path)], ["idle"])
    store.jobs.begin(JobKey.of_sweep("s"), JobProgress, print)
    [cause] = tidying.plan_deletion(store, ["sweep:s"]).refusals
    assert "The sweep `s` is being played or judged" in cause


def test_what_a_sweep_a_study_or_a_fork_needs_is_refused(store, tmp_path):
    played = sweep(store, [task(tmp_path)], ["scripted", "idle"], seeds=[0, 1])
    lost = next(info.id for info in played.episodes if info.team == "idle")
    assert f"The sweep `s` counts episode {lost}" in refused(store, lost)
    drop_from_sweep(store, "s", ["idle"])
    # Or a team could be dropped, wiped and played again with no trace in the report.
    assert "The sweep `s` counts" in refused(store, lost)
    assert "The sweep `s` counts" in refused(store, "team:idle")

    study = create(store, sweep="s", size=2)
    assert "The study `pilot` draws on the sweep `s`" in refused(store, "sweep:s")
    fork = fork_of(store, lost)
    assert f"{lost} was forked as episode {fork.id}" in refused(store, "sweep:s", "pilot")
    work(store, rater(store, study, "ann"))
    assert "2 labels that people gave" in refused(store, "sweep:s", "pilot", fork.id)
    change(store, "pilot", archived=True)
    assert set(delete(store, "sweep:s", "pilot", fork.id).episodes) == {*ids(played), fork.id}


def test_episodes_that_another_sweep_holds_stay(lite, tmp_path):
    played = sweep(lite, [task(tmp_path)], ["idle"], name="first")
    (bundle := tmp_path / "b.jsonl").write_bytes(b"".join(export_sweep(lite, played)))
    import_files(lite, [bundle], sweep="copy")
    report = report_of(lite, "copy")
    change(lite, "first", archived=True)
    assert tidying.count_archived(lite) == 0
    gone = delete(lite, "first")
    assert gone.episodes == []
    assert "Another sweep also holds" in gone.effects[0]
    assert report_of(lite, "copy") == report


def test_a_mistyped_model_leaves_its_sweep_as_it_was_before(store, tmp_path):
    tasks = [task(tmp_path)]
    sweep(store, tasks, ["idle"])
    report, before = report_of(store, "s"), rows(store)
    with Loopback(lambda _: fails(404, "No such model.")) as server:
        sweep(store, tasks, [model(tmp_path, server, "gtp")])
    assert "gtp" in store.team_labels()
    assert report_of(store, "s") != report

    effects = " ".join(delete(store, "team:gtp").effects)
    assert "From the sweep `s` and its report: the rows of `gtp`, with 1 planned episode" in effects
    assert report_of(store, "s") == report
    assert rows(store).keys() - before.keys() <= OF_THE_DATABASE
    assert "gtp" not in str(rows(store))


def test_a_new_sweep_with_the_name_has_neither_the_old_spending_nor_its_confirmation(
    lite, tmp_path
):
    with Loopback(lambda _: calls("sleep")) as server:
        design = [task(tmp_path)], [model(tmp_path, server, price=CENT)]
        sweep(lite, *design, max_cost=0.021)
        judges = Cap(1, 'judges ["a on sweep t"] on sweep s asked q@1').key
        other = Cap(1, 'judges ["a on sweep s"] on sweep t').key
        with lite.database.writing() as connection:
            spending.charge(connection, "me", dict.fromkeys([judges, other], spending.Balance(1)))
        old = delete(lite, "sweep:s")
        assert "cost at least $0.02" in old.effects[1]
        assert [other in row for row in rows(lite)["spending"]] == [True]
        assert all(info.is_decided for info in sweep(lite, *design, max_cost=0.021).episodes)
    with pytest.raises(Conflict, match="not what you confirmed"):
        tidying.delete_items(lite, ["sweep:s"], old.confirm)


def test_a_sweep_keeps_the_spending_of_a_team_that_is_deleted(store, tmp_path):
    tasks = [task(tmp_path)]
    with Loopback(lambda _: calls("sleep")) as server:
        sweep(store, tasks, [model(tmp_path, server, price=CENT)], max_cost=1)
    with Loopback(lambda _: fails(404, "No such model.")) as server:
        sweep(store, tasks, [model(tmp_path, server, "gtp", price=CENT)])
    cap = Cap(1, "sweep s")
    with store.database.writing() as connection:
        # As for a call that was cut off, and may be billed.
        spending.charge(connection, "me", {cap.key: spending.Balance(estimated=0.5)})
    delete(store, "team:gtp")
    assert "in its report or its cost" in refused(store, "team:mock")
    assert spent_under(store, cap) == pytest.approx(0.52)


@sqlite_only
def test_another_studys_report_keeps_the_date_of_its_judges_first_use(store):
    first, second = won(store), won(store, 1)
    with Loopback(lambda request: answer(verdicts_for(request))) as server:
        judge(store, create(store, "early", episodes=(first.id,)), server)
        study = create(store, episodes=(second.id,))
        work(store, rater(store, study, "ann"))
        judge(store, study, server)
    assert "The study `early` draws on" in refused(store, first.id)
    report = studies.study_report(store, study)
    assert report.judges
    delete(store, "early", first.id)
    assert studies.study_report(store, study) == report


def test_an_episode_that_is_deleted_while_it_is_indexed_is_skipped(lite):
    delete(lite, (info := run(lite, spec_of())).id)
    with lite.database.writing() as connection:
        search_index.add(connection, info.id, "1", [], None, "There is no such episode.")
    assert "indexed_episode" not in rows(lite)


def test_the_examples_do_not_come_back_to_an_emptied_database(lite):
    assert lite.is_new()
    delete(lite, run(lite, spec_of()).id)
    with serving(lite.database.secret_url, welcome=True) as server:
        assert server.http.get("/api/episodes").json()["total"] == 0


def test_an_id_that_could_mean_two_things_names_both(lite, tmp_path):
    sweep(lite, [task(tmp_path)], ["scripted"], name="pilot", seeds=[0, 1])
    create(lite, "Pilot", size=2)
    with pytest.raises(InputError, match="could mean `sweep:pilot` or `study:pilot`"):
        delete(lite, "pilot")
    assert delete(lite, "study:PILOT").studies == ["pilot"]
