"""Options that the workflow commands share."""

from typing import Annotated, Literal

import typer

Calls = Annotated[
    int | None, typer.Option(metavar="N", help="The most workflows for a dynamic lead: 10.")
]
MaxRounds = Annotated[
    int | None, typer.Option(metavar="N", help="A round budget in place of the task's own.")
]
Turns = Annotated[Literal["sequential", "simultaneous"], typer.Option(help="The turn order.")]
