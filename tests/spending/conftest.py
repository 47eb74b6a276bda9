from tests.sweeps.conftest import mock_key, store

__all__ = ["mock_key", "store"]
