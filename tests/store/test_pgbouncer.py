from concurrent.futures import ThreadPoolExecutor

import psycopg

from app.store import Store
from tests.cli.command import in_process
from tests.proxies import pgbouncer
from tests.sweeps.sweeping import statuses, sweep, task


def test_postgresql_works_behind_pgbouncer_in_transaction_mode(
    postgres, tmp_path, monkeypatch, capfd
):
    with pgbouncer(postgres) as url, ThreadPoolExecutor() as pool:
        monkeypatch.setenv("AGENTWORLD_DB", url)
        first, second = pool.map(Store.open, [url] * 2)
        with first, second:
            found = sweep(first, [task(tmp_path)], ["scripted"], seeds=[*range(8)])
            assert statuses(found) == ["succeeded"] * 8
            assert [second.count_episodes() for _ in range(10)] == [8] * 10
        assert "100" in in_process(capfd, "report", "s")[0]
        in_process(capfd, "export", "--sweep", "s", "-o", tmp_path / "s.jsonl")
        in_process(capfd, "import", tmp_path / "s.jsonl")

        # No session of the pool is left with anything that its next client would inherit.
        left = """SELECT (SELECT count(*) FROM pg_prepared_statements),
            (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'),
            (SELECT count(*) FROM pg_listening_channels()),
            (SELECT count(*) FROM pg_settings WHERE source = 'session'
                AND name NOT IN ('client_encoding', 'application_name'))"""
        with psycopg.connect(url, autocommit=True, prepare_threshold=None) as connection:
            assert {connection.execute(left).fetchone() for _ in range(6)} == {(0, 0, 0, 0)}
