"""The order between a workflow's parts: what has to end before a result can be used."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from engine.workflow import language as wf
from engine.workflow.language import Part, Path

# A part's beginning or its end.
_Moment = tuple[Path, str]


class WorkflowOutline:
    """An index of a workflow: its parts by path, and its steps' paths by id."""

    def __init__(self, workflow: wf.Workflow) -> None:
        self.workflow = workflow
        self.parts: dict[Path, Part] = dict(wf.walk(workflow))
        self.steps = {p.id: path for path, p in self.parts.items() if isinstance(p, wf.Step)}

    def awaited(self, user: Path, id_: str) -> Path | None:
        """Return what the part at `user` waits for, to use a result from a parallel part.

        That is the step, or else the outermost branch or loop around it, as only the end of that
        says whether the step runs, and how often.
        """
        source = self.steps.get(id_, ())
        shared = _shared(user, source)
        if shared in (len(user), len(source)) or source[shared] != "parallel":
            return None
        around = [source[:end] for end in range(shared + 2, len(source), 2)]
        return next((p for p in around if isinstance(self.parts[p], wf.Branch | wf.Loop)), source)

    def can_precede(self, id_: str, user: Path) -> bool:
        """Whether the step can have run by the time that the part at `user` needs its result."""
        source = self.steps[id_]
        shared = _shared(user, source)
        if any(isinstance(self.parts[user[:end]], wf.Loop) for end in range(2, shared + 1, 2)):
            return True
        if shared in (len(user), len(source)):
            return False
        (key, index), (own_key, own_index) = source[shared : shared + 2], user[shared : shared + 2]
        return key == "parallel" or (key == own_key and int(index) < int(own_index))

    def cycle(self) -> list[Path]:
        """Return parts that wait for each other, and so would never begin, if there are any."""
        order = TopologicalSorter[_Moment]()
        holders: list[tuple[Path, Part | wf.Workflow]] = [((), self.workflow), *self.parts.items()]
        for path, part in holders:
            order.add((path, "end"), (path, "begin"))
            for key, inner in wf.lists_in(part).items():
                children = [(*path, key, index) for index in range(len(inner))]
                for child in children:
                    order.add((child, "begin"), (path, "begin"))
                    order.add((path, "end"), (child, "end"))
                for before, after in pairwise([] if key == "parallel" else children):
                    order.add((after, "begin"), (before, "end"))
        waits: dict[tuple[_Moment, _Moment], Path] = {}
        for path, part in self.parts.items():
            for _, id_ in [] if isinstance(part, wf.Loop) else wf.named_by(part):
                if awaited := self.awaited(path, id_):
                    order.add((path, "begin"), (awaited, "end"))
                    waits[(awaited, "end"), (path, "begin")] = path
        try:
            order.prepare()
        except CycleError as error:
            return [waits[pair] for pair in pairwise(error.args[1]) if pair in waits]
        return []


def _shared(one: Path, other: Path) -> int:
    """The length of the path of the innermost part that holds, or is, both."""
    length = 0
    while length < min(len(one), len(other)) and one[: length + 2] == other[: length + 2]:
        length += 2
    return length
