from engine.errors import did_you_mean
from engine.world import benches
from engine.world.names import Refusal, item_list, match_name
from engine.world.round_end import station_type
from engine.world.things import Site, Station, Thing
from engine.world.tools.tool import Quantity, Tool
from engine.world.turn import Turn


class CraftItem(Tool, frozen=True):
    """Run the recipe for an item `count` times (default 1). Needs its skill and inputs. Walks to
    its station if it has one."""

    call_templates = {"count": "craft {count} {item}", "": "craft {item}"}

    item: str
    count: Quantity = 1

    def run(self, turn: Turn) -> str:
        world, seat, recipes = turn.world, turn.seat, turn.rules.recipes
        if world.benches:
            return benches.craft(world, seat, self.item, self.count)
        item = match_name(self.item, recipes)
        if item is None:
            hint = did_you_mean(self.item, recipes) or f" Recipes: {', '.join(recipes) or 'none'}."
            raise Refusal(f"There is no recipe for `{self.item[:60]}`.{hint}")
        recipe = recipes[item]
        turn.need_skills(recipe.skill)
        uses = {name: count * self.count for name, count in recipe.uses.items()}
        if any(seat.has(name) < count for name, count in uses.items()):
            have = {name: seat.has(name) for name in uses}
            raise Refusal(f"Needs {item_list(uses)}; you have {item_list(have)}.")
        if recipe.at:
            _go_to_station(turn, recipe.at)

        for name, count in uses.items():
            world.spend(seat, name, count)
        made = recipe.makes * self.count
        turn.collect(seat, {item: made})
        world.achieve("crafted", seat, item, made)
        return f"You made {made} {item} from {item_list(uses)}."


def _go_to_station(turn: Turn, name: str) -> None:
    def looks_unbuilt(thing: Thing) -> bool:
        return isinstance(thing, Site) and turn.sees(thing) and not thing.on

    known: list[Thing] = turn.known(Station, Site)
    stations = [thing for thing in known if station_type(turn.world, thing) == name]
    if not stations:
        raise Refusal(f"Needs a {name}, and you know of none. Find one first.")
    ruined = turn.world.memories[turn.seat.id].ruined
    station = min(stations, key=lambda thing: (thing.id in ruined, looks_unbuilt(thing)))
    turn.get_sight_of(station)
    if looks_unbuilt(station):
        raise Refusal(f"Needs a {name}; {station.id} must be built first.")
    turn.reach(station)
    turn.ledger.link(turn.ledger.causes[station.id], "work", station.id)
