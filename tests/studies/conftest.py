import pytest

from app.exchange.exporting import export_jsonl
from app.exchange.importing import import_files
from app.store import Store
from tests.databases import migrated
from tests.store.episodes import run, spec_of
from tests.studies.studying import NOISY

# Seeds on which the noisy team wins.
WON = (0, 1, 2, 3, 5, 6, 8, 9)


@pytest.fixture(scope="session")
def episodes_file(tmp_path_factory):
    """Four wins by the scripted team, eight by a noisy one, and a loss by an idle one."""
    folder = tmp_path_factory.mktemp("episodes")
    with Store.open(migrated(f"sqlite:///{folder / 'played.db'}")) as store:
        played = [run(store, spec_of("scripted", rounds=None, seed=seed)) for seed in range(4)]
        played += [run(store, spec_of(NOISY, rounds=None, seed=seed)) for seed in WON]
        assert {info.status for info in played} == {"succeeded"}
        played.append(run(store, spec_of("idle")))
        data = b"".join(export_jsonl(store, played))
    # A sample depends on the episodes' ids, which are random.
    for letter, info in zip("abcdefghjkmnp", played, strict=True):
        data = data.replace(info.id.encode(), letter.encode() * len(info.id))
    (folder / "episodes.jsonl").write_bytes(data)
    return folder / "episodes.jsonl"


@pytest.fixture(scope="session")
def sqlite_bytes(episodes_file):
    path = episodes_file.with_name("template.db")
    with Store.open(migrated(f"sqlite:///{path}")) as store:
        import_files(store, [episodes_file])
    return path.read_bytes()


@pytest.fixture
def sqlite_url(sqlite_bytes, tmp_path, monkeypatch, own_database):
    (tmp_path / "studies.db").write_bytes(sqlite_bytes)
    monkeypatch.setenv("AGENTWORLD_DB", url := f"sqlite:///{tmp_path / 'studies.db'}")
    return url


@pytest.fixture
def lite(sqlite_url):
    with Store.open(sqlite_url) as store:
        yield store


@pytest.fixture(scope="session")
def postgres_url(postgres, episodes_file):
    with Store.open(url := postgres.new_database()) as store:
        import_files(store, [episodes_file])
    return url


@pytest.fixture
def pg(postgres_url):
    with Store.open(postgres_url) as store:
        with store.database.writing() as connection:
            for table in ("settlement", "label", "queue", "rater", "item"):
                connection.exec_driver_sql(f"DELETE FROM study_{table}")
            connection.exec_driver_sql("DELETE FROM study; DELETE FROM last_server")
        yield store


@pytest.fixture(params=["lite", "pg"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(autouse=True)
def mock_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
