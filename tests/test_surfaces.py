"""A package is imported only through what its `__all__` lists."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for top in ("agentworld", "app", "annotation", "engine", "tasks")
    for path in (ROOT / top).rglob("*.py")
}
SURFACES = {
    module.removesuffix(".__init__"): ast.literal_eval(node.value)
    for module, tree in TREES.items()
    for node in tree.body
    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
}


def private_imports(module, tree):
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)):
        for path in ([*node.module.split("."), alias.name] for alias in node.names):
            for depth in range(1, len(path)):
                package = ".".join(path[:depth])
                is_foreign = f"{package}.__init__" in TREES and not module.startswith(f"{package}.")
                if is_foreign and path[depth] not in SURFACES.get(package, ()):
                    yield f"{module} imports {path[depth]}, which {package}.__all__ does not list"


def test_no_module_imports_what_another_package_keeps_to_itself():
    assert [fault for item in TREES.items() for fault in private_imports(*item)] == []


def test_such_an_import_is_found():
    tree = ast.parse("from engine.world.pathfinding import TileGrid")
    assert len(list(private_imports("app.web.serve", tree))) == 1
    assert list(private_imports("engine.world.game", tree)) == []
