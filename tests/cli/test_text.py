"""Text from agents, users and files stays text in the terminal."""

import os
import pty
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.cli.console.terminal import one_line, table
from app.formatting import dollars, percent
from app.store import Store
from engine import events as ev
from tasks.loading import shipped_task
from tests.cli.command import agentworld, finished, started
from tests.store.episodes import of_kind

MARKUP = "<plan>x</plan></script><b>href</b> [red]r[/red] [/nope] :smile:"
CHAT = f"{MARKUP} 木材🪵 \x1b]0;title\x07\x1b[31m\r\nRound 9"
CODES = r"\x1b]0;title\x07\x1b[31m\r\nRound 9"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
LOCALES = [({"PYTHONIOENCODING": "utf-8"}, "木材🪵"), (ASCII, r"\u6728\u6750\U0001fab5")]


@pytest.fixture
def chatty(tmp_path):
    (tmp_path / "chatty.py").write_text(
        "class Chatty:\n"
        "    def __init__(self, briefing): self.seat = briefing['seat']\n"
        "    def act(self, observation):\n"
        "        if self.seat != 'mage': return {'tool': 'sleep'}\n"
        f"        return {{'tool': 'chat', 'args': {{'message': {CHAT!a}}}}}\n"
    )
    return "run", "magic-staff", "--team", f"{tmp_path / 'chatty.py'}:Chatty", "--max-rounds", 2


@pytest.mark.parametrize(("locale", "wood"), LOCALES)
def test_chat_is_literal_in_plain_progress(chatty, locale, wood):
    _, err = agentworld(*chatty, **locale)
    assert f"  mage to all: {MARKUP} {wood} {CODES}" in err.splitlines()
    assert "\x1b" not in err
    with Store.open() as store:
        assert of_kind(store.log(store.episodes()[0].id), ev.Action)[2].message.text == CHAT


@pytest.mark.parametrize(("locale", "wood"), LOCALES)
def test_the_live_display_shows_progress_and_literal_chat(chatty, locale, wood):
    ours, theirs = pty.openpty()
    screen = {"TERM": "xterm", "COLUMNS": "200", "LINES": "40", "TTY_COMPATIBLE": "1"}
    drawn = b""
    with started(*chatty, stderr=theirs, **screen, **locale) as process:
        os.close(theirs)
        # Reading a terminal fails once its other end is closed.
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                drawn += chunk
        os.close(ours)
        assert "failed" in finished(process)[0]
    assert b"\x1b[?25h" in drawn, "The display did not run, or left the cursor hidden."
    assert b"\x1b]" not in drawn
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", drawn.decode())
    for shown in (
        f"mage to all: {MARKUP} {wood} {CODES}",
        "Round 2/2",
        "0/1 mage holds 1 magic_staff",
        "carpenter sleep:",
        "Tokens unknown",
        "Cost unknown",
    ):
        assert shown in text


def test_a_task_files_text_is_literal(tmp_path):
    source = shipped_task("magic-staff").path.read_text()
    title = r'"[b]木\e[2J"'
    (tmp_path / "odd.yaml").write_text(source.replace("The Magic Staff", title), encoding="utf-8")
    out, _ = agentworld("tasks", "show", tmp_path / "odd.yaml", **ASCII)
    assert r"## Task: [b]\u6728\x1b[2J" in out


@given(st.text())
def test_no_control_code_or_line_break_survives(text):
    shown = one_line(text)
    assert not any(unicodedata.category(character) == "Cc" for character in shown)
    assert len(table([[f"x{text}", "y"]]).splitlines()) == 1
    assert shown == text or not text.isprintable()


def test_only_a_known_zero_is_shown_as_free():
    shown = [dollars(cost) for cost in (None, 0.0, 0.00001, 0.0123, 1234.5)]
    assert shown == ["unknown", "$0.00", "<$0.0001", "$0.0123", "$1,234.50"]


def test_a_share_is_rounded_as_on_pages_and_never_to_all_or_nothing():
    shown = [percent(share) for share in (0, 0.001, 0.125, 0.999, 1)]
    assert shown == ["0%", "1%", "13%", "99%", "100%"]
