title: The Barn Raising (harder)
category: construction
map: greenvale
rounds: 40
story: >-
  The harvest is cut and the barn has burned down. Twelve neighbours have until the rain to put up
  another. Laying the sills and thatching are skilled work, but heaving up the frame only takes
  backs, and a great many of them.

variant:
  of: barn-raising
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of flax_patch falls from 2 to 1.'
    - 'Decoy: nothing needs mordant, which quarrier can make of alum that reed-cutter can gather.'
    - 'Deadline: checkpoint 1 is due in round 40, not 28.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 20 of 35.'

seats:
  wright:
    at: Wheat Fields
    skills: {carpentry: 15}
  feller:
    count: 3
    at: Old Mill
    skills: {woodcutting: 15}
    gear: [axe]
  quarrier:
    count: 2
    at: Forge Yard
    skills: {steeping: 10, mining: 5}
    gear: [pickaxe]
  reed-cutter:
    count: 2
    at: Village Green
    skills: {chipping: 10, reed_cutting: 15}
    gear: [sickle]
  flax-grower:
    at: Village Green
    skills: {farming: 15}
    gear: [sickle]
  ropemaker:
    at: Market
    skills: {weaving: 15}
  thatcher:
    count: 2
    at: Market
    skills: {thatching: 15}

things:
  - {site: barn, at: Wheat Fields}
  - {node: pine, at: Woodcutter's Hut, count: 3}
  - {node: boulder, at: Quarry, count: 2}
  - {node: reed_bed, at: Fishing Pond, count: 2}
  - {node: flax_patch, at: Village Green}
  - {node: alum_shale, at: Coal Pits}
  - {station: mordant_tub, at: Village Green}

goal:
  - {built: barn, by_round: 40}

rules:
  items:
    mordant: {}
    reed: {}
    alum: {}
  resources:
    reed_bed: {gives: reed, amount: 2, skill: {reed_cutting: 10}, tool: sickle}
    alum_shale: {gives: alum, skill: {chipping: 10}}
    flax_patch: {gives: flax, amount: 1, skill: {farming: 10}, tool: sickle}
  structures:
    barn:
      stages:
        - {name: sills, uses: {stone: 8}, work: 2, skill: {carpentry: 10}}
        - {name: frame, uses: {log: 12, rope: 2}, work: 60}
        - {name: thatch, uses: {reed: 8}, work: 4, skill: {thatching: 10}}
  stations:
    mordant_tub: {}
  recipes:
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
