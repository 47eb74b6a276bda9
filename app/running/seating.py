"""Makes a team's agents before the episode is stored, so that a team that fails leaves no trace."""

from collections.abc import Sequence
from contextlib import suppress

from engine import events as ev
from engine.agents.protocol import Host, Seating, Team
from engine.episode import Setup, play
from engine.memory_host import MemoryHost
from engine.world.briefing import Briefing, briefings


class SeatedTeam:
    """A team that is filled once: a user's agent may do real work when it is made."""

    def __init__(self, team: Team, setup: Setup, host: Host, past: Sequence[ev.Event]) -> None:
        self._team = team
        calls = [event for event in past if isinstance(event, ev.ModelCall)]
        self._seats = team.fill(briefings(setup.new_game(), setup.order), setup.seed, host, calls)

    @property
    def label(self) -> str:
        return self._team.label

    def fill(
        self, briefings: dict[str, Briefing], seed: int, host: Host, calls: list[ev.ModelCall]
    ) -> dict[str, Seating]:
        return self._seats

    def who_acts(self, round_: int, able: list[str]) -> list[str]:
        return self._team.who_acts(round_, able)


class _Begun(Exception):
    pass


class _FirstEventOnly(MemoryHost):
    async def append(self, event: ev.Event) -> None:
        await super().append(event)
        raise _Begun


async def start_event(setup: Setup, team: SeatedTeam) -> ev.Start:
    host = _FirstEventOnly()
    with suppress(_Begun):
        await play(setup, team, host)
    [start] = host.log
    assert isinstance(start, ev.Start)
    return start
