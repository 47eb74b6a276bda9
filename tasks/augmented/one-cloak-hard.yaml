title: One Cloak (harder)
category: survival
map: deephold
rounds: 48
story: >-
  A killing frost has filled the halls, and three wardens huddle at the last brazier. The great
  stove would drive it out, but its parts lie in far rooms. They have one fur cloak between them.
cold: 25

variant:
  of: one-cloak
  seed: 0
  changes:
    - 'Hidden place: only a sign that priest can read says where reliquary is.'
    - 'Decoy: cracked_fur_cloak lies at Market Hall, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 33 of 48 rounds, against 26 of 45.'

rules:
  items:
    flue_valve: {}
    fire_stone: {}
    stove_door: {}
    cracked_fur_cloak: {}
  stations:
    brazier: {warm: true}
  structures:
    great_stove: {stages: [{name: fittings, uses: {flue_valve: 1, fire_stone: 1, stove_door: 1}}]}

seats:
  diver:
    at: Great Hall
    skills: {diving: 15}
    hp: 10
  priest:
    at: Great Hall
    skills: {lore: 15, wayfinding: 10}
    hp: 10
  locksmith:
    at: Great Hall
    skills: {lockpicking: 15}
    gear: [fur_cloak]
    hp: 10

things:
  - {station: brazier, at: [48, 53]}
  - {site: great_stove, at: [49, 55]}
  - {chest: tool-locker, at: Workshops, skill: {lockpicking: 10}, holds: {stove_door: 1}}
  - chest: reliquary
    skill: {lore: 10}
    holds: {fire_stone: 1}
    at_one_of: [Entrance Hall, Library, Throne Room]
    hidden: true
  - {chest: sunken-crate, at: Cistern, skill: {diving: 10}, holds: {flue_valve: 1}}
  - sign: reliquary-trail
    at: Library
    skill: {wayfinding: 10}
    tells: [location: reliquary]
  - {pile: cracked-fur-cloak-heap, at: Market Hall, holds: {cracked_fur_cloak: 3}}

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
