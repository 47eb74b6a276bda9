"""Arguments and options that several `study` commands share."""

from typing import Annotated

import typer

Name = Annotated[str, typer.Argument(metavar="NAME", help="The study's name.")]
Guideline = Annotated[
    str | None, typer.Option(metavar="G", help="A shipped guideline's name, or a file's path.")
]
