"""Searches, by a seed, for changes that make a task harder and leave it certified."""

from contextlib import suppress

from tasks.loading import TaskFile
from tasks.variants.drawing import Drawing, NothingFits
from tasks.variants.sketch import Original
from tasks.variants.trial import Returned, Trial, Variant, effort

_KINDS = ("split_skills", "scarcer_stock", "longer_chain", "locked_away", "hidden_place")
# A search stops at so many changes, or once the win takes this many times the rounds.
MOST_CHANGES, ENOUGH = 3, 1.4
# Past this, the changes would outweigh the task.
TOO_MUCH = 1.9
_DRAWS, _SEARCHES = 20, 12


def seeded_variant(task: TaskFile, seed: int) -> Variant:
    trial, reason = Trial(task, seed), "No change fits it."
    for search in range(2 * _SEARCHES):
        # What the other seeds do not bear is dropped again, the last change first.
        for changed in reversed(_search(trial, seed, search)):
            try:
                return trial.finish(_with_decoy(trial, changed, seed, search))
            except Returned as returned:
                reason = str(returned)
    raise Returned(f"No harder variant of {task.id} was found with seed {seed}. {reason}")


def _search(trial: Trial, seed: int, search: int) -> list[Original]:
    """The task after each change. One is kept only if it makes the win on seed 0 take more."""
    steps, kinds = [trial.original], list(_KINDS)
    first_draw = search * (_DRAWS + 1)
    for attempt in range(first_draw, first_draw + _DRAWS):
        with suppress(NothingFits, Returned):
            change = Drawing(steps[-1], seed, attempt, loose=search >= _SEARCHES).change(kinds)
            changed = trial.step(steps[-1], change)
            is_harder = effort([changed.run]) > effort([steps[-1].run])
            if is_harder and changed.run.end.round <= TOO_MUCH * steps[0].run.end.round:
                steps.append(changed)
                kinds.remove(change.change)
        rounds = steps[-1].run.end.round
        if len(steps) > MOST_CHANGES or rounds >= ENOUGH * steps[0].run.end.round:
            break
    return steps[1:]


def _with_decoy(trial: Trial, changed: Original, seed: int, attempt: int) -> Original:
    """A decoy costs the scripted team nothing, so about half of the tasks get one on top."""
    drawing = Drawing(changed, seed, -1 - attempt)
    with suppress(NothingFits, Returned):
        return trial.step(changed, drawing.change(["decoy"])) if drawing.heads() else changed
    return changed
