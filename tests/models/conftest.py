import socket

import pytest

from engine.agents.providers import client


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Gives mock keys, and blocks and reports any look-up of a host other than 127.0.0.1."""
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "AZURE", "GROQ", "OPENROUTER"):
        monkeypatch.setenv(f"{provider}_API_KEY", "mock-key-for-tests")
    for name in ("GOOGLE_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_ADMIN_KEY"):
        monkeypatch.delenv(name, raising=False)
    others, look_up = [], socket.getaddrinfo

    def guarded(host, *args, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            others.append(host)
            raise OSError(f"{host} is not the mock server")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    yield
    assert others == []


@pytest.fixture
def waits(monkeypatch):
    """The back-offs that were asked for. They take no time."""
    asked = []

    async def wait(seconds, gate):
        asked.append(seconds)

    monkeypatch.setattr(client, "wait", wait)
    return asked
