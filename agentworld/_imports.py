"""Keeps our top folders apart from a user's modules of the same names.

A script's folder comes first on Python's path, so its `app.py` would be imported in place of our
`app`. A process has one module of a name, so that file cannot then be imported by its name.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, NoReturn

_ROOT = Path(__file__).resolve().parents[1]
_NAMES = ("annotation", "app", "engine", "tasks")


def import_top_folders() -> None:
    """Import them from beside this package. Raises ImportError if a name is already taken."""
    for name in _NAMES:
        file = getattr(sys.modules.get(name), "__file__", None)
        if name in sys.modules and not _is_ours(name, file):
            raise ImportError(_clash(name, file or repr(sys.modules[name])))
    for name in _NAMES:
        if name not in sys.modules:
            spec = PathFinder.find_spec(name, [str(_ROOT)])
            assert spec and spec.loader
            sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
        vars(sys.modules[name])["__getattr__"] = partial(_missing_attribute, name)
    sys.meta_path.append(_ClashFinder)


class _ClashFinder:
    """The last finder. It explains a `from tasks import mine` that meant the user's module."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> None:
        top = name.rpartition(".")[0]
        if top in _NAMES and (file := _hidden_module(top)):
            raise ImportError(_clash(top, file))


def _missing_attribute(name: str, attribute: str) -> NoReturn:
    file = _hidden_module(name)
    why = f". {_clash(name, file)}" if file else ""
    raise AttributeError(f"module {name!r} has no attribute {attribute!r}{why}")


def _hidden_module(name: str) -> str | None:
    """The file that `import name` would have found without us, unless that is ours."""
    spec = PathFinder.find_spec(name)
    return spec.origin if spec and not _is_ours(name, spec.origin) else None


def _is_ours(name: str, file: str | None) -> bool:
    return file is not None and Path(file).resolve() == (_ROOT / name / "__init__.py").resolve()


def _clash(name: str, file: str) -> str:
    return (
        f"{file} clashes with agentworld's own package `{name}`, so one program cannot import "
        f"both. Rename yours, such as to `my_{name}`."
    )
