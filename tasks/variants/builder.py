"""Applies changes to a task, and checks the result with the scripted team and the certificate."""

import tempfile
from collections.abc import Sequence
from itertools import cycle, product
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from engine.agents.scripted.win_check import play_scripted
from engine.errors import InputError
from engine.world.scenario import LESS_SLACK, TIGHTER_BUDGET, Scenario
from engine.world.task import MAX_ROUNDS
from engine.yamlfile import read_yaml
from tasks.certificate import MAX_SHARE_OF_VARIANT, Certificate, certify, least_budget
from tasks.loading import TaskFile, load_task
from tasks.runs import ORDERS, SEEDS, TaskRun
from tasks.variants.changes import Change
from tasks.variants.draft import RawEntry, SolvedTask, TaskDraft
from tasks.variants.passwords import lengthen_passwords
from tasks.variants.yaml_writer import task_yaml

# The suites' budgets. A user's task with a larger one may grow by half.
LEAST_BUDGET, MOST_BUDGET = 25, 55
# A change can leave so little time, at a tide for one, that the certificate's seeds win by luck.
MORE_SEEDS = range(4241, 4261)


class VariantRejected(InputError):
    """The changes give no certified, harder task. The message says why."""


class CertifiedVariant(NamedTuple):
    """A finished variant. `text` is its task file."""

    id: str
    text: str
    certificate: Certificate


def variant_id(task: TaskFile, seed: int, *, by_model: bool) -> str:
    """The id of a task's variant. Seed 0, which made the shipped suite, adds no number."""
    return f"{task.id}-hard" + (f"-m{seed}" if by_model else f"-{seed}" if seed else "")


class VariantBuilder:
    """Builds variants of one task, which the scripted team must be able to win."""

    def __init__(self, task: TaskFile, seed: int, model: str | None = None) -> None:
        self.id = variant_id(task, seed, by_model=bool(model))
        self._runs = _certificate_runs(task)
        if not all(run.won for run in self._runs):
            raise VariantRejected(
                f"{task.id} is not proven winnable. See `agentworld tasks check`."
            )
        self._budget = task.scenario.task.rounds
        grown = min(MAX_ROUNDS, self._budget * 3 // 2)
        self._most = MOST_BUDGET if self._budget <= MOST_BUDGET else grown
        data: RawEntry = read_yaml(task.path).data | {"rounds": self._most}
        data["title"] = f"{task.scenario.task.title[:190]} (harder)"
        by = {"model": model} if model else {}
        data["variant"] = {"of": task.parent, "seed": seed, **by, "changes": []}
        data |= {"verifier": task.verifier} if task.verifier else {}
        self._deadlines = [point.by_round for point in task.scenario.task.goal]
        # Like the budget, deadlines are lifted until the length of the work is known.
        data["goal"] = [
            point | {"by_round": self._most} if "by_round" in point else point
            for point in data["goal"]
        ]
        self.solved = SolvedTask(task, data, self._runs[0])

    def step(self, solved: SolvedTask, change: Change) -> SolvedTask:
        """Apply one more change. The scripted team must still win in good time on seed 0."""
        draft = TaskDraft(solved)
        try:
            draft.data["variant"]["changes"].append(change.apply(draft))
            draft.drop_false_claims()
            task = self._load(draft.data)
        except InputError as error:
            raise VariantRejected(str(error)) from None
        run = TaskRun(task)
        if not run.won:
            raise VariantRejected(
                f"After the {change.change}, the scripted team loses. {run.end.reason}"
            )
        if least_budget(run.end.round, is_variant=True) > self._most:
            raise VariantRejected(self._too_long(run.end.round))
        return SolvedTask(task, draft.data, run)

    def build(self, changes: Sequence[Change]) -> CertifiedVariant:
        """Apply all the changes, and finish."""
        solved = self.solved
        for change in changes:
            solved = self.step(solved, change)
        return self.finish(solved)

    def finish(self, changed: SolvedTask) -> CertifiedVariant:
        """Lengthen the passwords, set the tightest budget with enough slack, and certify."""
        draft = TaskDraft(changed)
        lengthen_passwords(draft)
        try:
            runs = _certificate_runs(self._load(draft.data))
        except InputError as error:
            raise VariantRejected(str(error)) from None
        slowest = max(run.end.round for run in runs)
        budget = max(least_budget(slowest, is_variant=True), min(LEAST_BUDGET, self._budget))
        if not all(run.won for run in runs):
            lost = runs[-1]
            where = f"with seed {lost.start.seed} in {lost.start.order} order"
            raise VariantRejected(f"The scripted team loses {where}. {lost.end.reason}")
        if budget > self._most:
            raise VariantRejected(self._too_long(slowest))
        if effort(runs) <= effort(self._runs):
            raise VariantRejected(
                "It is no harder: the scripted team needs no more rounds or work."
            )
        draft.data["rounds"] = budget
        self._set_deadlines(draft, runs)
        before = max(run.end.round for run in self._runs)
        label = "Budget:"
        if slowest * self._budget > before * budget:
            label = TIGHTER_BUDGET if budget < self._budget else LESS_SLACK
        draft.data["variant"]["changes"].append(
            f"{label} the slowest scripted win takes {slowest} of {budget} rounds, against "
            f"{before} of {self._budget}."
        )
        try:
            certificate = certify(task := self._load(draft.data))
        except InputError as error:
            raise VariantRejected(str(error)) from None
        if not certificate.certified:
            raise VariantRejected(" ".join(certificate.problems))
        self._check_more_seeds(task.scenario)
        return CertifiedVariant(self.id, task_yaml(draft.data), certificate)

    def _check_more_seeds(self, variant: Scenario) -> None:
        for seed, order in zip(MORE_SEEDS, cycle(ORDERS)):
            verdict = play_scripted(variant, seed, order)
            if not verdict.won and play_scripted(self.solved.scenario, seed, order).won:
                where = f"with seed {seed} in {order} order"
                raise VariantRejected(f"The scripted team loses {where}. {verdict.reason}")

    def _set_deadlines(self, draft: TaskDraft, runs: list[TaskRun]) -> None:
        """Delay each deadline that the longer work leaves with less slack than the budget."""
        for number, was in enumerate(self._deadlines):
            if was:
                met = max(run.round_of(number) for run in runs)
                now = max(was, least_budget(met, is_variant=True))
                draft.data["goal"][number]["by_round"] = min(now, draft.data["rounds"])
                if now > was:
                    text = f"Deadline: checkpoint {number + 1} is due in round {now}, not {was}."
                    draft.data["variant"]["changes"].append(text)

    def _too_long(self, rounds: int) -> str:
        most = self._most * MAX_SHARE_OF_VARIANT // 100
        return f"It is too long: the scripted team needs {rounds} rounds, and may need {most}."

    def _load(self, data: RawEntry) -> TaskFile:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{self.id}.yaml")
            path.write_text(task_yaml(data), encoding="utf-8")
            try:
                return load_task(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), "The changed task")) from None


def effort(runs: Sequence[TaskRun]) -> tuple[float, float]:
    """How hard the wins were: mean rounds, then (for when `until` fixes those) chain length."""
    return mean(run.end.round for run in runs), mean(len(run.recorded_chain) for run in runs)


def _certificate_runs(task: TaskFile) -> list[TaskRun]:
    """Play the certificate's seeds and turn orders, up to and including the first loss."""
    runs: list[TaskRun] = []
    for seed, order in product(SEEDS, ORDERS):
        runs.append(TaskRun(task, "scripted", seed, order))
        if not runs[-1].won:
            break
    return runs
