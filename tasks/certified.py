"""The stored certificates of the shipped tasks."""

from functools import cache
from pathlib import Path

import msgspec

from engine.world.game import TurnOrder
from tasks.certificate import Certificate
from tasks.loading import TaskFile
from tasks.proof import SEEDS, Run

PATH = Path(__file__).with_name("certificates.json")


@cache
def stored() -> dict[str, Certificate]:
    return msgspec.json.decode(PATH.read_bytes(), type=dict[str, Certificate])


def store(certificates: dict[str, Certificate]) -> None:
    """One line a task, so that a diff shows which ones changed."""
    lines = [msgspec.json.encode({id_: c})[1:-1] for id_, c in sorted(certificates.items())]
    PATH.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")
    stored.cache_clear()


def current_certificate(task: TaskFile) -> Certificate | None:
    return certificate_for(task.id, task.scenario.content_hash)


def certificate_for(id_: str, task_hash: str) -> Certificate | None:
    """None unless one is stored for this very task, these rules and this planner."""
    certificate = stored().get(id_)
    return certificate if certificate and certificate.is_for(task_hash) else None


def is_proven(task: TaskFile, seed: int, order: TurnOrder) -> bool:
    """Whether the scripted team wins this world. It plays, unless a certificate has the answer."""
    if seed in SEEDS and (certificate := current_certificate(task)):
        return certificate.rounds[order][SEEDS.index(seed)] is not None
    return Run(task, "scripted", seed, order).won
