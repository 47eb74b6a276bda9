"""The docs' links lead somewhere, and the reference is current and leaves nothing out."""

import re
from functools import cache
from itertools import pairwise
from typing import get_args

import pytest
from typer.main import get_command

from app.cli import cli
from app.exchange import jsonl
from docs.generate.pages import REFERENCE, render
from docs.generate.schemas import openapi
from engine import events
from engine.world.task import TASK_FORMAT
from tests.docs.manual import PAGES, ROOT, name_of, tokens


def reference(name):
    return (REFERENCE / name).read_text(encoding="utf-8")


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    return [target for t in inline if (target := t.attrs.get("href") or t.attrs.get("src"))]


@cache
def anchors(page):
    """As GitHub makes them."""
    titles = [text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leaves(command, words=()):
    if not hasattr(command, "commands"):
        yield " ".join(words), command
    for name, below in getattr(command, "commands", {}).items():
        yield from leaves(below, (*words, name))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_anchors_resolve(page):
    for link in links(page):
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    assert {name_of(page) for page in PAGES[1:]} <= set(links(PAGES[0]))


def test_the_reference_is_current():
    stored = {page.name: reference(page.name) for page in REFERENCE.iterdir()}
    assert stored == render(), "Run `make docs`."


def test_every_command_is_listed_with_every_flag():
    sections = dict(part.split("\n", 1) for part in reference("commands.md").split("\n## "))
    for name, command in leaves(get_command(cli)):
        flags = {flag for each in command.params for flag in each.opts if "--" in flag}
        assert flags <= set(re.findall(r"--[a-z-]+", sections[name])), name


def test_every_route_of_the_api_is_listed():
    listed = set(re.findall(r"(?m)^- `[A-Z]+ (/\S*)`", reference("routes.md")))
    assert listed == set(openapi()["paths"])


def test_every_key_of_the_api_is_listed():
    schemas = openapi()["components"]["schemas"].values()
    keys = {key for schema in schemas for key in schema.get("properties", ())}
    assert keys - set(re.findall(r"`(\w+)`", reference("json.md"))) == {"detail"}


def test_every_event_and_format_is_listed():
    for event in get_args(events.AnyEvent):
        assert f"## `{event.__struct_config__.tag}`" in reference("events.md")
    surface = (ROOT / "docs/compatibility.md").read_text()
    versions = dict(re.findall(r"(?m)^\| \[(.*?)\]\(.*?\) \| (\d+) \|", surface))
    assert versions == {
        "Event log": str(events.LOG_FORMAT),
        "Task file": str(TASK_FORMAT),
        "JSON Lines export": str(jsonl.VERSION),
        "Sweep bundle": str(jsonl.VERSION),
    }
