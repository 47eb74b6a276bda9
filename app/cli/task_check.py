"""Certificates as `tasks check` gives them."""

import textwrap
from collections import Counter
from typing import Any

import msgspec

from tasks.certificate import Certificate, certify, current_certificate, describe_certificate
from tasks.loading import TaskFile


def check_tasks(tasks: list[TaskFile], *, again: bool) -> list[dict[str, Any]]:
    return [_row(task, _certificate(task, again)) for task in tasks]


def checks_text(rows: list[dict[str, Any]]) -> str:
    lines = []
    for row in rows:
        lines.append(f"{row['id']}: {row['status']}")
        # Among many tasks, only what is wrong needs saying.
        findings = row["findings"] if len(rows) == 1 else []
        for sign, texts in (("+", findings), ("!", row["problems"]), ("?", row["advice"])):
            lines += [
                textwrap.fill(text, 100, initial_indent=f"  {sign} ", subsequent_indent="    ")
                for text in texts
            ]
    if len(rows) > 1:
        counts = Counter(row["status"] for row in rows)
        lines.append("\n" + ", ".join(f"{count} {status}" for status, count in counts.items()))
    return "\n".join(lines)


def _certificate(task: TaskFile, again: bool) -> Certificate:
    return (task.suite and not again and current_certificate(task)) or certify(task)


def _row(task: TaskFile, certificate: Certificate) -> dict[str, Any]:
    return {
        "id": task.id,
        "certified": certificate.certified,
        "status": certificate.status,
        "findings": describe_certificate(certificate),
        **msgspec.to_builtins(certificate),
    }
