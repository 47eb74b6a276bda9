"""The scripted team's episodes on main, which the lines play again."""

from tasks.loading import TaskFile, shipped_task, task_ids
from tasks.runs import TaskRun


def main_tasks(count: int | None = None) -> list[TaskFile]:
    """All of them, or so many at even steps through the list of ids."""
    ids = task_ids("main")
    count = min(count or len(ids), len(ids))
    return [shipped_task(ids[number * len(ids) // count]) for number in range(count)]


def record(tasks: list[TaskFile], team: str = "scripted") -> dict[str, TaskRun]:
    """By task id, on seed 0 and in sequential order."""
    return {task.id: TaskRun(task, team) for task in tasks}
