"""Loads `file.py:name`, the way users plug in an agent or a verifier.

Each `UserCode` is a private copy of the file and of every module of the user's that it imports, so
nothing kept in a class attribute or a global reaches another seat or episode. Installed libraries
are shared. This prevents accidents. It is no sandbox: code can still write to a file.
"""

import builtins
import importlib
import importlib.util
import os
import secrets
import site
import sys
import sysconfig
import traceback
import weakref
from collections.abc import Sequence
from copy import copy
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from engine.errors import InputError, did_you_mean
from engine.userfiles import user_path

_OUR_PACKAGES = ("agentworld", "annotation", "app", "engine", "tasks")
_PREFIX = "user_code_"
# By the name of the private package.
_importers: dict[str, "_Importer"] = {}


class UserCode:
    """A private copy of the callable that `file.py:name` refers to.

    Keep this object for as long as `value` is in use: its modules are unloaded with it.
    """

    def __init__(self, reference: str) -> None:
        file, _, name = reference.rpartition(":")
        path = user_path(file).resolve()
        if not path.is_file():
            raise InputError(f"Cannot load `{reference}`: there is no file {path}.")
        if path.suffix != ".py":
            raise InputError(f"Cannot load `{reference}`: write it as file.py:Name.")
        _install_hooks()
        # For what libraries import by name, as pickle does. It goes last, since the folder may
        # hold an engine.py or an app.py.
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        importer = _Importer(path)
        weakref.finalize(self, importer.unload)
        try:
            module = importer.load()
        except (Exception, SystemExit) as error:
            raise InputError(f"{path} failed to load: {type(error).__name__}: {error}") from error
        self.value: Any = getattr(module, name, None)
        if not callable(self.value):
            raise InputError(f"{path} defines no `{name}`.{did_you_mean(name, vars(module))}")

    def __call__(self, *arguments: Any) -> Any:
        return self.value(*arguments)


class _Importer:
    """Imports the user's modules below a package of its own: `helper` as `user_code_X.helper`."""

    def __init__(self, file: Path) -> None:
        self._file, self._package = file, f"{_PREFIX}{secrets.token_hex(8)}"
        self._stem = file.stem.replace(".", "_")
        # By top-level name. None for a module that is shared.
        self._found: dict[str, ModuleSpec | None] = {}
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=lambda name: getattr(importlib, name)
        )
        self.builtins = vars(builtins) | {"__import__": self._import}

    def load(self) -> ModuleType:
        _importers[self._package] = self
        sys.modules[self._package] = importlib.util.module_from_spec(
            ModuleSpec(self._package, None, is_package=True)
        )
        return importlib.import_module(f"{self._package}.{self._stem}")

    def unload(self) -> None:
        _importers.pop(self._package, None)
        # `copy` is atomic. Listing the items can start the collector, which unloads others.
        for name, module in sys.modules.copy().items():
            if name.startswith(_PREFIX) and module.__name__.partition(".")[0] == self._package:
                sys.modules.pop(name, None)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        inner = name.partition(".")[2]
        if inner == self._stem:
            found = importlib.util.spec_from_file_location(name, self._file)
        else:
            found = PathFinder.find_spec(name, path) if "." in inner else self._own(inner)
        if found is None:
            return None
        folders = found.submodule_search_locations
        if found.origin is None:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = list(folders or ())
            return spec
        loader = _Loader(name, found.origin)
        return importlib.util.spec_from_file_location(
            name, found.origin, loader=loader, submodule_search_locations=copy(folders)
        )

    def _own(self, name: str) -> ModuleSpec | None:
        if name not in self._found:
            self._found[name] = find_user_module(name, self._file.parent)
        return self._found[name]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if name.startswith(_PREFIX) and name not in sys.modules:
            # A pickle that an earlier episode saved names that episode's copy.
            own = importlib.import_module(f"{self._package}.{name.partition('.')[2]}")
            return sys.modules.setdefault(name, own)
        # C code, such as pickle's, passes `[]` and then looks in `sys.modules` for the plain name.
        if level == 0 and fromlist != [] and self._own(name.partition(".")[0]):
            globals, level = {"__package__": self._package}, 1
        module = builtins.__import__(name, globals, locals, fromlist, level)
        return self._importlib if module is importlib else module

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        is_own = not name.startswith(".") and self._own(name.partition(".")[0])
        return importlib.import_module(f"{self._package}.{name}" if is_own else name, package)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        importer = _importers.get(name.partition(".")[0])
        return importer.find_spec(name, path) if importer else None


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _importers[self.name.partition(".")[0]].builtins
        super().exec_module(module)


def is_loading_user_code() -> bool:
    """Whether the caller was called by the top level of a user's file, as `UserCode` loads it."""
    return any(
        frame.f_code.co_name == "<module>"
        and frame.f_globals.get("__name__", "").startswith(_PREFIX)
        for frame, _ in traceback.walk_stack(sys._getframe())
    )


def find_user_module(name: str, folder: Path) -> ModuleSpec | None:
    """The top-level module that `import name` means in a file in `folder`, if it is the user's.

    None for an installed library, and for compiled code, which cannot be loaded twice. The name of
    one of our packages means the user's module only if that is in `folder`.
    """
    if name in sys.stdlib_module_names or name.startswith(_PREFIX):
        return None
    if name in _OUR_PACKAGES:
        is_ours = name == "agentworld" or folder.resolve() == Path(__file__).resolve().parents[1]
        own = None if is_ours else PathFinder.find_spec(name, [str(folder)])
        # A folder with no __init__.py, such as one of task files, hides nothing.
        return own if own and own.origin and _is_pure_python(own.origin) else None
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None
    if spec is None or any(map(_is_installed, _locations(spec))):
        return None
    # Another team's folder may have a module of the same name.
    beside = PathFinder.find_spec(name, [str(folder)])
    spec = beside if beside and (beside.origin or not spec.origin) else spec
    places = _locations(spec)
    return spec if places and all(map(_is_pure_python, places)) else None


def _locations(spec: ModuleSpec) -> list[str]:
    return list(spec.submodule_search_locations or ([spec.origin] if spec.origin else []))


@cache
def _is_installed(location: str) -> bool:
    path = Path(location).resolve()
    folders = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or any(
        path.parent == Path(folder).resolve() for folder in folders
    )


@cache
def _is_pure_python(location: str) -> bool:
    path = Path(location)
    if not path.is_dir():
        return path.suffix == ".py"
    return not any(file.name.endswith(tuple(EXTENSION_SUFFIXES)) for file in path.rglob("*"))


@cache
def _install_hooks() -> None:
    sys.meta_path.insert(0, _Finder)
    real_exit, process = os._exit, os.getpid()

    def exit_or_raise(status: int) -> NoReturn:
        """Stop user code from ending every episode of the process, perhaps with status 0."""
        stack = traceback.walk_stack(sys._getframe())
        names = (frame.f_globals.get("__name__") for frame, _ in stack)
        # A child of `multiprocessing` ends this way, and must be let go.
        if os.getpid() == process and any(str(name).startswith(_PREFIX) for name in names):
            raise SystemExit(f"it called os._exit({status})")
        real_exit(status)

    os._exit = exit_or_raise
