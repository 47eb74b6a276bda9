"""Arguments and options that several commands share."""

from typing import Annotated, Literal

import typer

Study = Annotated[str, typer.Argument(metavar="NAME", help="The study's name.")]
Guideline = Annotated[
    str | None, typer.Option(metavar="G", help="A shipped guideline's name, or a file's path.")
]


Item = Annotated[
    str | None, typer.Option("--item", metavar="COLUMN", help="The column that names the item.")
]
Raters = Annotated[
    list[str] | None,
    typer.Option(
        "--rater",
        metavar="COLUMN",
        help="The column that names the rater. If each rater has a column, repeat it for each.",
    ),
]
Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--label",
        metavar="COLUMN",
        help="The column of labels. If each answer has a column, repeat it for each.",
    ),
]


Task = Annotated[str, typer.Argument(metavar="TASK", help="A task's id, or the path of its file.")]
Episode = Annotated[
    str, typer.Argument(metavar="EPISODE", help="An episode's id, or enough of its beginning.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same task and seed give the same world.")]
MaxTokens = Annotated[
    int | None, typer.Option(metavar="N", help="Stop once the episode has used this many tokens.")
]
MaxCost = Annotated[
    float | None, typer.Option(metavar="DOLLARS", help="Stop once the episode has cost this much.")
]
NoCap = Annotated[bool, typer.Option("--no-cap", help="Remove the caps that were given before.")]
Cost = Annotated[
    float | None, typer.Option(metavar="DOLLARS", help="Stop once this much is spent.")
]
Pace = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The least time between two turns.")
]
ApiBase = Annotated[str | None, typer.Option(metavar="URL", help="The model's endpoint.")]
Remote = Annotated[
    list[str] | None,
    typer.Option(metavar="SEAT", help="A seat or role to play from outside. Can be repeated."),
]
Deadline = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="For a remote seat's turn: 300 by default, 0 for none."),
]
Seat = Annotated[
    str,
    typer.Option(
        envvar="AGENTWORLD_SEAT", metavar="LINK", help="The seat's link, or its bare token."
    ),
]
Wait = Annotated[
    float,
    typer.Option(min=0, max=86_400, metavar="SECONDS", help="How long to wait for your turn."),
]
LeadCalls = Annotated[
    int | None, typer.Option(metavar="N", help="The most workflows for a dynamic lead: 10.")
]
MaxRounds = Annotated[
    int | None, typer.Option(metavar="N", help="A round budget in place of the task's own.")
]
Turns = Annotated[Literal["sequential", "simultaneous"], typer.Option(help="The turn order.")]

# Of the commands that play a sweep.
Words = list[str] | None
Concurrency = Annotated[
    int | None, typer.Option(metavar="N", help="Episodes at once: 8 by default, with models.")
]
Dask = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Estimate calls, tokens and cost. Spend nothing.")
]
Suites = Annotated[
    Words, typer.Option(metavar="S", help="A suite, or a folder of tasks. By default main.")
]
Tasks = Annotated[Words, typer.Option(metavar="ID", help="A task's id or path.")]
Seeds = Annotated[Words, typer.Option(metavar="LIST", help="Such as 1,2,3 or 1-10. By default 0.")]
Repeats = Annotated[
    int | None, typer.Option(metavar="N", help="How often a model plays each world.")
]
SweepTurns = Annotated[
    Literal["sequential", "simultaneous"] | None, typer.Option(help="The turn order.")
]
SweepCost = Annotated[
    float | None, typer.Option(metavar="DOLLARS", help="Stop once the sweep has cost this much.")
]
Redo = Annotated[
    bool, typer.Option("--redo", help="Play again the episodes that a change has outdated.")
]
