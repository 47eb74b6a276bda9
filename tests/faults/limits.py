"""Input past each limit, as commands with the words that they must answer."""

import json

from tests.worlds import MAP, task_data

TALKER = """
class Agent:
    def __init__(self, briefing): pass
    def act(self, observation): return {"tool": "chat", "args": {"message": "x" * %d}}
"""
ASKER = """
import asyncio, agentworld

class Asker(agentworld.Agent):
    params = {"calls": 1, "characters": 1, "note": 1}

    async def act(self, observation):
        asked = [{"role": "user", "content": "x" * self.params["characters"]}]
        await asyncio.gather(*(self.ask(asked) for _ in range(self.params["calls"] - 1)))
        return await self.default_act(observation, note="x" * self.params["note"])
"""
QUESTION = "Did it wait?\nUnit: seat\nAnswers: "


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


def asker(folder, **keys):
    (folder / "asker.py").write_text(ASKER)
    team = {"agent": "asker.py:Asker", "model": "openai/mock"} | keys
    return written(folder, json.dumps(team), "asker.yaml")


def question(folder, rest):
    path = written(folder, QUESTION + rest, "question.md")
    return ["ask", path, "--sweep", "none", "--judge", "openai/mock", "--dry-run"]


def sweep(folder, **keys):
    """It is only planned."""
    keys = {"tasks": ["magic-staff"], "teams": [str(asker(folder))]} | keys
    return ["sweep", written(folder, json.dumps(keys), "sweep.yaml"), "--dry-run"]


def values(count, *others):
    return {name: list(range(count)) for name in ("calls", *others)}


def hollow(path, size):
    """It takes no room on the disk."""
    with path.open("wb") as file:
        file.truncate(size)
    return path


def aliases(folder, form):
    levels = (f"a{n + 1}: &a{n + 1} {form % ', '.join([f'*a{n}'] * 9)}" for n in range(15))
    return written(folder, "\n".join(["a0: &a0 {x: 1}", *levels]))


def written(folder, text, name="task.yaml"):
    (path := folder / name).write_text(text)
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
    "a delay of 101": (lambda at: ["run", task(at, channel={"delay": 101})], "100"),
    "a delay of 101 by flag": (lambda at: ["run", task(at), "--condition", "delay=101"], "100"),
    "shares@513": (lambda at: ["run", "shares@513"], "from 4 to 512"),
    "muster@10^99": (lambda at: ["run", f"muster@{10**99}"], "from 4 to 64"),
    "10 answers": (lambda at: question(at, "0-9"), "2 to 9 answers"),
    "9,000 answers": (lambda at: question(at, "a," * 9000), "2 to 9 answers"),
    "an answer of 41 characters": (lambda at: question(at, f"a, {'b' * 41}"), "40 characters"),
    "a question of 990,000 characters": (lambda at: question(at, "a," * 495_000), "20,000 char"),
    "1,001 combinations": (lambda at: sweep(at, params=values(1001)), "limit is 1,000"),
    "10^9 combinations": (
        lambda at: sweep(at, params=values(1000, "characters", "note")),
        "limit is 1,000",
    ),
    "250,000 pairs with strangers": (
        lambda at: sweep(at, params=values(500), strangers=[str(asker(at))]),
        "at most 200,000",
    ),
    "5,000 grids of 1,000 combinations": (
        lambda at: sweep(at, params=values(1000), also=[{"seeds": n} for n in range(5000)]),
        "limit is 1,000",
    ),
    "5,000 grids of 200,000 seeds": (
        lambda at: sweep(at, also=[{"seeds": "0-199999"}] * 5000),
        "at most 200,000",
    ),
    "a name of 101 characters": (lambda at: ["name", "any", "x" * 101], "at most 100 char"),
    "a tag of 41 characters": (lambda at: ["tag", "any", "--add", "x" * 41], "at most 40 char"),
}
