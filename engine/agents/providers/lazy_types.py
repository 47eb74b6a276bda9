"""Makes the packages under `openai.types` import each name when it is first used.

litellm needs few of their classes, but their `__init__.py` files import all, which is a fifth of
the time that importing litellm takes. Those files are generated lists of `from .x import Y as Y`.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

_IMPORT = re.compile(r"^from (\.[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_NAME = re.compile(r"\b(\w+) as \1\b")


@contextmanager
def lazy_openai_types() -> Iterator[None]:
    """Applies to the packages that are first imported within this block."""
    sys.meta_path.insert(0, _Finder)
    try:
        yield
    finally:
        sys.meta_path.remove(_Finder)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if not f"{name}.".startswith("openai.types."):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.submodule_search_locations and type(spec.loader) is SourceFileLoader:
            spec.loader = _LazyLoader(name, spec.loader.path)
        return spec


class _LazyLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        lines = _IMPORT.findall(self.get_data(self.path).decode())
        homes = {name: home for home, names in lines for name in _NAME.findall(names)}

        def find(name: str) -> Any:
            if name in homes:
                return getattr(import_module(homes[name], self.name), name)
            if name in (found.name for found in iter_modules(module.__path__)):
                return import_module(f".{name}", self.name)
            # Such as `__all__`. The file itself knows.
            vars(module).pop("__getattr__", None)
            SourceFileLoader.exec_module(self, module)
            return getattr(module, name)

        vars(module)["__getattr__"] = find
