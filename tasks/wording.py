"""What a certificate establishes, in sentences."""

from tasks.certificate import MAX_FREE, Certificate
from tasks.proof import SEEDS

_TEAM = {
    "proved": "Needs a team (proved): skills, items or mechanics rule out a win by any one seat.",
    "observed": (
        "Needs a team (only observed): no scripted seat won alone, but no rule forbids it, for "
        "example by guessing a password."
    ),
}


def findings_of(certificate: Certificate) -> list[str]:
    """Only what holds. What does not is among the certificate's problems."""
    found = []
    if certificate.winnable:
        span = " to ".join(map(str, sorted({min(certificate.wins), max(certificate.wins)})))
        found.append(
            f"Winnable: the scripted team, by the {certificate.solver}, wins seeds "
            f"{', '.join(map(str, SEEDS))} in both turn orders, in {span} of "
            f"{certificate.budget} rounds."
        )
    if not certificate.idle_wins and certificate.start_partial < MAX_FREE:
        found.append(
            f"Not free: the idle team loses, and partial success starts at "
            f"{certificate.start_partial:.2f}."
        )
    if certificate.needs_team:
        found.append(_TEAM[certificate.needs_team])
    if certificate.winnable and not certificate.spare:
        needed = ", ".join(certificate.needed_off_chain)
        others = f", except {needed}, without which the team loses" if needed else ""
        found.append(f"No spare seats: each is on the ledger's chain of a win{others}.")
    return found
