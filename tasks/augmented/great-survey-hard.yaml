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
    - "Longer chain: squid-fisher's fishing_rod is locked away at Trading Post."
    - 'Longer chain: snow_cairn needs pitch, which draughtsman makes of resin that forester gathers.'
    - 'Hidden place: only a sign that mountaineer can read says where squid_pool is.'
    - 'Longer passwords: each seat or sign with a clue to fishing-rod-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 33 of 48 rounds, against 32 of 55.'

seats:
  draughtsman:
    at: Trading Post
    skills: {drawing: 20, boiling: 10}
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
    skills: {cairn_building: 15}
    bag: {stone: 3}
  coast-pilot:
    at: Harbour
    skills: {pilotage: 15}
  fen-guide:
    at: Harbour
    skills: {fencraft: 15, safecracking: 10}
  forester:
    at: Harbour
    skills: {tapping: 10, forestry: 15}
  mountaineer:
    at: Harbour
    skills: {wayfinding: 10, climbing: 15}
    knows:
      - {password: fishing-rod-strongbox, word: 1}
      - {password: fishing-rod-strongbox, word: 2}
      - {password: fishing-rod-strongbox, word: 3}
  snow-guide:
    at: Harbour
    skills: {snowcraft: 15}
  ink-maker:
    at: Harbour
    skills: {ink_making: 15}
  squid-fisher:
    at: Harbour
    skills: {fishing: 15}

things:
  - chest: fishing-rod-strongbox
    at: Trading Post
    skill: {safecracking: 10}
    password: 3
    holds: {fishing_rod: 1}
  - {site: point_cairn, at: Lighthouse Point}
  - {station: pitch_kettle, at: Hunting Grounds}
  - {site: fen_cairn, at: Clay Banks}
  - sign: squid-pool-trail
    at: Fishing Pier
    skill: {wayfinding: 10}
    tells: [location: squid_pool-1]
  - {node: resin_tree, at: Trading Post}
  - {site: ridge_cairn, at: Pine Ridge}
  - {site: crag_cairn, at: Crystal Crag}
  - {site: snow_cairn, at: Hunting Grounds}
  - {node: flax_patch, at: Flax Fields}
  - {node: squid_pool, at_one_of: [Fishing Pier, Trading Post, Workshops], hidden: true}
  - {station: map_table, at: Trading Post}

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
    resin: {}
    ink: {}
    coast_map: {}
    point_sighting: {}
    fen_sighting: {}
    ridge_sighting: {}
    pitch: {}
    crag_sighting: {}
    snow_sighting: {}
  stations:
    pitch_kettle: {}
    map_table: {}
    point_mark: {}
    fen_mark: {}
    ridge_mark: {}
    crag_mark: {}
    snow_mark: {}
  resources:
    squid_pool: {gives: squid, skill: {fishing: 10}, tool: fishing_rod}
    resin_tree: {gives: resin, skill: {tapping: 10}}
  recipes:
    sheet: {uses: {flax: 2}, makes: 5, skill: {ruling: 10}}
    ink: {uses: {squid: 2}, skill: {ink_making: 10}}
    point_sighting: {uses: {sheet: 1}, skill: {pilotage: 10}, at: point_mark}
    fen_sighting: {uses: {sheet: 1}, skill: {fencraft: 10}, at: fen_mark}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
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
      stages: [{name: cairn, uses: {stone: 3, pitch: 1}, work: 1, skill: {cairn_building: 10}}]
