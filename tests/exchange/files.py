"""Files for the exchange's tests. The sample is made up, and holds no real run."""

import json
from functools import cache
from pathlib import Path

import pytest
from sqlalchemy import func, select
from sqlmodel import SQLModel

from app.exchange.exporting import export_episode
from app.exchange.importing import import_files
from engine import events as ev
from engine.errors import InputError
from engine.requests import RequestPacker
from tests.annotation.episodes import SLEEP, call, give, record_of, staff_task, twelve_of_27

SAMPLE = Path(__file__).with_name("task_00_trajectory.json")
LITERAL = "<plan>x</plan></script><b>href</b> 木材🪵"
AWKWARD = [
    LITERAL,
    "one\ntwo\r\n",
    "go, to=x)",
    " (a=[1, b=2} ",
    "42",
    "a\0b\x1b\u2028\uffff",
    "so...",
]
ID = "testepisode"


def sample():
    return json.loads(SAMPLE.read_bytes())


def write(folder, content, name="episode"):
    """A dict is one JSON value, and a list is JSON Lines."""
    if isinstance(content, dict | list):
        values = content if isinstance(content, list) else [content]
        content = "".join(json.dumps(value) + "\n" for value in values)
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def bring(store, folder, content, **options):
    (imported,) = import_files(store, [write(folder, content)], **options)
    return imported


def exported(store, id_, format_="jsonl", **options):
    return export_episode(store, id_, format_, **options).content


def rows_in(store):
    with store.database.reading() as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(table))
            for name, table in SQLModel.metadata.tables.items()
        }


def refusal(store, folder, content, **options):
    """The message, once it is sure that nothing was stored."""
    before = rows_in(store)
    with pytest.raises(InputError) as refused:
        bring(store, folder, content, **options)
    assert rows_in(store) == before
    assert str(refused.value).startswith(str(folder / "episode"))
    return str(refused.value)


def framed(events, id_=ID, judgments=(), **more):
    """The lines of a file with this one episode."""
    head = {"record": "episode", "id": id_, "created_at": "2026-02-03T04:05:06+00:00"}
    return [
        {"record": "header", "format": "agentworld-sandbox", "version": 1, "episodes": 1},
        head | {"events": len(events), "judgments": len(judgments)} | more,
        *events,
        *({"record": "judgment", "data": data} for data in judgments),
    ]


def numbered(events):
    return [event | {"seq": seq} for seq, event in enumerate(events, 1)]


def as_events(log):
    return numbered([json.loads(ev.encode(event)) for event in log])


def won():
    """Won by 12 of its 27 actions. The cutter's first two turns have a mock model's calls."""
    return json.loads(_won())


@cache
def _won():
    packer, log = RequestPacker(), []
    for event in twelve_of_27().log:
        if isinstance(event, ev.Action) and event.number in (0, 3):
            messages = [{"role": "user", "content": f"The rules.\n\nRound {event.round}."}]
            request, blocks = packer.pack("cutter", {"messages": messages, "tools": [{"a": 1}]})
            reply, usage = {"role": "assistant", "content": "Chop."}, ev.Usage(100, 7, 0.25)
            log.append(
                ev.ModelCall(
                    round=event.round,
                    seat="cutter",
                    model="mock",
                    request=request,
                    blocks=blocks,
                    reply=reply,
                    finish_reason="stop",
                    usage=usage,
                    seconds=0.5,
                )
            )
        log.append(event)
    events = as_events(log)
    events[0]["seats"]["cutter"]["agent"] = "metered"
    return json.dumps(events)


def chatty():
    """Lost, with awkward chat, a private message, a refused message and a refused gift."""
    turns = {
        "cutter": [call("chat", message=text) for text in AWKWARD],
        "joiner": [
            call("chat", message="psst, message=no", to="MAGE"),
            call("chat", message="never sent", to="nobody"),
            give("mage", "crown"),
            call("no_such_tool"),
        ],
        "mage": [give("Joiner", "coin"), SLEEP],
    }
    return as_events(record_of(staff_task(), turns, rounds=len(AWKWARD)).log)


def first(events, kind, **fields):
    return next(e for e in events if e["kind"] == kind and fields.items() <= e.items())
