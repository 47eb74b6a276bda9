"""Starts or resumes an episode. Bad input is refused before anything is stored."""

import asyncio

from pydantic import ValidationError

from app.episodes.caps import caps_from_sweeps
from app.episodes.estimate import estimate_episode
from app.episodes.path_redaction import without_folders
from app.episodes.runner import Runner
from app.episodes.spec import EpisodeSettings, EpisodeSpec
from app.spending import CostEstimate
from app.store import Conflict, DamagedLog, EpisodeInfo, Store, spending
from app.store.episodes.leases import LEASE_SECONDS
from app.store.sweeps import CellKey
from engine import events as ev
from engine.runtime import Setup
from engine.teams import TeamSpec
from engine.world.rules import RULES_VERSION
from engine.world.scenario import Scenario
from tasks.loading import load_verifier


async def start_episode(store: Store, spec: EpisodeSpec, cell: CellKey | None = None) -> Runner:
    """Store a new episode and return its runner. Raises Conflict if the sweep's `cell` has one."""
    spec.team.check(spec.scenario.roles)
    runner = Runner(store, spec, _new_setup(spec), past=())
    sweeps = [cell.sweep] if cell else []
    caps = await caps_from_sweeps(store, spec, spec.scenario.roles, sweeps)
    start = runner.episode.start_event()
    if named := start.scenario["task"]["verifier"]:
        start.scenario["task"]["verifier"] = without_folders(named)
    lease = await asyncio.to_thread(store.create, start, spec.to_store(), cell=cell)
    runner.attach(lease, [start], caps)
    await runner.open_remote_seats()
    return runner


async def resume_episode(
    store: Store,
    id_or_prefix: str,
    *,
    max_tokens: int | None = None,
    max_cost: float | None = None,
    no_cap: bool = False,
    pace: float | None = None,
    team: TeamSpec | None = None,
) -> Runner:
    """Take over a stopped episode, and return the runner that holds its lease.

    Raises Conflict if the episode is running or finished, or if its sweep's cap is reached.

    Args:
        max_tokens, max_cost, pace: Each replaces the stored value, unless it is None.
        no_cap: Removes the episode's stored caps.
        team: Replaces the stored team. It may differ only in price, timeout, retries or address.
    """
    info, settings, past = await asyncio.to_thread(_read_resumable, store, id_or_prefix)
    lifted = {"max_tokens": None, "max_cost": None} if no_cap else {}
    given = {"max_tokens": max_tokens, "max_cost": max_cost, "pace": pace}
    changes = {name: value for name, value in given.items() if value is not None}
    settings = EpisodeSettings.checked(
        **dict(settings) | lifted | changes | {"team": team or settings.team}
    )
    setup = _stored_setup(settings, past[0])
    settings.team.check(setup.scenario.written_roles)
    runner = Runner(store, settings, setup, past)
    sweeps = await asyncio.to_thread(_sweeps_of, store, info.id)
    caps = await caps_from_sweeps(store, settings, setup.scenario.written_roles, sweeps)
    note = ", ".join(f"{name} is now {value}" for name, value in (lifted | changes).items())
    resume = ev.Control(command="resume", note=note)
    lease = await asyncio.to_thread(store.take_over, info, past, settings.to_store(), resume)
    runner.attach(lease, [*past, resume], caps)
    await runner.open_remote_seats()
    return runner


def estimate_start(store: Store, spec: EpisodeSpec) -> CostEstimate:
    """Estimate what `start_episode` would spend. It blocks, and needs no API key."""
    return estimate_episode(store, spec.team, _new_setup(spec))


def estimate_resume(store: Store, id_or_prefix: str) -> CostEstimate:
    """Estimate what `resume_episode` would spend. It blocks, and needs no API key."""
    info, settings, past = _read_resumable(store, id_or_prefix)
    setup = _stored_setup(settings, past[0])
    return estimate_episode(store, settings.team, setup, info.actions + info.lost_turns)


def setup_of(store: Store, episode: EpisodeInfo, start: ev.Start) -> Setup:
    """Return the setup that replays a stored episode. It loads no code for an imported one."""
    if episode.origin != "import":
        return _stored_setup(EpisodeSettings.stored(store, episode.id), start)
    if start.scenario["task"].get("verifier"):
        raise Conflict(
            f"Episode {episode.id} was imported and its task needs a Python verifier, which a "
            "file may not choose. It can be played again only where it ran."
        )
    return _stored_setup(None, start)


def _stored_setup(settings: EpisodeSettings | None, start: ev.Event) -> Setup:
    assert isinstance(start, ev.Start)
    try:
        verifier = None
        # Other rules may have another task format, and `from_start` says so in better words.
        if settings and settings.verifier and start.rules_version == RULES_VERSION:
            verifier = load_verifier(settings.verifier, Scenario.model_validate(start.scenario))
        return Setup.from_start(start, verifier)
    except ValidationError:
        raise DamagedLog("The task in the episode's start event cannot be read.") from None


def _new_setup(spec: EpisodeSpec) -> Setup:
    verifier = load_verifier(spec.verifier, spec.scenario)
    return Setup(spec.scenario, spec.seed, spec.order, spec.condition, spec.rounds, verifier)


def _sweeps_of(store: Store, episode: str) -> list[str]:
    with store.database.reading() as connection:
        return spending.sweeps_of(connection, episode)


def _read_resumable(
    store: Store, id_or_prefix: str
) -> tuple[EpisodeInfo, EpisodeSettings, list[ev.Event]]:
    info = store.episode(id_or_prefix)
    if info.origin == "import":
        raise Conflict(
            f"Episode {info.id} was imported, so it cannot be resumed: a file never chooses the "
            "models, endpoints or code that run here."
            + ("" if info.status in ev.FINAL else " Resume it where it ran, and import it again.")
        )
    if info.is_decided:
        raise Conflict(f"Episode {info.id} has already {info.status}: there is nothing to resume.")
    if info.status == "running":
        raise Conflict(
            f"Episode {info.id} is still running{', though paused' if info.paused else ''}. If "
            f"its runner died on another machine, it can be resumed within {LEASE_SECONDS:g} "
            "seconds."
        )
    return info, EpisodeSettings.stored(store, info.id), store.log(info.id, info.last_seq)
