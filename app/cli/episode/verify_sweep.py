"""`agentworld verify --sweep`."""

import msgspec

from app.cli.console.terminal import Output, one_line, tell, wrapped
from app.store import Store
from app.sweeps.verify import SweepVerification, verify_sweep
from engine.text import counted

_TELL_EVERY = 200


def show_verification(name: str, output: Output) -> bool:
    """Verify a sweep and print the result. Return whether it matches."""
    with Store.open() as store:
        found = verify_sweep(store, store.sweep(name), _tell_left)
    output.show(msgspec.to_builtins(found), _text(found))
    return found.matches


def _tell_left(left: int) -> None:
    if left % _TELL_EVERY == 0:
        tell(f"Checking each log: {left:,} to go.")


def _text(found: SweepVerification) -> str:
    lines = [
        one_line(
            f"Episode {one.episode} ({one.task}, {one.team}, {one.condition}, seed {one.seed}) "
            f"{verdict}. {one.problem}"
        )
        for verdict, problems in (
            ("was altered", found.altered),
            ("cannot be checked", found.unchecked),
        )
        for one in problems
    ]
    lines += [wrapped(f"Note: {note}") for note in found.notes]
    verdict = "does not match" if found.altered else "is not fully checked"
    lines.append(
        f"The sweep {found.sweep} {'matches' if found.matches else verdict}: {found.verified:,} of "
        f"{counted(found.episodes, 'episode')} verified, {found.hashes_compared:,} state hashes "
        "compared."
    )
    return "\n".join(lines)
