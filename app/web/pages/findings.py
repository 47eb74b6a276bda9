"""Findings and chat, across episodes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.web.dependencies import StoreDep
from app.web.pages.findings_search import Search, Wanted
from app.web.rendering import render

router = APIRouter()


@router.get("/findings")
def show_findings(store: StoreDep, wanted: Annotated[Wanted, Query()]) -> Response:
    return render("findings.html", search=Search.read(store, wanted))
