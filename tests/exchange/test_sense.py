"""Whatever imports can be shown, analysed and exported; all else is refused at its line."""

import json
import os
import random

import pytest

from app.exchange.importing import import_files
from engine.errors import InputError
from tests.exchange.files import bring, exported, first, framed, refusal, sample, won, write
from tests.exchange.using import use_in_every_way
from tests.faults.damage import some_place

CASES = int(os.environ.get("FUZZ_CASES", "60"))
ODD = [
    None,
    True,
    -1,
    0,
    1,
    7,
    10**30,
    0.5,
    "",
    "x",
    "mage",
    "\0",
    "é" * 300,
    [],
    {},
    [[]],
    {"x": 1},
]


def put(value, *path):
    def change(event):
        for key in path[:-1]:
            event = event[key]
        event[path[-1]] = value

    return change


@pytest.mark.parametrize(
    ("kind", "change", "said"),
    [
        ("start", put(2**60, "seed"), "`seed` is"),
        ("start", put(None, "scenario", "map"), "`scenario.map`"),
        ("start", put("x", "state", "mage", "bag"), "the state of `mage`"),
        ("round_start", put(3, "round"), "round 3 cannot follow round 0"),
        ("action", put(1, "number"), "number 1 where 0 is due"),
        ("action", put("ghost", "seat"), '"ghost", which is no seat'),
        ("action", put("fly", "tool"), "which is no tool"),
        ("action", put([[0, "item", "log"]], "links"), "names 0, which is no earlier action"),
        ("action", put({"ghost": {"x": 1}}, "delta", "effects"), "`ghost`, which is no thing"),
        ("action", put({"mage": {"x": 900}}, "delta", "effects"), "`mage` is off the map"),
        ("action", put({"mage": [""]}, "delta", "sight"), "`sight` names"),
        ("action", put([1], "delta", "achieved"), "one number for each checkpoint"),
        ("model_call", put({}, "blocks"), "which is no block"),
        ("model_call", put([[0, 2]], "request", "pieces"), "outside the seat's previous request"),
        ("model_call", put(-1, "usage", "cost"), "`cost` is -1"),
        ("round_end", put({"mage": {"hp": 1}}, "delta", "effects"), "do not give its `state_hash`"),
        ("end", put([[1], [27]], "met_by"), "names 27, which is no earlier action"),
        ("end", put(0.5, "partial"), "`partial` is 0.5, but the log gives 1.0"),
        ("end", put("unverified", "status"), "has an outcome"),
    ],
)
def test_nonsense_is_refused_at_its_line(home, tmp_path, kind, change, said):
    events = won()
    change(event := first(events, kind))
    message = refusal(home, tmp_path, framed(events))
    assert f"line {event['seq'] + 2}: " in message and said in message


def damage(data, chance):
    data, last = some_place(data, chance)
    if chance.random() < 0.2:
        del data[last]
    else:
        data[last] = chance.choice(ODD)


@pytest.mark.parametrize("form", ["trajectory", "our log", "foreign log"])
def test_a_damaged_file_is_refused_or_harmless(home, tmp_path, form):
    foreign = [data for _, data in home.read(bring(home, tmp_path, sample()).info.id)]
    chance, accepted = random.Random(form), 0
    for case in range(CASES):
        if form == "trajectory":
            data = sample()
        else:
            data = won() if form == "our log" else [json.loads(line) for line in foreign]
        damage(data, chance)
        path = write(tmp_path, data if form == "trajectory" else framed(data, f"episode{case}"))
        try:
            ((info, _, _),) = import_files(home, [path])
        except InputError as error:
            assert str(error).startswith(f"{path}, ")
            continue
        accepted += 1
        use_in_every_way(home, tmp_path, info)
    assert 0 < accepted < CASES


def test_damaged_bytes_never_crash_the_reader(home, tmp_path):
    chance, refused = random.Random(0), 0
    whole = exported(home, bring(home, tmp_path, sample()).info.id), json.dumps(sample()).encode()
    for _ in range(CASES):
        file = bytearray(chance.choice(whole))
        at = chance.randrange(len(file))
        file[at : at + chance.choice([1, 9, 10**6])] = chance.choice([b"", b"\xff", b"\\", b"\0"])
        try:
            bring(home, tmp_path, bytes(file))
        except InputError:
            refused += 1
    assert refused > CASES / 2
