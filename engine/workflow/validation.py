"""Parses and validates a workflow's text, whether a person or a lead wrote it."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from engine.errors import did_you_mean
from engine.workflow import language as wf
from engine.workflow.outline import WorkflowOutline
from engine.yamlfile import Problem, parse_yaml


def read_workflow(
    text: str,
    name: str,
    roles: Mapping[str, str] | None,
    earlier: Collection[str] = (),
    *,
    may_be_empty: bool = False,
) -> wf.Workflow:
    """Parse a workflow, or raise InputError with `name` and the line of each problem.

    `roles` has each seat's role, or is None while the task is unknown. `earlier` holds the ids of
    the steps that have a result from an earlier workflow.
    """
    file = parse_yaml(text, Path(name))
    outline = WorkflowOutline(file.parse(wf.Workflow))
    problems = [*_size(outline, may_be_empty), *_ids(outline), *_seats(outline, roles)]
    if problems := problems or list(_references(outline, earlier)) or list(_cycle(outline)):
        raise file.error(problems)
    return outline.workflow


def _size(outline: WorkflowOutline, may_be_empty: bool) -> Iterator[Problem]:
    if not outline.steps and (outline.parts or not may_be_empty):
        yield ["steps"], "there is no step, so nobody would do anything."
    if deep := [path for path in outline.parts if len(path) > 2 * (wf.MAX_NESTING + 1)]:
        yield deep[0], f"blocks can be nested {wf.MAX_NESTING} deep, and no deeper."
    for path, part in outline.parts.items():
        if isinstance(part, wf.Branch) and not (part.then or part.otherwise):
            yield (*path, "then"), "neither `then` nor `else` holds a step."
    if (workers := _most_workers(outline.workflow)) > wf.MAX_WORKERS:
        yield (
            ["steps"],
            f"with every loop run in full this starts {workers:,} workers; the limit is "
            f"{wf.MAX_WORKERS:,}. Give steps more turns, and repeat them less.",
        )


def _most_workers(part: wf.Part | wf.Workflow) -> int:
    if isinstance(part, wf.Step):
        return 1
    most = max(sum(map(_most_workers, inner)) for inner in wf.lists_in(part).values())
    return most * (part.repeat if isinstance(part, wf.Loop) else 1)


def _ids(outline: WorkflowOutline) -> Iterator[Problem]:
    seen: set[str] = set()
    for path, part in outline.parts.items():
        if isinstance(part, wf.Step):
            if part.id in seen:
                yield (*path, "id"), f"an earlier step is called `{part.id}` too. Rename one."
            seen.add(part.id)


def _seats(outline: WorkflowOutline, roles: Mapping[str, str] | None) -> Iterator[Problem]:
    for path, part in outline.parts.items():
        if roles is None or not isinstance(part, wf.Step) or part.seat in roles:
            continue
        if seats := [seat for seat, role in roles.items() if role == part.seat]:
            yield (*path, "seat"), f"`{part.seat}` is a role. Name one seat: {', '.join(seats)}."
        else:
            hint = did_you_mean(part.seat, roles) or f" It has {', '.join(roles)}."
            yield (*path, "seat"), f"the task has no seat `{part.seat[:60]}`.{hint}"


def _references(outline: WorkflowOutline, earlier: Collection[str]) -> Iterator[Problem]:
    for path, part in outline.parts.items():
        for where, id_ in wf.named_by(part):
            if id_ not in outline.steps and id_ not in earlier:
                hint = did_you_mean(id_, [*outline.steps, *earlier])
                yield (*path, *where), f"there is no step `{id_}`.{hint}"
            elif id_ in outline.steps and not outline.can_precede(id_, path):
                yield (
                    (*path, *where),
                    f"`{id_}` cannot have run by then. Name a step that comes earlier, or one "
                    "that runs in parallel.",
                )


def _cycle(outline: WorkflowOutline) -> Iterator[Problem]:
    if cycle := outline.cycle():
        parts = [outline.parts[path] for path in cycle]
        names = [f"`{p.id}`" if isinstance(p, wf.Step) else "an `if`" for p in parts]
        yield (
            cycle[0],
            f"{' and '.join(names)} would wait for ever, each for a result that cannot come "
            "before the other has run. Drop one of those results.",
        )
