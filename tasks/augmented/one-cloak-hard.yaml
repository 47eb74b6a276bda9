title: One Cloak (harder)
category: survival
map: deephold
rounds: 46
story: >-
  A killing frost has filled the halls, and three wardens huddle at the last brazier. The great
  stove would drive it out, but its parts lie in far rooms. They have one fur cloak between them.
cold: 25

variant:
  of: one-cloak
  seed: 0
  changes:
    - 'Hidden place: only a sign that priest can read says where reliquary is.'
    - 'Decoy: nothing needs wicker_band, which priest can make of withy that diver can gather.'
    - 'Less slack: the slowest scripted win takes 32 of 46 rounds, against 26 of 45.'

rules:
  items:
    wicker_band: {}
    withy: {}
    flue_valve: {}
    fire_stone: {}
    stove_door: {}
  stations:
    soaking_trough: {}
    brazier: {warm: true}
  structures:
    great_stove: {stages: [{name: fittings, uses: {flue_valve: 1, fire_stone: 1, stove_door: 1}}]}
  resources:
    willow_stand: {gives: withy, skill: {coppicing: 10}}
  recipes:
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}

seats:
  diver:
    at: Great Hall
    skills: {diving: 15, coppicing: 10}
    hp: 10
  priest:
    at: Great Hall
    skills: {basketry: 10, wayfinding: 10, lore: 15}
    hp: 10
  locksmith:
    at: Great Hall
    skills: {lockpicking: 15}
    gear: [fur_cloak]
    hp: 10

things:
  - {station: brazier, at: [48, 53]}
  - {station: soaking_trough, at: Library}
  - {site: great_stove, at: [49, 55]}
  - {chest: tool-locker, at: Workshops, skill: {lockpicking: 10}, holds: {stove_door: 1}}
  - chest: reliquary
    skill: {lore: 10}
    holds: {fire_stone: 1}
    at_one_of: [Entrance Hall, Library, Throne Room]
    hidden: true
  - {node: willow_stand, at: Library}
  - {chest: sunken-crate, at: Cistern, skill: {diving: 10}, holds: {flue_valve: 1}}
  - sign: reliquary-trail
    at: Library
    skill: {wayfinding: 10}
    tells: [location: reliquary]

goal:
  - {activated: tool-locker}
  - {activated: reliquary}
  - {activated: sunken-crate}
  - {built: great_stove}
constraints: {alive: true}

plan:
  locksmith:
    - {interact: tool-locker}
    - {give: fur_cloak, to: priest, count: 1, at: Great Hall}
    - {build: great_stove, item: stove_door}
  priest:
    - {interact: reliquary-trail}
    - {get: fur_cloak}
    - {interact: reliquary}
    - {give: fur_cloak, to: diver, count: 1, at: Great Hall}
    - {build: great_stove, item: fire_stone}
  diver:
    - {get: fur_cloak}
    - {interact: sunken-crate}
    - {build: great_stove, item: flue_valve}
