"""What all the files that users write have in common: their encoding, JSON, and templates."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.teams.parsing import parse_team
from engine.userfiles import decode_text, read_text
from engine.yamlfile import read_yaml


@pytest.mark.parametrize("options", [{}, {"indent": "\t"}, {"separators": (",", ":")}])
def test_json_is_read_as_json_dump_writes_it(tmp_path, options):
    path = tmp_path / "team.json"
    path.write_text(json.dumps({"model": "openai/mock", "label": "rocket 🚀"}, **options))
    assert parse_team(str(path)).label == "rocket 🚀"
    data = {"🪵": ["é/木 👩‍🔬", 1e-05, 1e22, None, True, {"a": "b\tc"}]}
    path.write_text(json.dumps(data, **options))
    assert read_yaml(path).data == data


def test_half_an_emoji_is_named_by_its_line(tmp_path):
    (path := tmp_path / "team.json").write_text('{"model": "random",\n"label": "\\ud83d"}')
    with pytest.raises(InputError, match=r"line 2: .* half of a character"):
        parse_team(str(path))


@settings(max_examples=60)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\x1a\ufeff")))
def test_unicode_is_never_taken_for_a_code_page(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert decode_text(text.encode(encoding), "a") == (text, None)


def test_a_code_page_is_read_and_named(tmp_path, caplog):
    (path := tmp_path / "team.yaml").write_bytes("label: première\r\n".encode("cp1252"))
    assert read_text(path) == "label: première\n"
    assert "read as cp1252" in caplog.text


def test_a_templates_placeholders_are_counted_before_they_are_expanded(tmp_path):
    (team := tmp_path / "team.yaml").write_text("model: openai/mock\nprompt: prompt.txt")
    (tmp_path / "prompt.txt").write_text("$task " * 160_000)
    with pytest.raises(InputError, match="has 160,000 placeholders, and the limit is 40"):
        parse_team(str(team))
    (tmp_path / "prompt.txt").write_text(text := "$$1 " * 99 + "${task}" * 40)
    assert parse_team(str(team)).default.prompt == text
