import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.episodes.path_redaction import without_folders
from app.exchange.trajectory.turn_fields import read_call, read_status, write_call

SIGNS = st.lists(st.sampled_from([*"(),=[]{} \n.'\"a1", "to=", ", message=", "木"])).map("".join)


@pytest.mark.parametrize(
    ("text", "tool", "args"),
    [
        ("check_inventory_status()", "check_inventory_status", {}),
        (" move_character (x=-3,y=9) \n", "move_character", {"x": -3, "y": 9}),
        ("chat(message=a, b=c (d), to=x))", "chat", {"message": "a, b=c (d), to=x)"}),
        ("chat(to=mage, message=7)", "chat", {"to": "mage", "message": "7"}),
        ("chat(message=Has anyone, or...)", "chat", {"message": "Has anyone, or..."}),
        ("chat(message=cut before its end...", "chat", {"message": "cut before its end..."}),
        ("a.b(items=[x, y=1], n=007)", "a.b", {"items": "[x, y=1]", "n": "007"}),
        ("give(items=[{'k': 1}, {'k..., n=2)", "give", {"items": "[{'k': 1}, {'k...", "n": 2}),
        ("complete(note=ok, really, note=2)", "complete", {"note": "ok, really, note=2"}),
        ("sleep(5)", "sleep", {"...": 5}),
    ],
)
def test_calls_are_read_as_written(text, tool, args):
    assert read_call(text) == (tool, args)


@pytest.mark.parametrize("text", ["sleep", "I will go (north)", "chat(message=hi", "(x=1)"])
def test_what_is_no_call_is_not_guessed_at(text):
    assert read_call(text) is None


@given(SIGNS | st.text(), st.sampled_from([{}, {"to": "smith-2"}]))
def test_any_message_survives(message, to):
    args = {"message": message} | to
    assert read_call(write_call("chat", args)) == ("chat", args)


@given(st.sampled_from(["chat", "craft_item"]), SIGNS)
def test_any_arguments_are_read_and_lose_no_text(tool, body):
    _, args = read_call(f"{tool}({body})")
    written = write_call(tool, args)
    ignored = str.maketrans("", "", ", \n")
    assert written.translate(ignored) == f"{tool}({body})".translate(ignored)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("📊 Lv.3 | ❤️0/639 | 💙44/45 | 📍(388, 8)", {"hp": 0, "max_hp": 639, "x": 388, "y": 8}),
        ("❤ 5/9", {"hp": 5, "max_hp": 9}),
        ("💙44/44 | 📍(?,?)", {}),
        ("❤️0/0", {}),
    ],
)
def test_status_gives_only_what_it_holds(text, told):
    assert read_status(text) == told


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("failed at /usr/a b/my agents/x.py, line 3", "failed at x.py, line 3"),
        (r"No such file: 'C:\\Users\\a\\notes.txt'", "No such file: 'notes.txt'"),
        ("from http://127.0.0.1:80/v1/ for openai/a/b: 3/4", None),
        ("Invalid URL (POST /v1/v1/chat/completions)", None),
    ],
)
def test_only_folders_leave_a_reason(text, left):
    assert without_folders(text) == (left or text)
