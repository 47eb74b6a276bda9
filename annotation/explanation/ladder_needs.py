"""What a lost episode of the ladder left unmet, and the messages about it."""

import math
import re
from collections.abc import Iterator

from msgspec.structs import replace

from annotation.explanation.facts import any_of, told_step
from annotation.explanation.needs import Lapse, Node
from annotation.explanation.result import FactPath, FactStep
from annotation.record import Record
from engine import events as ev
from engine.reachability import proof_of_loss
from engine.runtime import Setup
from engine.text import counted, listed
from engine.world import things as t
from engine.world.placements import TentSpec
from engine.world.state import World

# So many pools or posts are traced. Those that clashed come first.
_MOST = 6


class LadderTrace:
    """The pools, posts or bench at which a ladder task stopped."""

    def __init__(self, record: Record, world: World) -> None:
        self._record, self._world = record, world
        # By thing: the action that committed or used it.
        self._done = {
            id_: action
            for action in record.actions
            for id_, changes in action.delta.effects.items()
            if changes.get("choice") or changes.get("made")
        }
        self.paths: list[FactPath] = []
        things = world.things.values()
        unmet = [x for x in things if isinstance(x, t.Pool | t.Post) and not x.on]
        unmet = [x for x in unmet if isinstance(x, t.Pool) or x.open]
        unmet.sort(key=self._decided_by)
        self.needs = [self._shared(thing) for thing in unmet[:_MOST]] + list(self._bench())
        if more := unmet[_MOST:]:
            self.needs.append(Node(f"{len(more)} more", listed([thing.id for thing in more])))

    def _decided_by(self, thing: t.Pool | t.Post) -> list[float]:
        """The commits of its two ends, the later one first."""
        done = (self._done.get(id_) for id_ in self._ends(thing))
        return sorted((action.number if action else math.inf for action in done), reverse=True)

    def _ends(self, thing: t.Pool | t.Post) -> list[str]:
        """The two workshops of a pool, or the two tents that could fill a post."""
        if isinstance(thing, t.Pool):
            return thing.ends
        specs = self._world.scenario.things.items()
        return [i for i, spec in specs if isinstance(spec, TentSpec) and thing.id in spec.posts]

    def _shared(self, thing: t.Pool | t.Post) -> Node:
        ends = [self._world.thing(id_, t.Owned) for id_ in self._ends(thing)]
        for end, other in (ends, ends[::-1]):
            if end.owner != other.owner:
                name = f"what {end.id} can do about {thing.id}"
                self._follow(name, end.owner, other.owner, self._pattern(thing.id), None)
        is_clash = all(end.id in self._done for end in ends)
        if isinstance(thing, t.Pool):
            status = "burst" if is_clash else "dry"
        else:
            status = "taken twice" if thing.taken_by else "empty"
        return Node(f"{thing.kind} {thing.id}", status, inputs=[self._end(e, thing) for e in ends])

    def _end(self, end: t.Owned, thing: t.Pool | t.Post) -> Node:
        if action := self._done.get(end.id):
            choice = action.delta.effects[end.id]["choice"]
            did = f"gave {thing.digits[end.id]}" if isinstance(thing, t.Pool) else f"took {choice}"
            return Node(end.id, f"{end.owner} {did} in round {action.round}", None).at(action)
        status = f"never committed by {end.owner}{self._bytes_left(end.owner)}"
        # The trace is cut short, so it may show one seat where the team waited for several.
        late = {
            x.owner for own in self._world.owned.values() for x in own if x.id not in self._done
        }
        return Node(end.id, status, Lapse.UNDONE, end.owner if len(late) == 1 else None)

    def _bench(self) -> Iterator[Node]:
        benches = self._world.benches
        for bench, after in zip(benches, [*benches[1:], None], strict=False):
            if bench.on:
                continue
            if after and after.settled and after.owner != bench.owner:
                settled = (a for a in self._record.actions if after.id in a.delta.effects)
                parts = [re.escape(recipe["uses"][0]) for recipe in after.recipes]
                change = f", after its {after.changed} changed" if after.changed else ""
                name = f"which part {after.id} needs{change}"
                pattern = any_of(re.escape(after.id), re.escape(bench.id), *parts)
                self._follow(name, after.owner, bench.owner, pattern, next(settled, None))
            if action := self._done.get(bench.id):
                status = f"{bench.owner} made {bench.made}, a dead end, in round {action.round}"
                yield Node(f"bench {bench.id}", status).at(action)
            else:
                yield self._unused(bench)
            return

    def _unused(self, bench: t.Bench) -> Node:
        status = f"never used by {bench.owner}{self._bytes_left(bench.owner)}"
        node = Node(f"bench {bench.id}", status, seat=bench.owner)
        if made := self._done.get(bench.follows):
            part = made.delta.effects[bench.follows]["made"]
            is_kept = made.seat != bench.owner and part in self._world.seats[made.seat].bag
            status = f"made by {made.seat} in round {made.round}, "
            status += "never handed over" if is_kept else "and handed over"
            node.inputs = [Node(f"1 {part}", status, Lapse.KEPT if is_kept else None).at(made)]
        return node

    def _bytes_left(self, seat: str) -> str:
        left = self._world.seats[seat].allowance
        return f", who had {counted(left, 'byte')} left" if isinstance(left, int) else ""

    def _pattern(self, id_: str) -> re.Pattern[str]:
        """Matches a message that names the thing. Teams run names together, or drop a pool's p."""
        if self._world.things[id_].kind == "post":
            return re.compile(re.escape(id_), re.IGNORECASE)
        return re.compile(rf"(?:p{id_[1:]}(?!\d)|(?<![\w=:]){id_[1:]}\s?[=:?!])", re.IGNORECASE)

    def _follow(
        self, name: str, holder: str, needer: str, pattern: re.Pattern[str], since: ev.Action | None
    ) -> None:
        """Add the path of what one seat knew, and another needed."""
        first = since.number + 1 if since else 0
        round_, number = (since.round, since.number) if since else (0, None)
        steps = [FactStep(kind="learnt", seat=holder, round=round_, action=number)]
        messages = [a for a in self._record.actions[first:] if a.seat == holder and a.message]
        sent = [(action, told_step(self._record, action)) for action in messages]
        sent = [(action, step) for action, step in sent if needer in (*step.reached, *step.lost)]
        told = [step for a, step in sent if a.message and pattern.search(a.message.text)]
        # A team's own code cannot be read, so any of its messages may have carried the fact.
        for step in told or [step for _, step in sent]:
            is_lost = needer in step.lost
            steps.append(replace(step, reached=[needer] * (not is_lost), lost=[needer] * is_lost))
        arrived = [step for step in told if needer in step.reached]
        summary = f"{holder} sent {needer} nothing"
        if sent:
            lost = sum(needer in step.lost for _, step in sent)
            summary = (
                f"{holder} sent {needer} {counted(len(sent), 'message')}, of which the channel "
            )
            summary += f"lost {lost or 'none'}, and none names it in plain words"
        if told:
            summary = f"{holder} sent {needer} {counted(len(told), 'message')} on it, "
            summary += f"and {len(arrived) or 'none'} arrived"
        if arrived and arrived[-1] is not told[-1]:
            summary += f", but not the last, of round {told[-1].round}"
        self.paths.append(
            FactPath(
                fact=name, steps=steps, needed_by=[needer], is_use_known=False, summary=summary
            )
        )


def clash_of(record: Record, fatal: ev.Action) -> str:
    """A sentence on the one earlier commit, if any, that a fatal commit cannot go with."""
    setup = Setup.from_start(record.start)

    def rules_out_a_win(*actions: ev.Action) -> bool:
        game = setup.new_game()
        for action in actions:
            game.act(action.seat, action.tool, action.args)
        return proof_of_loss(game) is not None

    if rules_out_a_win(fatal):
        return "No solution has these choices."
    for earlier in record.actions[: fatal.number]:
        if (earlier.tool, earlier.outcome) == ("commit", "done") and rules_out_a_win(
            earlier, fatal
        ):
            choices = earlier.result.removeprefix("You committed ").rstrip(".")
            return f"It clashes with {earlier.seat}'s commit of round {earlier.round}, {choices}."
    return ""
