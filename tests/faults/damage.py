"""Seeded damage to data and to text. No value names a host, or a file outside the test's folder."""

import copy

NUMBERS = [0, -1, 1, 2, 64, 65, 511, 1000, 1001, 10**6, 2**31, 2**63, 10**30, 0.5, -0.0, 1e308]
WORDS = ["", " ", "a", "A b", "0", "9" * 5000, "x" * 300, "x" * 300 + ".yaml", "a/" + "x" * 300]
WORDS += ["\0", "a\0.yaml", "\0.py:A", "\ud800", "\ud800.yaml", "木材🪵", "İ", "²", "٣", "a\nb"]
WORDS += ["~no-such-user/a.yaml", "~no-such-user/a.py:A", "$x", "${", "{0}", "%s", "(", "nan"]
WORDS += ["9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+23:59", "2026-02-03T04:05:06"]
OTHERS = [None, True, False, [], {}, [[]], [None], [0, 0], [-1, 10**9], ["a"], {"a": {}}, {"": 1}]
ODD = [*NUMBERS, *WORDS, *OTHERS, float("nan"), float("inf")]

PIECES = [*"{}[]:,-\"'\n\t\r#&*!|>%@`?=+\\\0", ": ", "- ", "? ", "&a ", "*a", "<<: ", "---\n"]
PIECES += ["!!binary ", "!!set ", "!!omap ", "!!int ", "!!float ", "!!timestamp ", "!!bool "]
PIECES += [
    "%YAML 1.1\n---\n",
    "2026-13-45",
    "0x",
    "0o9",
    "1_",
    "1e999",
    ".nan",
    "-.inf",
    "~",
    "1:2",
]
PIECES += [
    '"\\ud800"',
    '"\\U99999999"',
    "\ufeff",
    "\x85",
    "\u2028",
    "木",
    "²",
    "9" * 5000,
    "[" * 3000,
]


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in inner:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


def some_place(data, chance):
    """A container and its key. Each shape of place is as likely, however often it occurs."""
    shapes = {}
    for path in places(data):
        shapes.setdefault(tuple(k for k in path if isinstance(k, str)), []).append(path)
    *path, last = chance.choice(chance.choice(list(shapes.values())))
    for key in path:
        data = data[key]
    return data, last


def damaged(data, chance):
    """A copy with one or two changes. Half are of the right type, so they get past validation."""
    data = copy.deepcopy(data)
    for _ in range(chance.choice([1, 1, 2])):
        if data:
            _change(data, chance)
    return data


def _change(data, chance):
    holder, key = some_place(data, chance)
    roll, old = chance.random(), holder[key]
    if roll < 0.15:
        del holder[key]
    elif roll < 0.25 and isinstance(holder, list):
        holder.insert(chance.randrange(len(holder)), copy.deepcopy(old))
    elif roll < 0.25:
        holder[chance.choice([*WORDS, *map(str, holder)])] = holder.pop(key)
    elif roll < 0.65 and type(old) in (int, float):
        holder[key] = chance.choice(NUMBERS)
    elif roll < 0.5:
        others = (some_place(data, chance) for _ in range(4))
        alike = [other[at] for other, at in others if type(other[at]) is type(old)]
        holder[key] = copy.deepcopy(chance.choice(alike or OTHERS))
    elif roll < 0.75 and isinstance(old, str):
        holder[key] = chance.choice(WORDS)
    else:
        holder[key] = copy.deepcopy(chance.choice(ODD))


def garbled(text, chance):
    for _ in range(chance.choice([1, 1, 2, 3])):
        at = chance.randrange(len(text) + 1)
        if chance.random() < 0.5:
            # Where a value begins.
            at = text.find(" ", at) + 1
        rest = text[at + chance.choice([0, 0, 0, 1, 5, 40, len(text)]) :]
        text = text[:at] + chance.choice(PIECES) + rest
    return text
