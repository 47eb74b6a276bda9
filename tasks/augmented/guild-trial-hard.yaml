title: The Guild's Trial (harder)
category: crafting
map: frostmere
rounds: 39
story: >-
  Three apprentices sit their trial on the same day, and the guild passes all or none. Each must
  finish a piece that takes work from the other two. The examiners have locked the materials away
  and shuffled the passwords.

variant:
  of: guild-trial
  seed: 0
  changes:
    - 'Hidden place: only a sign that silversmith can read says where antler-locker is.'
    - 'Longer chain: satchel needs red_dye, which saddler makes of madder_root that carver gathers.'
    - 'Longer passwords: each seat or sign with a clue to hide-locker, antler-locker, silver-locker has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 27 of 39 rounds, against 14 of 25.'

rules:
  items:
    hide: {}
    antler: {}
    silver: {}
    strap: {}
    toggle: {}
    buckle: {}
    satchel: {}
    red_dye: {}
    hunting_horn: {}
    bridle: {}
    madder_root: {}
  recipes:
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}
    strap: {uses: {hide: 1}, makes: 2, skill: {leatherwork: 10}}
    toggle: {uses: {antler: 1}, makes: 2, skill: {carving: 10}}
    buckle: {uses: {silver: 1}, makes: 2, skill: {silverwork: 10}, at: anvil}
    satchel:
      uses: {red_dye: 1, hide: 1, toggle: 1, buckle: 1}
      skill: {leatherwork: 10}
      at: workbench
    hunting_horn: {uses: {antler: 1, strap: 1, buckle: 1}, skill: {carving: 10}, at: workbench}
    bridle: {uses: {silver: 1, strap: 1, toggle: 1}, skill: {silverwork: 10}, at: anvil}
  stations:
    dye_vat: {}
  resources:
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}

seats:
  saddler:
    at: Harbour
    skills: {dyeing: 10, leatherwork: 15}
    knows:
      - {password: antler-locker, word: 1}
      - {password: antler-locker, word: 2}
      - {password: antler-locker, word: 3}
  carver:
    at: Harbour
    skills: {rootcutting: 10, carving: 15}
    knows:
      - {password: silver-locker, word: 1}
      - {password: silver-locker, word: 2}
      - {password: silver-locker, word: 3}
  silversmith:
    at: Harbour
    skills: {silverwork: 15, wayfinding: 10}
    knows:
      - {password: hide-locker, word: 1}
      - {password: hide-locker, word: 2}
      - {password: hide-locker, word: 3}

things:
  - sign: antler-locker-trail
    at: Ice Lake
    skill: {wayfinding: 10}
    tells: [location: antler-locker]
  - chest: hide-locker
    at: Fishing Pier
    password: 3
    skill: {leatherwork: 10}
    holds: {hide: 2}
  - {station: dye_vat, at: Ice Lake}
  - chest: antler-locker
    password: 3
    skill: {carving: 10}
    holds: {antler: 2}
    at_one_of: [Causeway Head, Flax Fields, Ice Lake]
    hidden: true
  - chest: silver-locker
    at: Stone Quarry
    password: 3
    skill: {silverwork: 10}
    holds: {silver: 2}
  - {station: workbench, at: Workshops}
  - {station: anvil, at: Workshops}
  - {node: madder_patch, at: Causeway Head}

goal:
  - {holds: satchel, owner: saddler}
  - {holds: hunting_horn, owner: carver}
  - {holds: bridle, owner: silversmith}
