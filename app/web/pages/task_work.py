"""Who does what in the scripted team's win, and what draws on it, in plain words."""

from dataclasses import dataclass

import networkx as nx

from tasks.loading import TaskFile
from tasks.runs import TaskRun
from tasks.work_graphs import WorkNode, work_graph

_VERBS = {
    "harvest_resource": "harvest",
    "attack_entity": "fight",
    "craft_item": "craft",
    "transfer_items": "hand over",
    "equip_item": "equip",
    "use_item": "use",
    "build_structure": "build",
    "move_character": "go to",
}
_USES = {
    "lever": "pull",
    "plate": "stand on",
    "gate": "open",
    "chest": "open",
    "portal": "enter",
    "sign": "read",
    "pile": "pick up",
}


@dataclass(frozen=True)
class Job:
    role: str
    # The role's first, whose token stands for it.
    seat: str
    text: str
    meets_goal: bool
    # The places in the list of the jobs that it drew on.
    draws_on: list[int]


@dataclass(frozen=True)
class Way:
    won: bool
    rounds: int
    jobs: list[Job]


def scripted_way(task: TaskFile) -> Way:
    """With seed 0. It runs an event loop of its own, so call it from a thread that has none."""
    run, roles = TaskRun(task), task.scenario.roles
    graph = work_graph(task.scenario, run) if run.won else nx.DiGraph()
    order = list(graph)
    jobs = [
        Job(
            role=work.role,
            seat=next(seat for seat, role in roles.items() if role == work.role),
            text=_words(work),
            meets_goal=graph.nodes[work]["meets_goal"],
            draws_on=[order.index(cause) for cause in graph.predecessors(work)],
        )
        for work in order
    ]
    return Way(run.won, run.end.round, jobs)


def _words(work: WorkNode) -> str:
    if work.tool == "move_character" and not work.subject:
        return "go to the spot"
    uses = _USES.get(work.kind, "use") if work.tool == "interact" else work.kind
    return f"{_VERBS.get(work.tool) or uses or work.tool} {work.subject}".replace("_", " ").strip()
