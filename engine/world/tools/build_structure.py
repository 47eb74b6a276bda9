from engine.world.names import Refusal, item_list
from engine.world.things import Site
from engine.world.tools.tool import Tool
from engine.world.turn import Turn


class BuildStructure(Tool, frozen=True):
    """Put in what you hold of the materials for a site's next stage; anyone can. Once all are in,
    do one unit of the stage's skilled work."""

    call_templates = {"": "build {site}"}

    site: str

    def run(self, turn: Turn) -> str:
        world, seat, site = turn.world, turn.seat, turn.find(self.site, Site, what="a site")
        turn.get_sight_of(site)
        if site.on:
            raise Refusal(f"{site.id} is already built.")
        stage = turn.rules.structures[site.type].stages[site.stage]
        brought = {item: min(n, seat.has(item)) for item, n in site.needs.items() if seat.has(item)}
        if site.needs and not brought:
            raise Refusal(
                f"The {stage.name} still needs {item_list(site.needs)}; you hold none of it."
            )
        if not site.needs:
            turn.need_skills(stage.skill)
        turn.reach(site)

        for item, count in brought.items():
            world.spend(seat, item, count)
            world.cue("give", seat, site, item, count)
        needs = {item: count - brought.get(item, 0) for item, count in site.needs.items()}
        world.set(site, needs={item: count for item, count in needs.items() if count})
        if not brought:
            world.set(site, work=site.work - 1)
            world.cue("work", seat, site)
        did = f"You put {item_list(brought)} into" if brought else "You worked on"
        return f"{did} the {stage.name} of {site.id}. {_advance(turn, site)}"


def _advance(turn: Turn, site: Site) -> str:
    world, ledger = turn.world, turn.ledger
    if site.needs or site.work:
        ledger.causes[site.id] += ledger.now
        return f"It still needs {item_list(site.needs) if site.needs else f'{site.work} work'}."
    ledger.link(ledger.causes[site.id], "work", site.id)
    ledger.causes[site.id] = ledger.now
    world.set(site, stage=site.stage + 1)
    world.achieve("built", turn.seat, site)
    if site.on:
        return f"{site.id} is built."
    stage = turn.rules.structures[site.type].stages[site.stage]
    world.set(site, needs=stage.uses, work=stage.work)
    return f"That stage is done; the {stage.name} needs {item_list(stage.uses)}."
