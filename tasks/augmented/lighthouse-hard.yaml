title: A Light for the Harbour (harder)
category: construction
map: frostmere
rounds: 43
story: >-
  Three ships broke on the point last winter, and the whole harbour has turned out to raise a
  lighthouse. It goes up in four stages, each fed by its own chain of trades.

variant:
  of: lighthouse
  seed: 0
  changes:
    - 'Hidden place: only a sign that rigger can read says where coal_seam is.'
    - 'Decoy: nothing needs antler_key, which digger can make of antler that potter can gather.'
    - 'Tighter budget: the slowest scripted win takes 30 of 43 rounds, against 28 of 50.'

seats:
  quarrier:
    count: 3
    at: Harbour
    skills: {mining: 5}
    gear: [pickaxe]
  mason:
    count: 2
    at: Harbour
    skills: {masonry: 15}
  digger:
    count: 2
    at: Harbour
    skills: {digging: 15, whittling: 10}
    gear: [shovel]
  potter:
    count: 2
    at: Workshops
    skills: {pottery: 15, beachcombing: 10}
  woodcutter:
    at: Trading Post
    skills: {woodcutting: 15}
    gear: [axe]
  carpenter:
    at: Workshops
    skills: {carpentry: 15}
  miner:
    count: 2
    at: Workshops
    skills: {mining: 25}
    gear: [pickaxe]
  smelter:
    at: Workshops
    skills: {smelting: 15}
  smith:
    at: Workshops
    skills: {smithing: 15}
  farmer:
    at: Harbour
    skills: {farming: 15}
    gear: [sickle]
  ropemaker:
    at: Harbour
    skills: {weaving: 15}
  rigger:
    count: 2
    at: Trading Post
    skills: {building: 15, wayfinding: 10}
  glassmaker:
    at: Trading Post
    skills: {glasswork: 15}

things:
  - {site: lighthouse, at: Lighthouse Point}
  - {node: boulder, at: Stone Quarry, count: 4}
  - {node: iron_vein, at: Crystal Crag}
  - {node: coal_seam, at_one_of: [Crystal Crag, Flax Fields, Stone Quarry], hidden: true}
  - sign: coal-seam-trail
    at: Workshops
    skill: {wayfinding: 10}
    tells: [location: coal_seam-1]
  - {node: crystal_cluster, at: Crystal Crag, count: 2}
  - {node: antler_heap, at: Hunting Grounds}
  - {node: clay_pit, at: Clay Banks, count: 3}
  - {node: pine, at: Pine Ridge, count: 3}
  - {node: flax_patch, at: Flax Fields, count: 3}
  - {station: kiln, at: Workshops}
  - {station: workbench, at: Workshops}
  - {station: furnace, at: Workshops}
  - {station: anvil, at: Workshops}
  - {station: carving_bench, at: Lighthouse Point}

goal:
  - {built: lighthouse}

rules:
  items:
    antler_key: {}
    antler: {}
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
