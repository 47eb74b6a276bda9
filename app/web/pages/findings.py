"""Findings and chat, across episodes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.web.api.needs import TheStore
from app.web.pages.findings_search import Search, Wanted
from app.web.pages.rendering import render

router = APIRouter()


@router.get("/findings")
def show_findings(store: TheStore, wanted: Annotated[Wanted, Query()]) -> Response:
    return render("findings.html", search=Search.read(store, wanted))
