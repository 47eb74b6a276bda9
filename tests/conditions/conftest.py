from tests.models.conftest import only_loopback  # noqa: F401
