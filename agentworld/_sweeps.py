"""Plays a sweep, and reports on it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

from agentworld._notebook import framed
from agentworld._teams import Team, as_plain, check_team
from agentworld._waiting import wait_for
from annotation.methods import CCE_METHODS
from app.cli.console.terminal import Output
from app.cli.sweep.explaining import explain_after_play, explain_with_progress, skipped_by_ctrl_c
from app.cli.sweep.progress import progress_display
from app.cli.sweep.render import report_text, show_sweep_estimate, tell_logs_left
from app.store import Store
from app.sweeps.estimate import SweepEstimate
from app.sweeps.plan import SweepSettings, build_design
from app.sweeps.reports import ReportOptions, SweepReport, find_sweeps, report_of
from app.sweeps.reports.render.contents import tables_of
from app.sweeps.reports.render.files import report_file
from app.sweeps.run import run_sweep
from engine.errors import InputError, did_you_mean
from engine.world.game import TurnOrder
from engine.yamlfile import YamlFile

if TYPE_CHECKING:
    import pandas as pd

_Name = str | os.PathLike[str]


class Report:
    """A sweep's report. Printed, it gives its tables, and in a notebook its charts too."""

    def __init__(self, report: SweepReport) -> None:
        self._report = report

    @property
    def complete(self) -> bool:
        """Whether every episode is scored."""
        return self._report.complete

    @property
    def notes(self) -> list[str]:
        """What to know before quoting the figures."""
        return self._report.notes

    def table(self, name: str = "leaderboard") -> "pd.DataFrame":
        """Return one of the report's tables, with the columns of its CSV file."""
        import pandas as pd

        (table,) = tables_of(self._report, name)
        columns = dict.fromkeys(key for record in table.records for key in record)
        # `pd.array` chooses types that hold NA.
        return pd.DataFrame({key: pd.array([r.get(key) for r in table.records]) for key in columns})

    def as_json(self) -> dict[str, Any]:
        """Return what `agentworld report --json` prints."""
        return self._report.as_json()

    def __repr__(self) -> str:
        return report_text(self._report)

    def _repr_html_(self) -> str:
        page = report_file(self._report, "html").decode()
        return framed(page, f"Report of the sweep {self._report.sweep}")


class _Options(TypedDict, total=False):
    file: _Name | None
    suites: _Name | Iterable[_Name] | None
    tasks: _Name | Iterable[_Name] | None
    teams: Team | Sequence[Team] | None
    conditions: str | Iterable[str] | None
    seeds: int | str | Iterable[int] | None
    repeats: int | None
    params: Mapping[str, Any] | None
    strangers: Team | Sequence[Team] | None
    stranger_seats: str | None
    turns: TurnOrder | None
    climb: bool | None
    api_base: str | None
    max_cost: float | None
    no_cap: bool
    moved: bool
    redo: bool
    concurrency: int | None
    limits: Mapping[str, int] | None
    workers: int | None
    dask: str | None


@overload
def sweep(name: _Name, *, dry_run: Literal[False] = ..., **more: Unpack[_Options]) -> Report: ...
@overload
def sweep(name: _Name, *, dry_run: Literal[True], **more: Unpack[_Options]) -> SweepEstimate: ...
def sweep(
    name: _Name,
    *,
    file: _Name | None = None,
    suites: _Name | Iterable[_Name] | None = None,
    tasks: _Name | Iterable[_Name] | None = None,
    teams: Team | Sequence[Team] | None = None,
    conditions: str | Iterable[str] | None = None,
    seeds: int | str | Iterable[int] | None = None,
    repeats: int | None = None,
    params: Mapping[str, Any] | None = None,
    strangers: Team | Sequence[Team] | None = None,
    stranger_seats: str | None = None,
    turns: TurnOrder | None = None,
    climb: bool | None = None,
    api_base: str | None = None,
    max_cost: float | None = None,
    no_cap: bool = False,
    moved: bool = False,
    redo: bool = False,
    concurrency: int | None = None,
    limits: Mapping[str, int] | None = None,
    workers: int | None = None,
    dask: str | None = None,
    dry_run: bool = False,
) -> Report | SweepEstimate:
    """Play tasks x teams x conditions x seeds, as `agentworld sweep` does, and return the report.

    The same call again plays only what is missing. A cap or an outage raises nothing: the report
    is then not `complete`. The options are the keys of a sweep file, and the command's flags.

    Args:
        name: The sweep's name, or the path of a sweep file.
        teams: Each is a team's name, the path of a team file, or that file's keys as a dict.
        seeds: Such as `[0, 1]`, `range(10)` or `"1-10"`. One number is one seed.
        params: The values to try for the teams that have an `agent`, as `{"every": [2, 5]}`.
        dry_run: Return an estimate of calls, tokens and cost, and call no model.
    """
    given = {
        "suites": suites,
        "tasks": tasks,
        "conditions": conditions,
        "seeds": seeds,
        "repeats": repeats,
        "params": params,
        "stranger_seats": stranger_seats,
        "turns": turns,
        "climb": climb,
        "api_base": api_base,
        "max_cost": max_cost,
        "concurrency": concurrency,
        "limits": limits,
    }
    settings = _settings(given, {"teams": teams, "strangers": strangers})
    path = None if file is None else os.fspath(file)
    design, at_once = build_design(
        os.fspath(name), path, settings, moved=moved, redo=redo, no_cap=no_cap
    )
    if dry_run:
        with Store.open() as store:
            return show_sweep_estimate(store, design, Output(as_json=False))
    progress = progress_display()

    def play() -> None:
        with Store.open() as store, closing(progress):
            played = run_sweep(
                store, design, concurrency=at_once, workers=workers, dask=dask, observer=progress
            )
        progress.tell_unscored(played)

    wait_for(play, progress.stop)
    with Store.open() as store:
        if not progress.stop_reason:
            explain_after_play(store, store.sweep(design.name), workers)
        return Report(report_of(store, design.name, None, tell_logs_left))


def report(
    name: str | Sequence[str],
    *,
    method: str | None = None,
    judge: str | None = None,
    guideline: str | None = None,
    baseline: str | None = None,
    pairs: bool = False,
) -> Report:
    """Report on a sweep, or on several together, as `agentworld report` does. It calls no model."""
    options = ReportOptions(checked_method(method), judge, guideline, baseline, pairs)
    with Store.open() as store:
        with skipped_by_ctrl_c():
            explain_with_progress(store, find_sweeps(store, name))
        return Report(report_of(store, name, options, tell_logs_left))


def checked_method(method: str | None) -> str | None:
    if method is not None and method not in CCE_METHODS:
        hint = did_you_mean(method, CCE_METHODS) or f" Choose from {', '.join(CCE_METHODS)}."
        raise InputError(f"There is no CCE method `{method[:40]}`.{hint}")
    return method


def _settings(given: dict[str, Any], teams: dict[str, Any]) -> SweepSettings:
    """Validate the values as a sweep file's. Teams given as dicts are read with the design."""
    listed = {key: as_plain(each) for key, each in teams.items() if each is not None}
    listed = {key: each if isinstance(each, list) else [each] for key, each in listed.items()}
    for key, each in listed.items():
        if not each:
            raise InputError(f"sweep: {key}: the list is empty.")
        for team in each:
            check_team(team)
    return YamlFile(Path("sweep"), as_plain(given)).parse(SweepSettings).model_copy(update=listed)
