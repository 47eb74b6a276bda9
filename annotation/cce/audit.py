"""Checks a judge for free: it should mark whatever the engine knows to have contributed."""

import msgspec

from annotation.cce.graph import Graph, marked


class Audit(msgspec.Struct):
    against: str
    # The reference's actions on which the judge gave a verdict. Success actions are marked without
    # asking it, so they would flatter it, and are left out.
    checked: int
    unjudged: int
    missed: list[int]
    missed_share: float | None


def audit(judged: Graph, reference: Graph) -> Audit:
    asked = [number for number in marked(reference) if not reference.nodes[number]["success"]]
    standing = {number: judged.nodes[number]["contributing"] for number in asked}
    missed = [number for number in asked if standing[number] is False]
    unjudged = sum(standing[number] is None for number in asked)
    checked = len(asked) - unjudged
    share = len(missed) / checked if checked else None
    return Audit(reference.graph["method"], checked, unjudged, missed, share)
