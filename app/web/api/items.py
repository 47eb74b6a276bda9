"""Routes that name, tag, archive and delete items: episodes, sweeps and studies alike."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from app import tidying
from app.tidying import Deletion, ItemChange, ItemInfo
from app.web.dependencies import StoreDep

MAX_IDS = 1000

_Ids = Annotated[
    list[str],
    Field(
        min_length=1,
        max_length=MAX_IDS,
        description="Each is an episode's id or its start, or the name of a sweep or a study. "
        "`episode:`, `sweep:` or `study:` before it says which.",
    ),
]

router = APIRouter(prefix="/items", tags=["items"])


@dataclass(frozen=True, kw_only=True)
class ChangeRequest(ItemChange):
    """The items to change, and the state that they should have. What is left out stays."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    ids: _Ids


class PreviewRequest(BaseModel):
    """The items to delete. `team:LABEL` stands for a team and all its episodes."""

    model_config = ConfigDict(extra="forbid")

    ids: _Ids


class DeleteRequest(PreviewRequest):
    """A deletion that has been previewed."""

    confirm: str = Field(description="As the preview gave it.")


@router.get("")
def get_items(
    store: StoreDep, ids: Annotated[list[str], Query(alias="id", max_length=MAX_IDS)]
) -> list[ItemInfo]:
    """Return the items' names and tags, and whether they are archived."""
    return tidying.read_items(store, ids)


@router.post("/change")
def change_items(store: StoreDep, request: ChangeRequest) -> list[ItemInfo]:
    """Name, tag, archive or restore up to 1,000 items, all or none. No figure changes."""
    return tidying.change_items(store, request.ids, request)


@router.post("/delete/preview")
def preview_deletion(store: StoreDep, request: PreviewRequest) -> Deletion:
    """Say what would be deleted, or why it cannot be. Nothing changes."""
    return tidying.plan_deletion(store, request.ids)


@router.post("/delete")
def delete_items(store: StoreDep, request: DeleteRequest) -> Deletion:
    """Delete for good, all or none.

    The status is 409 if it is refused, or if anything else would go than the preview said.
    """
    return tidying.delete_items(store, request.ids, request.confirm)
