"""Responses that FastAPI cannot describe by itself (structs, files), and the schemas' names."""

import json
import re
from typing import Any, get_args

import msgspec
from fastapi import Response

Responses = dict[int | str, dict[str, Any]]

# The schemas that `struct_response` refers to, for the OpenAPI document.
_STRUCT_SCHEMAS: dict[str, Any] = {}

# It has no `type`, since the file may be JSON.
FILE_RESPONSE: Responses = {200: {"content": {"*/*": {"schema": {"format": "binary"}}}}}

# The name that a class has in the OpenAPI document, where it differs. Clients are generated from
# these names, so they stay when a class is renamed.
_SCHEMA_NAMES = {
    "ActionNode": "Node",
    "AnalysisJob": "Job",
    "AnalysisSummary": "Summary",
    "CallUsage": "Usage",
    "CceFigures": "Figures",
    "CceSource": "Source",
    "CellSummary": "Planned",
    "CostEstimate": "Estimate",
    "ImportedLabels": "Imported",
    "JudgeAudit": "Audit",
    "JudgeCoverage": "JudgeRow",
    "JudgeSpending": "Spent",
    "LabelSource": "Source",
    "LogEvent": "Event",
    "MeanEstimate": "Figure",
    "ModelCallDetail": "Call",
    "PastSeatTurn": "PastTurn",
    "ProgressFigures": "Progress",
    "QuestionShare": "Answers",
    "RaterCounts": "RaterRow",
    "ReportRow": "Row",
    "RowFlags": "Flags",
    "SearchResults": "Results",
    "ShareEstimate": "Estimate",
    "SourcePair": "Pair",
    "StudyJudgingState": "JudgeRun",
    "SweepProgress": "Progress",
    "SweepReport": "Report",
    "TaskSeed": "Pair",
    "TeamCce": "TeamEstimate",
    "TurnDetail": "Turn",
}


def complete_openapi(document: dict[str, Any]) -> dict[str, Any]:
    """Add the structs' schemas to FastAPI's document, and give each schema its published name."""
    document["components"]["schemas"].update(_STRUCT_SCHEMAS)
    class_name = rf"\b({'|'.join(_SCHEMA_NAMES)})(?![A-Za-z])"
    text = re.sub(class_name, lambda found: _SCHEMA_NAMES[found[0]], json.dumps(document))
    renamed: dict[str, Any] = json.loads(text)
    return renamed


def struct_response(kind: Any) -> Responses:
    """Describe a response that is a msgspec struct, or a list of them, for `responses=`."""
    # The published names are short, such as `Pair`, so each response prefixes its own.
    prefix = f"{(get_args(kind) or [kind])[0].__name__}."
    template = f"#/components/schemas/{prefix}{{name}}"
    (schema,), parts = msgspec.json.schema_components([kind], ref_template=template)
    for name, part in parts.items():
        known = _STRUCT_SCHEMAS.setdefault(prefix + name, part)
        assert known == part, f"Two responses are called {prefix} Rename one."
    return {200: {"content": {"application/json": {"schema": schema}}}}


def download_headers(name: str) -> dict[str, str]:
    """Return the headers that make a browser save the response as a file."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def as_json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
