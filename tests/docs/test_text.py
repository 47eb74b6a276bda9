"""The docs' links lead somewhere, and the page of the public surface leaves nothing out."""

import re
from itertools import pairwise
from typing import get_args

import pytest
from typer.main import get_command

from app.cli import cli
from app.exchange import jsonl
from engine import events
from engine.world.task import TASK_FORMAT
from tests.docs.manual import PAGES, ROOT, tokens
from tests.serving import serving

SURFACE = ROOT / "docs/compatibility.md"


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    return [target for t in inline if (target := t.attrs.get("href") or t.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them."""
    titles = [text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leaves(command, words=()):
    if not hasattr(command, "commands"):
        yield " ".join(words), command
    for name, below in getattr(command, "commands", {}).items():
        yield from leaves(below, (*words, name))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for link in links(page):
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))


def test_every_command_is_listed_and_every_flag_is_documented():
    surface, manual = SURFACE.read_text(), "".join(page.read_text() for page in PAGES)
    commands = dict(leaves(get_command(cli)))
    assert [name for name in commands if f"`{name}`" not in surface] == []
    flags = {flag for c in commands.values() for p in c.params for flag in p.opts if "--" in flag}
    assert flags - set(re.findall(r"--[a-z-]+", manual)) == set()


def test_every_route_of_the_api_is_listed():
    with serving() as served:
        paths = served.http.get("/api/openapi.json").json()["paths"]
    listed = set(re.findall(r"`(/[^`]*)`", re.sub(r"\{\w+\}", "{}", SURFACE.read_text())))
    for path in paths:
        route = re.sub(r"\{\w+\}", "{}", path)
        splits = [(route[:at], route[at:]) for at in range(len(route)) if route[at] == "/"]
        assert route in listed or any({*split} <= listed for split in splits), path


def test_every_event_and_format_is_listed():
    surface = SURFACE.read_text()
    for event in get_args(events.AnyEvent):
        assert f"`{event.__struct_config__.tag}`" in surface
    versions = dict(re.findall(r"(?m)^\| \[(.*?)\]\(.*?\) \| (\d+) \|", surface))
    assert versions == {
        "Event log": str(events.LOG_FORMAT),
        "Task file": str(TASK_FORMAT),
        "JSON Lines export": str(jsonl.VERSION),
        "Sweep bundle": str(jsonl.VERSION),
    }
