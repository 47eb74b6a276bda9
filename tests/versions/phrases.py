"""The phrases that agents can be told, read from the source, for those that no sample meets.

A phrase is looked for in the whole engine, so code can be moved or commented without effect.
"""

import ast
from functools import cache
from pathlib import Path

import engine

ENGINE = Path(engine.__file__).parent
# By version: the modules whose phrases are recorded.
MODULES = {
    "wording": (
        "world/tools/*.py",
        *(
            f"world/{name}.py"
            for name in ("turn", "game", "observation", "briefing_text", "briefing")
        ),
        *(
            f"world/{name}.py"
            for name in ("round_end", "monsters", "scheduled_events", "gates", "layout")
        ),
        "world/checkpoints.py",
        "agents/dict_views.py",
    ),
    "workflow": tuple(f"workflow/{name}.py" for name in ("prompts", "worker", "validation")),
    "requests": tuple(f"agents/model/{name}.py" for name in ("prompt", "memory", "reply_parser")),
}
# Only a limited channel or a ladder task meets these, so they are recorded apart from the rest.
LADDER_MODULES = ("benches.py", "commit.py", "delivery.py", "own_things.py")


@cache
def phrases_in(*patterns):
    found = set()
    for pattern in patterns:
        files = list(ENGINE.glob(pattern))
        assert files, f"engine/{pattern} has moved. Give its new place in {__name__}."
        found |= {text for file in files for text in _phrases(tree_of(file))}
    return found


@cache
def refusals(of_ladder=False):
    """The phrases of every `Refusal(...)`, in the ladder's modules or in all the others."""
    files = (file for file in ENGINE.rglob("*.py") if (file.name in LADDER_MODULES) == of_ladder)
    trees = map(tree_of, files)
    found = (node for tree in trees for node in ast.walk(tree) if _is_call_of(node, "Refusal"))
    return {text for node in found for text in _phrases(node)}


@cache
def tree_of(file):
    return ast.parse(file.read_bytes())


def _phrases(node):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    # What is raised goes to the user, unless it is a refusal.
    is_error = isinstance(node, ast.Raise) and not _is_call_of(node.exc, "Refusal", "StillWalking")
    # So do the faults that a validator finds in a file.
    is_check = isinstance(node, ast.FunctionDef) and "problem" in node.name
    # Only pages show how a tool words its calls.
    name = getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else ""
    if name == "call_templates" or getattr(node, "name", "") == "verb":
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        if " " in node.value and any(map(str.isalpha, node.value)):
            yield node.value
    elif not (is_docstring or is_error or is_check or isinstance(node, ast.Assert)):
        for child in ast.iter_child_nodes(node):
            yield from _phrases(child)


def _is_call_of(node, *names):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in names
