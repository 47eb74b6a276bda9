"""`agentworld name`, `tag`, `archive` and `delete`, and how lists show names and tags."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, table, tell
from app.cli.options import argument, option, repeatable
from engine.errors import InputError

if TYPE_CHECKING:
    from app.tidying import ItemDetails, ItemFilter, ItemList

_ID_HELP = (
    "An episode's id, or the name of a sweep or a study. If it could mean two, put episode:, "
    "sweep: or study: before it."
)
Ids = Annotated[list[str], argument("ID...", _ID_HELP)]

# For commands that list items.
WithTag = Annotated[str, option("TAG", "Only those with this tag.", "--tag", show_default=False)]
WithName = Annotated[
    str, option("TEXT", "Only those whose name or ID holds this.", "--name", show_default=False)
]
OnlyArchived = Annotated[bool, typer.Option("--archived", help="List the archived ones instead.")]


def name(
    id_: Annotated[str, argument("ID", _ID_HELP)],
    text: Annotated[str, argument("NAME", 'Up to 100 characters. "" removes the name.')],
    as_json: options.Json = False,
) -> None:
    """Give an episode, a sweep or a study a name to show in lists. Its ID stays the same."""
    _change([id_], as_json, name=text)


def tag(
    ids: Ids,
    add: Annotated[options.Texts, repeatable("TAG", "A tag of up to 40 characters.")] = None,
    remove: Annotated[options.Texts, repeatable("TAG", "A tag to take off.")] = None,
    as_json: options.Json = False,
) -> None:
    """Tag episodes, sweeps and studies. Each can have 20 tags."""
    if not (add or remove):
        raise InputError("Give --add TAG or --remove TAG.")
    _change(ids, as_json, add_tags=tuple(add or ()), remove_tags=tuple(remove or ()))


def archive(
    ids: Ids,
    undo: Annotated[bool, typer.Option("--undo", help="Bring them back to the lists.")] = False,
    as_json: options.Json = False,
) -> None:
    """Take episodes, sweeps and studies out of the lists. No figure changes."""
    _change(ids, as_json, archived=not undo)


def delete(
    ids: Annotated[
        list[str], argument("ID...", f"{_ID_HELP} team:LABEL is a team with all its episodes.")
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. A script needs this.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    as_json: options.Json = False,
) -> None:
    """Delete episodes, sweeps and studies for good. It says what will go, and asks first.

    It is refused for what is running, and for what a sweep, a study or a fork still needs.
    """
    from app.store import Store
    from app.tidying import delete_items, plan_deletion

    output = Output(as_json)
    with Store.open() as store:
        plan = plan_deletion(store, ids)
        plan.raise_if_refused()
        effects = "\n".join(f"- {one_line(effect)}" for effect in plan.effects)
        if dry_run:
            output.show(asdict(plan), f"This would delete:\n{effects}")
            return
        if yes:
            _refuse_shortened(ids, [*plan.episodes, *plan.sweeps, *plan.studies])
        else:
            tell(f"This will delete, for good:\n{effects}")
            if not sys.stdin.isatty():
                raise InputError("Nothing was deleted. Without a terminal to ask in, add --yes.")
            typer.confirm("Delete?", abort=True, err=True)
        delete_items(store, ids, plan.confirm)
    output.show(asdict(plan), f"Deleted:\n{effects}" if yes else "Deleted.")


def list_filter(tag: str, name: str, archived: bool) -> "ItemFilter":
    from app.tidying import ItemFilter

    return ItemFilter(tag, name, "only" if archived else "hide")


def with_details(rows: Sequence[Sequence[object]], details: Sequence["ItemDetails"]) -> str:
    """Align a table, whose first row is its head. It gets names and tags if there are any."""
    if not any(one.name or one.tags for one in details):
        return table(rows)
    head = ("NAME", "TAGS") if str(rows[0][0]).isupper() else ("name", "tags")
    more = [head, *((one.name, ", ".join(one.tags)) for one in details)]
    return table([(*row, *own) for row, own in zip(rows, more, strict=True)])


def tell_hidden(listed: "ItemList") -> None:
    if listed.hidden:
        tell(f"{listed.hidden:,} more archived. --archived lists the archived ones.")


def _change(ids: list[str], as_json: bool, **wanted: Any) -> None:
    from app.store import Store
    from app.tidying import ItemChange, change_items

    with Store.open() as store:
        infos = change_items(store, ids, ItemChange(**wanted))
    rows = [("ID", "ARCHIVED"), *((str(one.item), _archived(one)) for one in infos)]
    Output(as_json).show([asdict(one) for one in infos], with_details(rows, infos))


def _archived(one: "ItemDetails") -> str:
    if one.archived_with and not one.archived:
        return f"with the sweep {one.archived_with}"
    return "yes" if one.archived else "no"


def _refuse_shortened(ids: list[str], found: list[str]) -> None:
    """Run twice, `delete b2 --yes` would take the sweep, and then an episode whose id begins so."""
    whole = {id_.lower() for id_ in found}
    for id_ in ids:
        if not id_.startswith("team:") and id_.strip().rpartition(":")[2].lower() not in whole:
            raise InputError(f"`{id_}` is only the start of an id. With --yes, give all of it.")
