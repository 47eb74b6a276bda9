from tests.analysis.conftest import mock_key, sqlite, store  # noqa: F401
