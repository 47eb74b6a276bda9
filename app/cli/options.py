"""Arguments and options that several commands share.

The manual's reference of commands is generated from the help texts, here and in the commands.
"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from engine.errors import InputError

TASK_HELP = "A task's id, or the path of a task file."
EPISODE_HELP = "An episode's id, or its first few characters."


def argument(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text)


def option(metavar: str, text: str, *flags: str, **more: Any) -> Any:
    """An option that takes a value. Without `flags`, it is named after its parameter."""
    return typer.Option(*flags, metavar=metavar, help=text, **more)


def repeatable(metavar: str, text: str, *flags: str) -> Any:
    return option(metavar, f"{text} Can be repeated.", *flags)


Texts = list[str] | None
TurnOrder = Literal["sequential", "simultaneous"]
_TURNS_HELP = "The turn order. With simultaneous, all seats of a round choose at the same time."

Task = Annotated[str, argument("TASK", TASK_HELP)]
Episode = Annotated[str, argument("EPISODE", EPISODE_HELP)]
OptionalEpisode = Annotated[str | None, argument("[EPISODE]", EPISODE_HELP)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Only estimate calls, tokens and cost. Call no model.")
]
ApiBase = Annotated[
    str | None, option("URL", "The model's endpoint. The default is its provider's.")
]
NoCap = Annotated[bool, typer.Option("--no-cap", help="Remove the caps that were set before.")]
OutputFile = Annotated[
    Path | None,
    option("FILE", "The file to write. The default is standard output.", "--output", "-o"),
]
CommandCost = Annotated[
    float | None, option("DOLLARS", "Stop once this command has spent this much.")
]

# For commands that play one episode.
Seed = Annotated[
    int, option("N", "From 0 to 2^53 - 1. The same task and seed give the same world.")
]
MaxRounds = Annotated[
    int | None,
    option(
        "N",
        "The round budget, from 1 to 1,000. The default is the task's. A team that runs out "
        "of rounds fails the task.",
    ),
]
Turns = Annotated[TurnOrder, typer.Option(help=_TURNS_HELP)]
MaxTokens = Annotated[int | None, option("N", "Stop once the episode has used this many tokens.")]
MaxCost = Annotated[float | None, option("DOLLARS", "Stop once the episode has cost this much.")]
Pace = Annotated[
    float | None,
    option(
        "SECONDS",
        "The minimum time between two turns, for watching a fast team. From 0 to 3,600. A "
        "new episode's default is 0.",
    ),
]
Remote = Annotated[
    Texts, repeatable("SEAT", "A seat or role that a person or another program will play.")
]
Deadline = Annotated[
    float | None,
    option(
        "SECONDS", "The time that a remote seat has for a turn. The default is 300; 0 is no limit."
    ),
]
LeadCalls = Annotated[
    int | None,
    option("N", "How many workflows a dynamic lead may call, from 1 to 100. The default is 10."),
]

# For commands that play a sweep.
Suites = Annotated[
    Texts, repeatable("S", "A shipped suite, or a folder of task files. The default is main.")
]
Tasks = Annotated[Texts, repeatable("ID", TASK_HELP)]
Seeds = Annotated[Texts, option("LIST", "The seeds, such as 1,2,3 or 1-10. The default is 0.")]
Repeats = Annotated[
    int | None,
    option(
        "N",
        "How often a team plays each task and seed, from 1 to 1,000. The default is 1. "
        "Scripted, random and idle teams always play the same way, so they play once.",
    ),
]
SweepTurns = Annotated[
    TurnOrder | None,
    typer.Option(help="The turn order of the whole sweep. The default is sequential."),
]
SweepCost = Annotated[
    float | None,
    option("DOLLARS", "Stop once the sweep has cost this much, earlier runs included."),
]
Redo = Annotated[
    bool,
    typer.Option("--redo", help="Play episodes again where their task or team has changed since."),
]
Concurrency = Annotated[
    int | None,
    option(
        "N",
        "How many episodes run at once, from 1 to 10,000. The default is 8, or 8 for each "
        "worker if all teams are scripted, random or idle.",
    ),
]
Dask = Annotated[str | None, option("ADDRESS", "Play on this Dask scheduler's workers.")]

# For commands that run a judge.
QUESTION_HELP = "A question file, or the name of a shipped question such as false_claim."
Judges = Annotated[Texts, repeatable("MODEL", "A judge: a litellm model name, or a team file.")]
JudgeContext = Annotated[
    int | None,
    option(
        "TOKENS",
        "The judge's context size. Longer requests are split. The default is 32,000.",
        min=1000,
        max=100_000_000,
    ),
]
JudgeConcurrency = Annotated[
    int | None,
    option("N", "With --sweep: how many calls run at once. The default is 8.", min=1, max=1000),
]

# For commands that read a label file.
LABEL_FILE_HELP = "A label file: CSV, xlsx, JSON Lines or a JSON array of rows."
ItemColumn = Annotated[str | None, option("COLUMN", "The column that names the item.", "--item")]
RaterColumns = Annotated[
    Texts,
    option(
        "COLUMN",
        "The column that names the rater. If each rater has a column, repeat it for each.",
        "--rater",
    ),
]
LabelColumns = Annotated[
    Texts,
    option(
        "COLUMN",
        "The column of labels. If each answer has a column, repeat it for each.",
        "--label",
    ),
]


def require_episode_or_sweep(episode: str | None, sweep: str | None) -> None:
    if (episode is None) == (sweep is None):
        raise InputError("Give either an EPISODE or --sweep NAME.")
