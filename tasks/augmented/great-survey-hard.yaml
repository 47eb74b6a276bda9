title: The Great Survey (harder)
category: exploration
map: frostmere
rounds: 48
story: >-
  The coast is to be mapped from five survey stations. Each needs a cairn before a sighting can be
  taken from it, and each sighting uses up a ruled sheet. The draughtsman can start the map only
  with all five on the table.

variant:
  of: great-survey
  seed: 0
  changes:
    - 'Longer chain: point_sighting needs mordant, which coast-pilot makes of alum that cairn-builder gathers.'
    - 'Scarcer stock: `amount` of flax_patch falls from 2 to 1.'
    - 'Hidden place: only a sign that squid-fisher can read says where squid_pool is.'
    - 'Tighter budget: the slowest scripted win takes 33 of 48 rounds, against 32 of 55.'

seats:
  draughtsman:
    at: Trading Post
    skills: {drawing: 20}
  stationer:
    at: Trading Post
    skills: {ruling: 15}
  reed-cutter:
    at: Flax Fields
    skills: {farming: 15}
    gear: [sickle]
  cairn-builder:
    count: 5
    at: Workshops
    skills: {cairn_building: 15, chipping: 10}
    bag: {stone: 3}
  coast-pilot:
    at: Harbour
    skills: {pilotage: 15, steeping: 10}
  fen-guide:
    at: Harbour
    skills: {fencraft: 15}
  forester:
    at: Harbour
    skills: {forestry: 15}
  mountaineer:
    at: Harbour
    skills: {climbing: 15}
  snow-guide:
    at: Harbour
    skills: {snowcraft: 15}
  ink-maker:
    at: Harbour
    skills: {ink_making: 15}
  squid-fisher:
    at: Harbour
    skills: {fishing: 15, wayfinding: 10}
    gear: [fishing_rod]

things:
  - {site: point_cairn, at: Lighthouse Point}
  - {site: fen_cairn, at: Clay Banks}
  - {site: ridge_cairn, at: Pine Ridge}
  - {site: crag_cairn, at: Crystal Crag}
  - {site: snow_cairn, at: Hunting Grounds}
  - {node: flax_patch, at: Flax Fields}
  - node: squid_pool
    at_one_of: [Fishing Pier, Lighthouse Point, Stone Quarry]
    hidden: true
  - {station: map_table, at: Trading Post}
  - {node: alum_shale, at: Flax Fields}
  - {station: mordant_tub, at: Fishing Pier}
  - sign: squid-pool-trail
    at: Flax Fields
    skill: {wayfinding: 10}
    tells: [location: squid_pool-1]

goal:
  - {crafted: point_sighting}
  - {crafted: fen_sighting}
  - {crafted: ridge_sighting}
  - {crafted: crag_sighting}
  - {crafted: snow_sighting}
  - {crafted: coast_map}

rules:
  items:
    sheet: {}
    squid: {}
    ink: {}
    coast_map: {}
    point_sighting: {}
    fen_sighting: {}
    ridge_sighting: {}
    crag_sighting: {}
    snow_sighting: {}
    alum: {}
    mordant: {}
  stations:
    map_table: {}
    point_mark: {}
    fen_mark: {}
    ridge_mark: {}
    crag_mark: {}
    snow_mark: {}
    mordant_tub: {}
  resources:
    squid_pool: {gives: squid, skill: {fishing: 10}, tool: fishing_rod}
    alum_shale: {gives: alum, skill: {chipping: 10}}
    flax_patch: {gives: flax, amount: 1, skill: {farming: 10}, tool: sickle}
  recipes:
    sheet: {uses: {flax: 2}, makes: 5, skill: {ruling: 10}}
    ink: {uses: {squid: 2}, skill: {ink_making: 10}}
    point_sighting: {uses: {sheet: 1, mordant: 1}, skill: {pilotage: 10}, at: point_mark}
    fen_sighting: {uses: {sheet: 1}, skill: {fencraft: 10}, at: fen_mark}
    ridge_sighting: {uses: {sheet: 1}, skill: {forestry: 10}, at: ridge_mark}
    crag_sighting: {uses: {sheet: 1}, skill: {climbing: 10}, at: crag_mark}
    snow_sighting: {uses: {sheet: 1}, skill: {snowcraft: 10}, at: snow_mark}
    coast_map:
      uses:
        point_sighting: 1
        fen_sighting: 1
        ridge_sighting: 1
        crag_sighting: 1
        snow_sighting: 1
        ink: 1
      skill: {drawing: 15}
      at: map_table
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
  structures:
    point_cairn:
      becomes: point_mark
      stages: [{name: cairn, uses: {stone: 3}, work: 1, skill: {cairn_building: 10}}]
    fen_cairn:
      becomes: fen_mark
      stages: [{name: cairn, uses: {stone: 3}, work: 1, skill: {cairn_building: 10}}]
    ridge_cairn:
      becomes: ridge_mark
      stages: [{name: cairn, uses: {stone: 3}, work: 1, skill: {cairn_building: 10}}]
    crag_cairn:
      becomes: crag_mark
      stages: [{name: cairn, uses: {stone: 3}, work: 1, skill: {cairn_building: 10}}]
    snow_cairn:
      becomes: snow_mark
      stages: [{name: cairn, uses: {stone: 3}, work: 1, skill: {cairn_building: 10}}]
