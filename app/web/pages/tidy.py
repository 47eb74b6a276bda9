"""The two pages that tidy up items of any kind: name, tag and archive them, or delete them.

Lists and the items' own pages only link here, so the selection is always in the address.
"""

import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, Field

from app.store import Conflict, NotFound, Store
from app.tidying import (
    ItemChange,
    change_items,
    delete_items,
    plan_deletion,
    read_items,
    unscored_teams,
)
from app.web.dependencies import StoreDep
from app.web.rendering import redirect, render
from engine.errors import InputError

# So many fit into the longest address that a proxy takes by default.
MAX_SELECTED = 250

# A path of this site. `//` and `/\` would begin another site's address.
_OWN_PATH = re.compile(r"/(?![/\\]|tidy)[!-~]*")

router = APIRouter()


class Selection(BaseModel):
    ids: list[str] = Field(alias="id", min_length=1, max_length=MAX_SELECTED)
    # The page to return to.
    back: str = ""

    @property
    def own_back(self) -> str:
        return self.back if _OWN_PATH.fullmatch(self.back) else "/"


class ChangeForm(Selection):
    """Each button also saves what was typed."""

    action: Literal["save", "archive", "restore"] = "save"
    name: str = ""
    # Both are empty if the page offered no name, as for several items.
    seen_name: str = ""
    add_tags: str = ""
    remove_tags: tuple[str, ...] = ()

    @property
    def change(self) -> ItemChange:
        name = None if self.name == self.seen_name else self.name
        archived = None if self.action == "save" else self.action == "archive"
        return ItemChange(name, self.seen_name, (self.add_tags,), self.remove_tags, archived)


class DeleteForm(Selection):
    confirm: str


@router.get("/tidy")
def show_items(
    request: Request, store: StoreDep, chosen: Annotated[Selection, Query()]
) -> Response:
    form = ChangeForm(id=chosen.ids, back=chosen.back or _came_from(request))
    return _items_page(store, form)


@router.post("/tidy")
def change_from_form(
    request: Request, store: StoreDep, form: Annotated[ChangeForm, Form()]
) -> Response:
    try:
        change_items(store, form.ids, form.change)
    except InputError as error:
        return _items_page(store, form, str(error))
    return redirect(request, form.own_back)


@router.get("/tidy/delete")
def show_deletion(
    request: Request, store: StoreDep, chosen: Annotated[Selection, Query()]
) -> Response:
    return _deletion_page(store, Selection(id=chosen.ids, back=chosen.back or _came_from(request)))


@router.post("/tidy/delete")
def delete_from_form(
    request: Request, store: StoreDep, form: Annotated[DeleteForm, Form()]
) -> Response:
    try:
        delete_items(store, form.ids, form.confirm)
    except Conflict:
        return _deletion_page(store, form, has_changed=True)
    except NotFound:
        # The second press of a double click finds all of them gone.
        if any(_exists(store, id_) for id_ in form.ids):
            raise
    return redirect(request, _list_of(form))


def _items_page(store: Store, form: ChangeForm, error: str = "") -> Response:
    items = read_items(store, form.ids)
    return render(
        "tidy/items.html",
        422 if error else 200,
        items=items,
        episodes={one.id: store.episode(one.id) for one in items if one.kind == "episode"},
        teams=unscored_teams(store, [one.id for one in items if one.kind == "sweep"]),
        form=form,
        error=error,
    )


def _deletion_page(store: Store, chosen: Selection, has_changed: bool = False) -> Response:
    plan, status = plan_deletion(store, chosen.ids), 409 if has_changed else 200
    return render("tidy/delete.html", status, plan=plan, chosen=chosen, has_changed=has_changed)


def _exists(store: Store, id_: str) -> bool:
    try:
        return bool(plan_deletion(store, [id_]))
    except NotFound:
        return False


def _came_from(request: Request) -> str:
    try:
        url = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return "/"
    return f"{url.path}?{url.query}".removesuffix("?")


def _list_of(deleted: Selection) -> str:
    """The list that the user came from. An item's own page is gone."""
    lists = {"episode": "/", "sweep": "/sweeps", "study": "/studies"}
    kind = deleted.ids[0].partition(":")[0]
    if kind == "team":
        return deleted.own_back if deleted.own_back.startswith("/sweeps") else "/"
    own_list = lists.get(kind, "/")
    return deleted.own_back if urlsplit(deleted.own_back).path == own_list else own_list
