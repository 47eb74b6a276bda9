"""Runs the command and the server past each limit and at it, under a cap on memory and CPU time."""

import os
import re
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx

from tests.cli.command import COMMAND
from tests.faults.limits import PAST, asker, field, question, sweep, talker, task, values
from tests.loopback import Loopback, calls

# Not imported, since every child would begin with the size of what that loads.
FROZEN = Path(__file__).parents[1] / "frozen" / "v0.1"
GIGABYTE = 2**30
REFUSING, WORKING = (GIGABYTE, 10), (2 * GIGABYTE, 120)
# Unlike `poll`, this leaves the child's use of resources to be read.
_HAS_ENDED = os.WEXITED | os.WNOHANG | os.WNOWAIT
CROWD = {"a": {"count": 64}}


def _episodes(folder):
    """The frozen mock model's episode, under as many ids as fit."""
    header, head, *rest = (FROZEN / "episodes.jsonl").read_bytes().splitlines(keepends=True)
    body = b"".join(rest).partition(b'{"record":"episode"')[0]
    copies = 199_900_000 // len(head + body)
    with (path := folder / "full.jsonl").open("wb") as file:
        file.write(re.sub(rb'"episodes":\d+', b'"episodes":%d' % copies, header))
        for copy in range(copies):
            file.write(re.sub(rb'"id":"\w+"', b'"id":"copy%06d"' % copy, head, count=1) + body)
    return path


def _empty_lists(folder):
    (path := folder / "lists.json").write_bytes(b'{"rounds":[' + b"[]," * 66_000_000 + b"[]]}")
    return path


def _walk(folder):
    goal = [{"reached": "Far", "count": 64}]
    return task(folder, CROWD, map=field(512, 512), goal=goal, rounds=10)


def _asking(**params):
    def command(folder):
        team = asker(folder, params=params, endpoint=os.environ["MOCK_URL"], key_env="MOCK_KEY")
        return ["run", task(folder, rounds=1), "--team", team, "--json"]

    return command


def _crowded_channel(folder):
    condition = "allowance=1000000+delay=100+loss=0.5"
    talk = talker(folder, 2000)[-1]
    return ["run", task(folder, CROWD, rounds=110), "--team", talk, "--condition", condition]


# Each has its command, its caps, its exit status and the words that it must answer.
LINES = {name: (command, REFUSING, 2, words) for name, (command, words) in PAST.items()} | {
    "198 MB of empty lists": (lambda at: ["import", _empty_lists(at)], WORKING, 2, "memory"),
    "2,001 characters of chat": (
        lambda at: [*talker(at, 2001), "--json"],
        REFUSING,
        0,
        '"refused": 4',
    ),
    "50 MB of chat": (lambda at: [*talker(at, 5 * 10**7), "--json"], REFUSING, 0, '"refused": 4'),
    "at 2,000 characters": (lambda at: [*talker(at, 2000), "--json"], WORKING, 0, '"refused": 0'),
    "at 1 MB": (
        lambda at: ["run", task(at, CROWD, story="x " * 495_000, rounds=2)],
        WORKING,
        0,
        "",
    ),
    "at 512x512, 64 seats": (lambda at: ["run", _walk(at), "--json"], WORKING, 0, '"actions": 640'),
    "at 64 seats, 1,000 rounds": (
        lambda at: ["run", task(at, CROWD, rounds=1000), "--team", "idle", "--json"],
        WORKING,
        0,
        '"actions": 64000',
    ),
    "at 200 MB": (lambda at: ["import", _episodes(at)], WORKING, 0, ""),
    "201 calls a turn": (_asking(calls=201), WORKING, 1, "over 200 model calls"),
    "at 200 calls a turn": (_asking(calls=200), WORKING, 0, '"actions": 1'),
    "100 MB in `ask`": (_asking(calls=2, characters=10**8), WORKING, 1, "4,000,000 characters"),
    "100 MB in `note`": (_asking(note=10**8), WORKING, 1, "4,000,000 characters"),
    "at 4,000,000 characters in both": (
        _asking(calls=2, characters=4 * 10**6, note=4 * 10**6),
        WORKING,
        0,
        '"actions": 1',
    ),
    # The question is read, and only then is its sweep looked for.
    **{
        f"at 20,000 characters of `{piece}`": (
            lambda at, piece=piece: question(at, "yes, no\n\n" + piece * (19_950 // len(piece))),
            REFUSING,
            2,
            "no sweep",
        )
        for piece in ("<!--", "a, ")
    },
    "at 1,000 combinations": (
        lambda at: [*sweep(at, params=values(1000)), "--json"],
        WORKING,
        0,
        '"episodes": 1000',
    ),
    "at a delay of 100, 64 seats": (_crowded_channel, WORKING, 0, ""),
    **{
        f"at {name}": (lambda _, name=name: ["run", name, "--json"], WORKING, 0, '"succeeded"')
        for name in ("shares@512", "muster@64", "supply@128")
    },
}

_SWEEP = {"name": "large", "tasks": ["magic-staff"], "teams": ["scripted"]}
_ESTIMATE, _CHANGE = "/api/sweeps/estimate", "/api/items/change"
# Each is sent to a server of its own, and has the status and the words that it must answer.
REQUESTS = {
    "a request of 1 MB": (_CHANGE, {"ids": ["x" * 10**6]}, 413, "64 KB"),
    "1,001 items": (_CHANGE, {"ids": ["sweep:frozen"] * 1001}, 422, "at most 1000"),
    "at 1,000 items": (_CHANGE, {"ids": ["sweep:frozen"] * 1000}, 200, "frozen"),
    "5,000 tags": (
        _CHANGE,
        {"ids": ["sweep:frozen"], "add_tags": [*map(str, range(5000))]},
        400,
        "at most 20 tags",
    ),
    "51 teams": (_ESTIMATE, _SWEEP | {"teams": ["idle"] * 51}, 422, "at most 50"),
    "a sweep of 10^9 episodes": (
        _ESTIMATE,
        _SWEEP | {"seeds": "0-199999", "repeats": 1000, "tasks": ["shares"] * 1000},
        400,
        "at most 200,000",
    ),
    "at 200,000 episodes": (_ESTIMATE, _SWEEP | {"seeds": "1-200000"}, 200, "200000"),
    "a level too high for the server": (
        _ESTIMATE,
        _SWEEP | {"tasks": ["shares@512"]},
        400,
        "up to level 96",
    ),
}


def run(folder, given):
    lines = [(name, _command, line) for name, line in LINES.items()]
    lines += [(name, _request, line) for name, line in REQUESTS.items()]
    with Loopback(lambda _: calls("sleep")) as mock:
        os.environ.update(MOCK_URL=mock.url, MOCK_KEY="mock-key-for-tests")
        for number, (name, play, (*line, status, words)) in enumerate(lines):
            if re.search(given.only, name):
                (here := folder / str(number)).mkdir()
                ended, said, used = play(here, *line)
                is_right = ended == status and re.search(words, said) and "Traceback" not in said
                cost = f"{used.ru_utime + used.ru_stime:.1f} CPU s, {used.ru_maxrss // 1024:,} MB"
                yield f"{name}: {cost}", [] if is_right else [f"Status {ended}: {said[-600:]}"]
                mock.requests.clear()


def _command(folder, command, caps):
    with _capped(command(folder), folder, *caps) as child:
        pass
    return child.process.returncode, child.said(), child.used


def _request(folder, path, body):
    shutil.copy(FROZEN / "store.sqlite", folder / "limits.db")
    with _capped(["serve", "--port", 0, "--no-browser"], folder, *WORKING) as child:
        try:
            while not (url := re.search(r"http://127\.0\.0\.1:\d+", child.said())):
                assert not os.waitid(os.P_PID, child.process.pid, _HAS_ENDED), child.said()
                time.sleep(0.1)
            response = httpx.post(url[0] + path, json=body, timeout=None, trust_env=False)
            status, text = response.status_code, response.text
        except httpx.HTTPError as error:
            status, text = None, repr(error)
        finally:
            os.kill(child.process.pid, signal.SIGKILL)
    return status, child.said() + text, child.used


@contextmanager
def _capped(arguments, folder, memory, seconds):
    """After the block it waits for the command, and notes what that `used`."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    with (log := folder / "said.txt").open("wb") as said:
        process = subprocess.Popen(
            [COMMAND, *map(str, arguments)],
            env=os.environ | {"AGENTWORLD_DB": f"sqlite:///{folder / 'limits.db'}"},
            stdout=said,
            stderr=said,
            preexec_fn=cap,
        )
    yield (child := SimpleNamespace(process=process, said=lambda: log.read_text("utf-8")))
    _, status, child.used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
