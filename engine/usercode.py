"""Loads `file.py:name`, the way users plug in an agent or a verifier."""

import hashlib
import importlib.util
import sys
from typing import Any

from engine.errors import InputError, did_you_mean
from engine.userpath import user_path


def load_object(reference: str) -> Any:
    file, _, name = reference.rpartition(":")
    path = user_path(file).resolve()
    if not path.is_file():
        raise InputError(f"Cannot load `{reference}`: there is no file {path}.")
    # A user's file may be called engine.py or app.py, so it never takes its own name, and its
    # folder goes last on the path: it can import its neighbours but cannot shadow our packages.
    alias = "user_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(alias, path)
    if spec is None or spec.loader is None:
        raise InputError(f"Cannot load `{reference}`: write it as file.py:Name.")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = sys.modules[alias] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise InputError(f"{path} failed to load: {type(error).__name__}: {error}") from error
    if not callable(found := getattr(module, name, None)):
        raise InputError(f"{path} defines no `{name}`.{did_you_mean(name, vars(module))}")
    return found
