"""How a task begins, for the pages that show it before anyone plays."""

from engine.agents.protocol import Halt
from engine.events import Start
from engine.runtime.episode import play
from engine.runtime.in_memory import MemoryHost
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from tasks.loading import TaskFile, load_verifier


class _StopsAtOnce(MemoryHost):
    async def before_turn(self) -> None:
        raise Halt("stopped", "Only the start is wanted.")


async def opening_of(task: TaskFile) -> Start:
    """The start event of an episode with seed 0. Nothing is stored."""
    host = _StopsAtOnce()
    setup = Setup(task.scenario, verifier=load_verifier(task.verifier, task.scenario))
    await play(setup, parse_team("idle"), host)
    start = host.log[0]
    assert isinstance(start, Start)
    return start
