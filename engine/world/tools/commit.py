import re
from typing import Annotated

from engine.world import commits
from engine.world.house_rules import HouseRules
from engine.world.names import Refusal, match_name
from engine.world.things import Tent, Workshop
from engine.world.tools.tool import Tool, about
from engine.world.turn import Turn


class Commit(Tool, frozen=True):
    """Commit any number of your own things, each to one of its options. A commit is final, and
    nobody else is told of it. It costs your turn, and you go on taking turns afterwards."""

    call_templates = {"": "commit {choices}"}
    private_arguments = ("choices",)

    choices: Annotated[str, about("THING=OPTION pairs, with spaces between them.")]

    @classmethod
    def is_offered(cls, house: HouseRules) -> bool:
        return house.has_commits

    def run(self, turn: Turn) -> str:
        world, seat = turn.world, turn.seat
        own = {t.id: t for t in world.owned[seat.id] if isinstance(t, Workshop | Tent)}
        chosen: dict[str, str] = {}
        for pair in re.findall(r"[^\s,;]+", re.sub(r"\s*[=:]\s*", "=", self.choices)):
            name, equals, given = pair.partition("=")
            if not equals:
                raise Refusal(f"Write each choice as THING=OPTION, not `{pair[:60]}`.")
            if (id_ := match_name(name, own)) is None:
                raise Refusal(f"`{name[:60]}` is not yours. You own {', '.join(own)}.")
            if own[id_].choice or id_ in chosen:
                raise Refusal(f"{id_} can be committed only once. Nothing was committed.")
            options = commits.options(world, own[id_])
            if (choice := match_name(given, options)) is None:
                raise Refusal(
                    f"{id_} has no option `{given[:60]}`, only {' '.join(options)}. Nothing was "
                    "committed."
                )
            chosen[id_] = choice
        if not chosen:
            raise Refusal("Give at least one choice, as THING=OPTION.")

        world.ledger.link_messages(seat.id)
        commits.commit(world, chosen)
        return f"You committed {' '.join(map('='.join, chosen.items()))}."
