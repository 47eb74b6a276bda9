from tests.models.conftest import only_loopback, waits  # noqa: F401
