"""The certificate of a task in a list, found without reading the task's file."""

from engine.world.rules import RULES_VERSION
from tasks.catalogue import Entry
from tasks.certificate import Certificate
from tasks.certified import stored
from tasks.proof import planner_key


def certificate_of(entry: Entry) -> Certificate | None:
    """None unless one is stored for this very task, these rules and this planner."""
    found = stored().get(entry.id)
    key = found and (found.task_hash, found.rules_version, found.planner)
    return found if key == (entry.task_hash, RULES_VERSION, planner_key()) else None
