"""The table of a sweep's episodes, with the values that its report takes the means of."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from app.analysis import CceSource
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.plan import identity
from app.sweeps.reports import (
    CellResult,
    choose_source,
    load_results,
    source_name,
    without_reference,
)
from engine.events import Start
from engine.text import json_text


class EpisodeRecord(msgspec.Struct, kw_only=True, gc=False):
    """One planned episode. The scripted team that a sweep adds by itself has none."""

    # NA until it has begun.
    episode: str | None = None
    team: str
    # In cross-play, the two teams that it is made of. NA otherwise.
    host: str | None
    stranger: str | None
    condition: str
    task: str
    seed: int
    repeat: int
    # The unit of intervals and tests: the task, or a variant's parent.
    cluster: str
    suite: str | None
    category: str
    # Of a ladder's task, as is `level`.
    family: str | None
    level: int | None
    # The task's own number, even if a condition merges them.
    seats: int
    # Whether the scripted team wins this task and seed.
    proven: bool | None
    # `succeeded`, `failed`, `error`, `stopped`, `running` or `waiting`.
    status: str
    # Why it ended, in words.
    reason: str | None = None
    # NA unless it succeeded or failed, as are `partial`, `cce`, `per_turn` and `findings`.
    success: bool | None
    partial: float | None
    # As in the report: 0 for a failure, and NA for a win that is not fully judged.
    cce: float | None
    # The method, or the judge with its guideline. It is the report's default.
    cce_source: str
    per_turn: float | None
    # How many faults the true state shows.
    findings: int | None
    # Why it was lost, as `explain` says, or `unexplained`. NA unless it failed.
    verdict: str | None
    # This and the rest count what has been played so far.
    rounds: int | None = None
    budget: int | None = None
    actions: int | None = None
    chats: int | None = None
    refused: int | None = None
    lost_turns: int | None = None
    forgotten_turns: int | None = None
    forgotten_messages: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    # Input and output together.
    tokens: int | None = None
    # In US dollars.
    cost: float | None = None
    # The team's settings that it was played without, with spaces between them.
    unsent_settings: str | None = None
    # By seat, as JSON: the `params` that the team gives its agents. NA if it gives none. Each also
    # gets a last column, such as `param_every`, which is NA where the seats' values differ.
    params: str | None = None


_COPIED = (
    *("reason", "rounds", "budget", "actions", "chats", "refused", "lost_turns"),
    *("forgotten_turns", "forgotten_messages", "input_tokens", "output_tokens", "cost"),
)


def episode_records(store: Store, sweep: Sweep) -> Iterator[EpisodeRecord]:
    """Yield the episodes by condition and team, in their planned order."""
    grid = without_reference(load_results(store, sweep, lambda _: True))
    results = [one for row in grid.values() for one in row]
    source = choose_source(sweep.name, results)
    for one in results:
        record = _record(one, source)
        # The report counts an episode whose log is damaged, and says so.
        is_readable = not (one.digest and one.digest.problem)
        # A log's start is large, so it is read only for a team that has a user's class.
        if record.episode and is_readable and "code" in one.cell.team.key:
            params = _params(store, record.episode)
            record.params = json_text(params) if params else None
        yield record


def param_columns(params: Iterable[str | None]) -> dict[str, list[Any]]:
    """Split the column `params` into one for each name, which holds numbers, booleans or text."""
    rows = [msgspec.json.decode(text).values() if text else () for text in params]
    columns = {}
    for name in sorted({name for seats in rows for own in seats for name in own}):
        given = ([own[name] for own in seats if name in own] for seats in rows)
        values = [each[0] if each and each.count(each[0]) == len(each) else None for each in given]
        kinds = {_kind(value) for value in values if value is not None}
        if not (kinds <= {int, float} or kinds == {bool}):
            values = [v if v is None or isinstance(v, str) else json_text(v) for v in values]
        columns[f"param_{name}"] = values
    return columns


def _kind(value: object) -> type:
    """A whole number that is too large for a column of numbers counts as text."""
    return str if isinstance(value, int) and abs(value) > 2**53 else type(value)


def _params(store: Store, episode: str) -> dict[str, dict[str, Any]]:
    (start,) = store.log(episode, limit=1)
    assert isinstance(start, Start)
    return {name: seat.params for name, seat in start.seats.items() if seat.params}


def _record(one: CellResult, source: CceSource) -> EpisodeRecord:
    cell, findings = one.cell, one.digest.findings if one.digest else None
    record = EpisodeRecord(
        team=cell.team.label,
        host=crossing.host if (crossing := identity.crossing_in(cell.team.key)) else None,
        stranger=crossing.stranger if crossing else None,
        condition=cell.condition,
        task=one.task,
        seed=one.seed,
        repeat=cell.repeat,
        cluster=one.cluster,
        suite=cell.task.suite,
        category=one.category,
        family=ladder.family if (ladder := cell.task.ladder) else None,
        level=ladder.level if ladder else None,
        seats=cell.task.seats,
        proven=cell.proven,
        status=one.status,
        success=one.success,
        partial=one.partial,
        cce=one.cce(source).value,
        cce_source=source_name(source),
        per_turn=one.per_turn(source),
        findings=None if findings is None else sum(findings.values()),
        verdict=one.verdict,
    )
    if info := cell.episode:
        record.episode, record.unsent_settings = info.id, " ".join(info.unsent_settings)
        for name in _COPIED:
            setattr(record, name, getattr(info, name))
        if info.input_tokens is not None and info.output_tokens is not None:
            record.tokens = info.input_tokens + info.output_tokens
    return record
