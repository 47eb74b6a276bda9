"""Runs the command past each limit and at it, under a cap on memory and CPU time."""

import os
import re
import resource
import subprocess
import tempfile

from tests.cli.command import COMMAND
from tests.faults.limits import PAST, field, talker, task
from tests.faults.parsers import FROZEN

GIGABYTE = 2**30
REFUSING, WORKING = (GIGABYTE, 10), (2 * GIGABYTE, 120)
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
}


def run(folder, given):
    for number, (name, (command, caps, status, words)) in enumerate(LINES.items()):
        if re.search(given.only or "", name):
            (here := folder / str(number)).mkdir()
            ended, said, used = _capped(command(here), here, *caps)
            is_right = ended == status and re.search(words, said) and "Traceback" not in said
            cost = f"{used.ru_utime + used.ru_stime:.1f} CPU s, {used.ru_maxrss // 1024:,} MB"
            yield f"{name}: {cost}", [] if is_right else [f"Status {ended}: {said[-600:]}"]


def _capped(arguments, folder, memory, seconds):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    with tempfile.TemporaryFile("w+", encoding="utf-8") as said:
        process = subprocess.Popen(
            [COMMAND, *map(str, arguments)],
            env=os.environ | {"AGENTWORLD_DB": f"sqlite:///{folder / 'limits.db'}"},
            stdout=said,
            stderr=said,
            preexec_fn=cap,
        )
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        said.seek(0)
        return process.returncode, said.read(), used
