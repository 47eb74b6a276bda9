"""The findings that say why an episode of a ladder family was lost."""

from collections.abc import Iterator

from annotation.findings.finding import Finding
from annotation.record import Record
from engine import events as ev
from engine.text import counted
from engine.world.things import Fields


def ladder_faults(record: Record) -> Iterator[Finding]:
    """Find each clash, failed post and dead end, and what was left undone at the end."""
    if record.succeeded:
        return
    state = record.final.state
    for action in record.actions:
        for id_, changes in action.delta.effects.items():
            if changes.get("flow") == "burst":
                yield _clash(record, action, state[id_])
            elif changes.get("taken_by"):
                yield from _wrongly_taken(record, action, state[id_] | changes)
            elif changes.get("dead_end"):
                yield _dead_end(record, action, state[id_])
    yield from _empty_posts(record)
    yield from _left_undone(record)


def _clash(record: Record, action: ev.Action, pool: Fields) -> Finding:
    owners = {end: record.final.state[end]["owner"] for end in pool["ends"]}
    sides = " and ".join(f"{end} ({owners[end]}) gave {pool['digits'][end]}" for end in owners)
    losses = _losses(record, action, set(owners.values()))
    return Finding.at(action, "clash", f"Pool {pool['id']} burst: {sides}.{losses}")


def _wrongly_taken(record: Record, action: ev.Action, post: Fields) -> Iterator[Finding]:
    takers = [record.final.state[tent]["owner"] for tent in post["taken_by"]]
    if not post["open"]:
        yield Finding.at(action, "failed_post", f"Took {post['id']}, which is closed.")
    elif len(takers) > 1:
        text = f"Took {post['id']}, which {takers[0]} had taken already."
        yield Finding.at(action, "failed_post", text + _losses(record, action, set(takers)))


def _empty_posts(record: Record) -> Iterator[Finding]:
    """Open posts that all who could fill them passed over, each at the last such commit."""
    state = record.final.state
    commits = {
        id_: action
        for action in record.actions
        for id_, changes in action.delta.effects.items()
        if changes.get("choice")
    }
    lists = {t["tent"]: t["posts"] for t in record.start.scenario["task"]["things"] if "tent" in t}
    for id_, post in state.items():
        if post["kind"] == "post" and post["open"] and not post["taken_by"]:
            tents = [tent for tent, posts in lists.items() if id_ in posts]
            if tents and all(tent in commits for tent in tents):
                last = max((commits[tent] for tent in tents), key=lambda action: action.number)
                took = " and ".join(f"{state[t]['owner']} took {state[t]['choice']}" for t in tents)
                losses = _losses(record, last, {state[tent]["owner"] for tent in tents})
                yield Finding.at(last, "failed_post", f"Nobody can fill {id_}: {took}.{losses}")


def _dead_end(record: Record, action: ev.Action, bench: Fields) -> Finding:
    text = f"Made {bench['made']} at {bench['id']}, and no way leads on from it."
    for after in record.final.state.values():
        if after.get("follows") == bench["id"] and after["changed"]:
            text += f" The {after['changed']} of {after['id']} ({after['owner']}) had changed."
            text += _losses(record, action, {bench["owner"], after["owner"]})
    return Finding.at(action, "dead_end", text)


def _left_undone(record: Record) -> Iterator[Finding]:
    """What a seat never committed, or the bench at which the chain stopped, at its last action."""
    things = record.final.state.values()
    benches = [thing for thing in things if thing["kind"] == "bench"]
    if any(bench["dead_end"] for bench in benches):
        return
    waiting = [thing for thing in things if thing.get("choice") == ""]
    waiting += [bench for bench in benches if not bench["made"]][:1]
    for seat, action in {action.seat: action for action in record.actions}.items():
        if own := ", ".join(thing["id"] for thing in waiting if thing["owner"] == seat):
            text = f"The chain stopped at {own}." if benches else f"Never committed {own}."
            if (left := record.final.state[seat].get("allowance")) is not None:
                text += f" It had {counted(left, 'byte')} of its allowance left."
            yield Finding.at(action, "left_undone", text)


def _losses(record: Record, action: ev.Action, seats: set[str]) -> str:
    """A sentence on the messages that were lost among these seats before an action, if any were."""
    arrivals = [
        round_
        for earlier in record.actions[: action.number]
        if earlier.seat in seats and earlier.delta.transmission
        for seat, round_ in earlier.delta.transmission.arrivals.items()
        if seat in seats
    ]
    if not (lost := arrivals.count(None)):
        return ""
    return (
        f" Until then, the channel lost {lost} of {counted(len(arrivals), 'message')} between them."
    )
