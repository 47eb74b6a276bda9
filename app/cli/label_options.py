"""The options that name a label file's columns."""

from typing import Annotated

import typer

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
