"""All that a database says, as JSON. What a version recorded, every later one must say too."""

import hashlib
import json

import msgspec

from annotation.questions import find_question
from app import studies
from app.analysis import episode_answers, overview
from app.replay.turn_detail import read_turn
from app.sweeps.plan.sweep_file import SweepSettings, build_design
from app.sweeps.reports import report_of
from app.tidying import ItemFilter, list_items
from engine import events as ev
from engine.teams.parsing import parse_team
from engine.workflow.validation import read_workflow
from tasks.loading import load_task

# Intervals and wording may improve. Counts and estimates may not change.
_ROW = ("team", "condition", "episodes", "scored", "errors", "stopped", "success_rate")
_ROW += ("partial_rate", "cce", "cce_method")
_ALL = ItemFilter(archived="include")
_LEVEL = ("team", "condition", "family", "level50")
_ANSWER = ("version", "judge", "action", "seat", "answer", "reason", "cites")
_PAIR = ("raters", "n", "agreement", "kappa")
_METHOD = ("key", "cce", "total", "contributing", "unjudged")
_LABEL = ("episode", "action", "rater", "label", "given_by", "note")


def figures(store):
    return {
        "episodes": {info.id: episode_figures(store, info) for info in store.episodes()},
        "sweeps": {one.name: sweep_figures(store, one.name) for one in store.sweeps()},
        "items": {
            kind: {id_: vars(one) for id_, one in list_items(store, kind, _ALL).details.items()}
            for kind in ("episode", "sweep", "study")
        },
        "ladders": {one.name: ladder_figures(store, one.name) for one in store.sweeps()},
        "studies": {one.name: study_figures(store, one) for one in studies.list_studies(store)},
    }


def episode_figures(store, info):
    log = store.log(info.id)
    turns = [read_turn(store, info.id, e.seq) for e in log if isinstance(e, ev.TurnEvent)]
    requests = [call.request for turn in turns for call in turn.calls]
    methods = overview(store, info.id)["methods"] if info.is_decided else []
    # A method that a later version adds has no frozen figures to match.
    methods = [one for one in methods if one["method"] in ("ledger", "counterfactual", "judge")]
    return info.summary() | {
        "events": len(log),
        "chat": [e.args["message"] for e in log if getattr(e, "tool", None) == "chat"],
        "requests": hashlib.sha256(json.dumps(requests, sort_keys=True).encode()).hexdigest(),
        "methods": _only(_METHOD, [method["figures"] | method for method in methods]),
        "answers": _only(_ANSWER, msgspec.to_builtins([*episode_answers(store, info.id)])),
        "calls": [[e.via, e.request_key] for e in log if isinstance(e, ev.ModelCall)],
    }


def sweep_figures(store, name):
    return _only(_ROW, report_of(store, name).as_json()["rows"])


def ladder_figures(store, name):
    skipped = sorted(cell.task.id for cell in store.sweep(name).skipped)
    return {"rows": _only(_LEVEL, report_of(store, name).as_json()["ladder"]), "skipped": skipped}


def study_figures(store, study):
    report = msgspec.to_builtins(studies.study_report(store, study, "model"))
    return {
        "labels": _only(_LABEL, studies.label_rows(store, study)),
        "pairs": _only(_PAIR, report["pairs"]),
    }


def files_in(folder):
    """What the written files say. Defaults are left out, since a later version may add some."""
    workflow = read_workflow((folder / "workflow.yaml").read_text("utf-8"), "workflow", None)
    tasks = [load_task(folder / f"{name}.yaml") for name in ("task", "events", "magic-staff")]
    found = {
        "tasks": [_given(task.scenario.task) for task in tasks],
        "teams": [_given(parse_team(str(folder / f"{n}.yaml"))) for n in ("team", "led-team")],
        "sweep": _sweep_in(folder / "sweep.yaml"),
        "workflow": _given(workflow),
    }
    if (path := folder / "methods.yaml").exists():
        design, _ = build_design(str(path), None, SweepSettings())
        found |= {
            "channel": _given(load_task(folder / "channel.yaml").scenario.task),
            "advised": _given(parse_team(str(folder / "advised.yaml"))),
            "methods": [*_sweep_in(path), design.climb],
            "varied": [
                [g.params, [t.label for t in g.strangers or ()], g.stranger_seats]
                for g in design.grids
            ],
            "question": find_question(str(folder / "purpose.md")).version,
        }
    return json.loads(json.dumps(found).replace(f"{folder.resolve()}/", ""))


def _given(model):
    return model.model_dump(mode="json", exclude_defaults=True)


def _sweep_in(path):
    design, concurrency = build_design(str(path), None, SweepSettings())
    grids = [
        [[t.id for t in g.tasks], [t.label for t in g.teams], g.conditions, g.seeds]
        for g in design.grids
    ]
    return [design.name, design.order, design.max_cost, design.limits, concurrency, grids]


def _only(keys, rows):
    return json.loads(json.dumps([{key: row[key] for key in keys} for row in rows]))
