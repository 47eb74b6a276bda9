"""The fuzzing cases for what is typed into forms and commands. See `parsers`."""

import shlex
from functools import cache

from pydantic import ValidationError

from app import tidying
from app.exchange.exporting import export_sweep
from app.exchange.importing import import_files
from app.sweeps.plan import SweepSettings, build_design, command_text, file_text
from app.sweeps.reports import report_of
from app.tidying import ItemChange, ItemFilter
from app.web.background import Launcher, settings_of
from app.web.background.sweep_requests import design_of
from app.web.pages.sweep_form import SweepForm
from engine.errors import InputError
from tests.faults.damage import WORDS, damaged, garbled
from tests.frozen.freeze import HERE
from tests.tidying.tidying import everything

RELEASE = HERE / "v0.1" / "store.sqlite"
FORM = {
    "name": "night",
    "tasks": ["magic-staff", "shares@4"],
    "teams": ["scripted", "random"],
    "models": "openai/mock, static:scripted",
    "conditions": ["full"],
    "terms": "no-chat + rounds=5, loss = 0.25",
    "seeds": "0-2, 7",
    "repeats": "2",
    "turns": "simultaneous",
    "max_cost": "$0.5",
}


@cache
def _offers():
    return Launcher(None)


def _axes(design):
    (grid,) = design.grids
    tasks, teams = [task.id for task in grid.tasks], [*grid.teams]
    settings = design.name, design.order or "sequential", bool(design.climb), design.max_cost
    return tasks, teams, grid.conditions, grid.seeds, grid.repeats or 1, settings


def sweep_form(case):
    """The file that the form shows must give the form's own sweep."""
    key = case.chance.choice([key for key, value in FORM.items() if isinstance(value, str)])
    typed = [FORM | {key: garbled(FORM[key], case.chance)}, damaged(FORM, case.chance)]
    try:
        form = SweepForm.model_validate(case.chance.choice(typed))
    except ValidationError as error:
        # FastAPI answers this with a 422.
        raise InputError(str(error)) from None
    assert form.url.isascii()
    design = design_of(request := form.request(), _offers())
    settings = settings_of(request, _offers())
    try:
        again, _ = build_design(str(case.write(file_text(settings))), None, SweepSettings())
    except InputError as error:
        raise AssertionError(f"The form's file is refused: {error}") from error
    assert _axes(again) == _axes(design)
    assert {*settings.teams, *settings.seeds} <= {*shlex.split(command_text(settings))}


def _typed(case, *usual):
    text = case.chance.choice(usual)
    return case.chance.choice([text] * 6 + [garbled(text, case.chance), case.chance.choice(WORDS)])


def item_change(case):
    """A name or tag that is accepted finds its item again, and travels in the sweep's bundle."""
    name, tag = _typed(case, "Pilot 2", "ΣΑΣ ß", "100%_\\"), _typed(case, "To Do", "a, b", "İ")
    id_ = _typed(case, "sweep:frozen", "SWEEP: frozen")
    with case.store(RELEASE) as store:
        (info,) = tidying.change_items(store, [id_], ItemChange(name, add_tags=(tag,)))
        for wanted in (ItemFilter(name=name), *map(ItemFilter, info.tags)):
            assert info.id in tidying.list_items(store, info.kind, wanted).details, wanted
        if info.kind != "sweep":
            return
        bundle = case.folder / "case.jsonl"
        bundle.write_bytes(b"".join(export_sweep(store, store.sweep(info.id))))
    with case.store() as store:
        import_files(store, [bundle])
        assert tidying.read_items(store, [f"sweep:{info.id}"]) == [info]


def deletion(case):
    """Whatever is deleted, all that stays still opens."""
    with case.store(RELEASE) as store:
        known = [*everything(store), "team:scripted", "team:random", "team:", "frozen", "a"]
        ids = [_typed(case, *known) for _ in range(case.chance.choice([1, 1, 2, 4]))]
        tidying.delete_items(store, ids, tidying.plan_deletion(store, ids).confirm)
        with store.database.reading() as connection:
            assert not connection.exec_driver_sql("PRAGMA foreign_key_check").all()
        try:
            for sweep in store.sweeps():
                report_of(store, sweep.name)
            for info in store.episodes():
                assert len(store.log(info.id)) == info.last_seq
        except InputError as error:
            raise AssertionError(f"What stays cannot be read: {error}") from error


REQUEST_PARSERS = [sweep_form, item_change, deletion]
