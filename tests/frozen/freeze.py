"""Makes a version's folder: the files that people write, and all that this version makes of them.

    python -m tests.frozen.freeze tests/frozen/v0.2

The written files are those of `v0.1` and of `sources`. Every team is scripted or a mock model.
Labels come from a rule, and are marked as a model's.
"""

import asyncio
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from annotation.questions import find_question
from app import studies
from app.analysis import find_judge, run_counterfactuals, run_judge
from app.episodes import EpisodeSpec, ForkSpec, fork_episode
from app.exchange.exporting import export_episode, export_jsonl, export_sweep
from app.exchange.importing import import_files
from app.publishing import publish_sweep
from app.store import Store
from app.sweeps.explaining import explain_losses
from app.sweeps.plan.sweep_file import SweepSettings, build_design
from app.sweeps.run import run_sweep
from engine.teams.parsing import parse_team
from tasks.loading import load_task
from tests.exchange.files import LITERAL, SAMPLE
from tests.frozen.figures import figures, files_in
from tests.loopback import Loopback, calls, says
from tests.mock_judge import mock_judge
from tests.models.policy import staff_policy
from tests.store.episodes import run
from tests.studies.studying import create, judge, rater, work
from tests.tidying.tidying import change

_WITHOUT_THIS_MACHINE = (
    "UPDATE episode SET lease_host = 'elsewhere' WHERE lease_host IS NOT NULL",
    "UPDATE notebook SET lease_host = 'elsewhere' WHERE lease_host IS NOT NULL",
    "UPDATE job SET lease_host = 'elsewhere', request = replace(request, :folder, '')",
    "UPDATE spending SET host = 'elsewhere'",
    "UPDATE sweep_task SET source = replace(source, :folder, '')",
    "UPDATE sweep_team SET spec = replace(spec, :folder, '')",
    "UPDATE episode SET spec = replace(spec, :folder, '')",
)
HERE = Path(__file__).parent


def copy_sources(folder):
    for path in [*HERE.glob("v0.1/*.yaml"), *HERE.glob("sources/*.*")]:
        shutil.copy(path, folder)


def freeze(target):
    if target.exists():
        sys.exit(f"{target} exists, and a frozen folder never changes. Name a new one.")
    os.environ["OPENAI_API_KEY"] = "mock-key-for-tests"
    with tempfile.TemporaryDirectory() as scratch:
        path, site = Path(scratch, "store.db"), Path(scratch, "site")
        (folder := Path(scratch, "files").resolve()).mkdir()
        copy_sources(folder)
        with Store.open(f"sqlite:///{path}") as store:
            played = play(store, folder)
            label(store, folder, played)
            tidy(store, played)
            export(store, folder, played)
            compare_methods(store, folder)
            publish_sweep(store, "methods", site)
            shutil.copy(site / "methods.jsonl", folder / "published.jsonl")
            (folder / "figures.json").write_text(json.dumps(figures(store)) + "\n")
        (folder / "files.json").write_text(json.dumps(files_in(folder)) + "\n")
        with closing(sqlite3.connect(path)) as connection:
            for statement in _WITHOUT_THIS_MACHINE:
                connection.execute(statement, {"folder": f"{folder}/"})
            connection.commit()
            # With small pages, the many empty tables take little room.
            for statement in ("PRAGMA journal_mode = DELETE", "PRAGMA page_size = 1024"):
                connection.execute(statement)
            connection.execute("VACUUM INTO ?", [str(folder / "store.sqlite")])
        shutil.copytree(folder, target, ignore=shutil.ignore_patterns("__pycache__"))


def play(store, folder):
    staff = load_task(folder / "magic-staff.yaml")

    def episode(team, api_base=None, stop_at=None):
        return run(store, EpisodeSpec.of(staff, parse_team(team, api_base)), stop_at)

    async def fork(parent):
        spec = ForkSpec(at=6, team=parse_team("scripted:noise=0.3"), message=LITERAL)
        return await (await fork_episode(store, parent.id, spec)).run()

    with Loopback(staff_policy) as server:
        played = {"model": episode(str(folder / "team.yaml"), server.url)}
    played["scripted"] = episode("scripted")
    played["led"] = episode(str(folder / "led-team.yaml"))
    played["saved"] = episode(f"saved:{folder / 'workflow.yaml'},scripted")
    played["fork"] = asyncio.run(fork(played["scripted"]))
    surprising = load_task(folder / "events.yaml")
    played["lost"] = run(store, EpisodeSpec.of(surprising, parse_team("random"), rounds=6))
    played["stopped"] = episode("scripted", stop_at=10)
    played["foreign"] = import_files(store, [SAMPLE])[0].info
    design, _ = build_design(str(folder / "sweep.yaml"), None, SweepSettings())
    run_sweep(store, design, workers=1)
    return played


def label(store, folder, played):
    study = create(store, "frozen", episodes=(played["model"].id, played["scripted"].id), size=10)
    for name, every in (("mock-rater-1", 2), ("mock-rater-2", 3)):
        who = rater(store, study, name, "model")
        work(store, who, lambda item: "no" if item.action % every else "yes")  # noqa: B023
    run_counterfactuals(store, played["scripted"].id)
    with Loopback(mock_judge()) as server:
        asyncio.run(run_judge(store, played["model"].id, find_judge("openai/mock", server.url)))
        judge(store, study, server)
    for format_ in ("csv", "jsonl"):
        rows = studies.export_rows(store, study)
        (folder / f"labels.{format_}").write_bytes(studies.encode_label_file(rows, format_))


def tidy(store, played):
    change(store, played["lost"].id, name="Lost in six rounds", add_tags=("lost", "random"))
    change(store, "sweep:frozen", name="The first sweep", add_tags=("pilot",))
    change(store, "study:frozen", played["saved"].id, archived=True)


def compare_methods(store, folder):
    """A user's agent, a limited channel, cross-play and a climb, with a question and its study."""

    def talker(request):
        return (
            calls("chat", {"message": "To the mill!"}) if "tools" in request.body else says("Go.")
        )

    with Loopback(talker) as server:
        flags = SweepSettings(api_base=server.url)
        sweep = run_sweep(
            store, build_design(str(folder / "methods.yaml"), None, flags)[0], workers=1
        )
    explain_losses(store, sweep, cores=1)
    question = find_question(str(folder / "purpose.md"))
    talked = tuple(info.id for info in sweep.episodes if info.team.startswith("advised"))
    design = studies.StudyDesign("purposes", size=6, raters_per_action=2, episodes=talked)
    study = studies.create_study(store, design, question=question)
    for name, every in (("mock-rater-1", 2), ("mock-rater-2", 3)):
        who = rater(store, study, name, "model")
        work(store, who, lambda item: question.answers[item.action % every])  # noqa: B023
    with Loopback(mock_judge()) as server:
        judge(store, study, server)


def export(store, folder, played):
    (folder / "episodes.jsonl").write_bytes(b"".join(export_jsonl(store, list(played.values()))))
    (folder / "bundle.jsonl").write_bytes(b"".join(export_sweep(store, store.sweep("frozen"))))
    trajectory = export_episode(store, played["scripted"].id, "trajectory")
    (folder / "trajectory.json").write_bytes(trajectory.content)


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
