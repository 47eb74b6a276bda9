"""Input past each limit, as commands with the words that they must answer."""

import json

from tests.worlds import MAP, task_data

TALKER = """
class Agent:
    def __init__(self, briefing): pass
    def act(self, observation): return {"tool": "chat", "args": {"message": "x" * %d}}
"""


def task(folder, seats=None, **more):
    return written(folder, json.dumps(task_data(seats or {"a": {}}, **more)))


def field(width, height):
    far = {"x": width - 3, "y": height - 3, "radius": 2}
    return MAP | {
        "places": {"Camp": {"x": 8, "y": 8, "radius": 8}, "Far": far},
        "rows": ["." * width] * height,
    }


def talker(folder, characters):
    (folder / "agent.py").write_text(TALKER % characters)
    return ["run", task(folder, {"a": {}, "b": {}}, rounds=2), "--team", f"{folder}/agent.py:Agent"]


def hollow(path, size):
    """It takes no room on the disk."""
    with path.open("wb") as file:
        file.truncate(size)
    return path


def aliases(folder, form):
    levels = (f"a{n + 1}: &a{n + 1} {form % ', '.join([f'*a{n}'] * 9)}" for n in range(15))
    return written(folder, "\n".join(["a0: &a0 {x: 1}", *levels]))


def written(folder, text):
    (path := folder / "task.yaml").write_text(text)
    return path


PAST = {
    "65 seats": (lambda at: ["run", task(at, {"a": {"count": 65}})], "limit is 64 seats"),
    "a million seats": (lambda at: ["run", task(at, {"a": {"count": 10**6}})], "limit is 64 seats"),
    "36,000 seats by name": (
        lambda at: ["run", task(at, {f"s{n}": {} for n in range(36_000)})],
        "limit is 64 seats",
    ),
    "20,000 things": (
        lambda at: ["run", task(at, things=[{"node": "oak", "at": "Camp"}] * 20_000)],
        "limit is 2,000 things",
    ),
    "1 MB of numbers": (
        lambda at: ["run", written(at, f"a: [{'1,' * 499_000}]")],
        "line 1: the file is over the limit of 50,000 keys and values",
    ),
    "1,001 rounds": (lambda at: ["run", task(at, rounds=1001)], "limit is 1,000 rounds"),
    "1,001 rounds by flag": (lambda at: ["run", task(at), "--max-rounds", 1001], "1,000 rounds"),
    "a 513x20 map": (lambda at: ["run", task(at, map=field(513, 20))], "512"),
    "a 20x513 map": (lambda at: ["run", task(at, map=field(20, 513))], "512"),
    "a 1,000,001-byte task": (lambda at: ["run", hollow(at / "a.yaml", 10**6 + 1)], "1 MB"),
    "a 10 GB task": (lambda at: ["run", hollow(at / "a.yaml", 10**10)], "1 MB"),
    "9^15 aliases": (lambda at: ["run", aliases(at, "[%s]")], "1 MB once its aliases"),
    "9^15 merges": (lambda at: ["run", aliases(at, "{<<: [%s]}")], "limit of 1 MB|40 levels"),
    "a 200,000,001-byte import": (lambda at: ["import", hollow(at / "a", 2 * 10**8 + 1)], "200 MB"),
    "a 10 GB import": (lambda at: ["import", hollow(at / "a", 10**10)], "200 MB"),
}
