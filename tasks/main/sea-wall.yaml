# The supply road is cut with the carriers on the wrong side. The only other way is a bridge that
# was nobody's job, so the first loads must go into that instead of the wall.
title: The Sea Wall
category: construction
map: saltreach
rounds: 45
story: >-
  The Fishing Village needs a sea wall before the spring tides, and all its stone, piles and clay
  must come from the mainland. The carts use two old causeways. A bridge to the south has stood
  unfinished for years, since nobody needed it.

seats:
  quarrier: {count: 3, at: Town Square, skills: {mining: 5}, gear: [pickaxe]}
  feller: {count: 3, at: Town Square, skills: {woodcutting: 15}, gear: [axe]}
  digger: {count: 2, at: Shipyard, skills: {digging: 15}, gear: [shovel]}
  bridge-wright: {at: Shipyard, skills: {bridging: 15}}
  pile-driver: {count: 2, at: Fishing Village, skills: {piling: 15}}
  mason: {count: 2, at: Ferry Landing, skills: {masonry: 15}}
  puddler: {count: 2, at: Ferry Landing, skills: {puddling: 15}}

things:
  - {site: sea_wall, at: Fishing Village}
  - {gate: port-causeway, at: Port Causeway, opens_in_round: 1}
  - {gate: north-causeway, at: North Causeway, opens_in_round: 1}
  - {site: south_bridge, at: Salt Pans}
  - {gate: south-gap, at: South Causeway, opened_by: [south_bridge]}
  - {node: pine, at: Farmstead, count: 4}
  - {node: boulder, at: Shipyard, count: 3}
  - {node: clay_pit, at: Salt Pans, count: 2}

goal:
  - {built: sea_wall}

events:
  - after_round: 3
    says: A surge carries off both of the old causeways.
    ruins: [port-causeway, north-causeway]

rules:
  items: {girder: {}}
  recipes:
    girder: {uses: {log: 2}, skill: {bridging: 10}}
  structures:
    south_bridge:
      stages:
        - {name: span, uses: {girder: 2}, work: 1, skill: {bridging: 10}}
    sea_wall:
      stages:
        - {name: piles, uses: {log: 8}, work: 2, skill: {piling: 10}}
        - {name: face, uses: {stone: 12}, work: 2, skill: {masonry: 10}}
        - {name: core, uses: {clay: 8}, work: 2, skill: {puddling: 10}}
