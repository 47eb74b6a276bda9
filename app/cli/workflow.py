import typer

cli = typer.Typer(help="Let a lead organise the team.", no_args_is_help=True, rich_markup_mode=None)
