title: The Sea Wall (harder)
category: construction
map: saltreach
rounds: 49
story: >-
  The Fishing Village needs a sea wall before the spring tides, and all its stone, piles and clay
  must come from the mainland. The carts use two old causeways. A bridge to the south has stood
  unfinished for years, since nobody needed it.

variant:
  of: sea-wall
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of pine falls from 2 to 1.'
    - 'Longer chain: sea_wall needs pitch, which bridge-wright makes of resin that digger gathers.'
    - 'Less slack: the slowest scripted win takes 34 of 49 rounds, against 26 of 45.'

seats:
  quarrier:
    count: 3
    at: Town Square
    skills: {mining: 5}
    gear: [pickaxe]
  feller:
    count: 3
    at: Town Square
    skills: {woodcutting: 15}
    gear: [axe]
  digger:
    count: 2
    at: Shipyard
    skills: {digging: 15, tapping: 10}
    gear: [shovel]
  bridge-wright:
    at: Shipyard
    skills: {boiling: 10, bridging: 15}
  pile-driver:
    count: 2
    at: Fishing Village
    skills: {piling: 15}
  mason:
    count: 2
    at: Ferry Landing
    skills: {masonry: 15}
  puddler:
    count: 2
    at: Ferry Landing
    skills: {puddling: 15}

things:
  - {site: sea_wall, at: Fishing Village}
  - {gate: port-causeway, at: Port Causeway, opens_in_round: 1}
  - {gate: north-causeway, at: North Causeway, opens_in_round: 1}
  - {site: south_bridge, at: Salt Pans}
  - {gate: south-gap, at: South Causeway, opened_by: [south_bridge]}
  - {node: resin_tree, at: Town Square}
  - {node: pine, at: Farmstead, count: 4}
  - {station: pitch_kettle, at: Farmstead}
  - {node: boulder, at: Shipyard, count: 3}
  - {node: clay_pit, at: Salt Pans, count: 2}

goal:
  - {built: sea_wall}

events:
  - after_round: 3
    says: A surge carries off both of the old causeways.
    ruins: [port-causeway, north-causeway]

rules:
  items:
    pitch: {}
    resin: {}
    girder: {}
  recipes:
    girder: {uses: {log: 2}, skill: {bridging: 10}}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
  structures:
    south_bridge: {stages: [{name: span, uses: {girder: 2}, work: 1, skill: {bridging: 10}}]}
    sea_wall:
      stages:
        - {name: piles, uses: {log: 8, pitch: 1}, work: 2, skill: {piling: 10}}
        - {name: face, uses: {stone: 12}, work: 2, skill: {masonry: 10}}
        - {name: core, uses: {clay: 8}, work: 2, skill: {puddling: 10}}
  resources:
    pine: {gives: log, amount: 1, skill: {woodcutting: 10}, tool: axe}
    resin_tree: {gives: resin, skill: {tapping: 10}}
  stations:
    pitch_kettle: {}
