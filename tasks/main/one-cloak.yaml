# Three errands that only their own seat can run, and one cloak without which none comes back. The
# team must take turns, and those who wait must stay by the fire.
title: One Cloak
category: survival
map: deephold
rounds: 45
story: >-
  A killing frost has filled the halls, and three wardens huddle at the last brazier. The great
  stove would drive it out, but its parts lie in far rooms. They have one fur cloak between them.

cold: 25

rules:
  items:
    flue_valve: {}
    fire_stone: {}
    stove_door: {}
  stations:
    brazier: {warm: true}
  structures:
    great_stove:
      stages:
        - {name: fittings, uses: {flue_valve: 1, fire_stone: 1, stove_door: 1}}

seats:
  diver: {at: Great Hall, skills: {diving: 15}, hp: 10}
  priest: {at: Great Hall, skills: {lore: 15}, hp: 10}
  locksmith: {at: Great Hall, skills: {lockpicking: 15}, gear: [fur_cloak], hp: 10}

things:
  - {station: brazier, at: [48, 53]}
  - {site: great_stove, at: [49, 55]}
  - {chest: tool-locker, at: Workshops, skill: {lockpicking: 10}, holds: {stove_door: 1}}
  - {chest: reliquary, at: Library, skill: {lore: 10}, holds: {fire_stone: 1}}
  - {chest: sunken-crate, at: Cistern, skill: {diving: 10}, holds: {flue_valve: 1}}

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
    - {get: fur_cloak}
    - {interact: reliquary}
    - {give: fur_cloak, to: diver, count: 1, at: Great Hall}
    - {build: great_stove, item: fire_stone}
  diver:
    - {get: fur_cloak}
    - {interact: sunken-crate}
    - {build: great_stove, item: flue_valve}
