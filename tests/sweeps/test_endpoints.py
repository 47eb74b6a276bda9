"""Where a model's requests go. No request is made here."""

import pytest

from engine.agents.providers.settings import ModelSettings, resolved_endpoint

A, B = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"


@pytest.mark.parametrize(
    ("model", "setting", "variables", "address"),
    [
        ("openai/m", None, {}, None),
        ("openai/m", A, {"OPENAI_BASE_URL": B}, A),
        ("openai/m", None, {"OPENAI_BASE_URL": A, "OPENAI_API_BASE": B}, A),
        ("gpt-4o", None, {"OPENAI_BASE_URL": "", "OPENAI_API_BASE": B}, B),
        ("claude-haiku-4-5", None, {"OPENAI_BASE_URL": A, "ANTHROPIC_BASE_URL": B}, B),
        ("ollama_chat/m", None, {"OLLAMA_API_BASE": A}, A),
        ("groq/openai/m", None, {"OPENAI_BASE_URL": A}, None),
        ("groq/openai/m", None, {"GROQ_API_BASE": B}, B),
        ("openai/m", "https://api.openai.com/v1/", {}, None),
        ("openai/m", "HTTP://LocalHost:80/v1/", {}, "http://localhost/v1"),
        ("openai/m", None, {"OPENAI_BASE_URL": "http://me:p/ss@127.0.0.1:1/v1?key=secret"}, A),
        ("openai/m", None, {"OPENAI_BASE_URL": f"{A}/sk-{'a' * 20}"}, f"{A}/[key]"),
    ],
)
def test_an_address_has_one_spelling_and_no_secret(monkeypatch, model, setting, variables, address):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_API_BASE", "GROQ_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert resolved_endpoint(ModelSettings(model=model, endpoint=setting)) == address
