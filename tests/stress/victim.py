"""What is done once, in the process from which each one that is killed is forked.

It only loads code and tasks. It starts no thread and opens no database, so every child begins as a
new command does after its imports.
"""

import asyncio
import multiprocessing
import pkgutil
import sys
from importlib import import_module

PRELOAD = "from tests.stress.victim import prepare; prepare()"


def prepare():
    from engine.agents.providers.litellm_adapter import load_litellm
    from engine.yamlfile import Data
    from tasks.loading import shipped_task

    load_litellm()
    names = ["agentworld", "pandas", "pyarrow.parquet", "charset_normalizer", *_at_first_call()]
    for package in ("annotation", "app", "engine", "openai.resources.chat"):
        found = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
        names += [one.name for one in found]
    for name in names:
        if not any(word in name for word in ("migrations", "pettingzoo", "app.seats.mcp")):
            import_module(name)
    kinds = [Data]
    for kind in kinds:
        kinds += kind.__subclasses__()
        kind.model_rebuild()
    for id_ in ("magic-staff", "fever-cure", "shares@4", "shares@5", "shares@6"):
        shipped_task(id_)


def _at_first_call():
    """The modules that litellm loads only then. A call starts threads, so a child makes it."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def call():
        import litellm

        messages = [{"role": "user", "content": "Hello."}]
        asyncio.run(litellm.acompletion("openai/mock", messages, mock_response="Hello."))
        theirs.send([name for name in sys.modules if name.startswith("litellm.")])

    (child := context.Process(target=call)).start()
    theirs.close()
    names = ours.recv()
    child.join()
    return names
