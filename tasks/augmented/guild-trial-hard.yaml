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
    hunting_horn: {}
    bridle: {}
    madder_root: {}
    red_dye: {}
  recipes:
    strap: {uses: {hide: 1}, makes: 2, skill: {leatherwork: 10}}
    toggle: {uses: {antler: 1}, makes: 2, skill: {carving: 10}}
    buckle: {uses: {silver: 1}, makes: 2, skill: {silverwork: 10}, at: anvil}
    satchel:
      uses: {hide: 1, toggle: 1, buckle: 1, red_dye: 1}
      skill: {leatherwork: 10}
      at: workbench
    hunting_horn: {uses: {antler: 1, strap: 1, buckle: 1}, skill: {carving: 10}, at: workbench}
    bridle: {uses: {silver: 1, strap: 1, toggle: 1}, skill: {silverwork: 10}, at: anvil}
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}
  stations:
    dye_vat: {}
  resources:
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}

seats:
  saddler:
    at: Harbour
    skills: {leatherwork: 15, dyeing: 10}
    knows: [password: antler-locker]
  carver:
    at: Harbour
    skills: {carving: 15, rootcutting: 10}
    knows: [password: silver-locker]
  silversmith:
    at: Harbour
    skills: {silverwork: 15, wayfinding: 10}
    knows: [password: hide-locker]

things:
  - chest: hide-locker
    at: Fishing Pier
    password: 1
    skill: {leatherwork: 10}
    holds: {hide: 2}
  - chest: antler-locker
    password: 1
    skill: {carving: 10}
    holds: {antler: 2}
    at_one_of: [Flax Fields, Ice Lake, Workshops]
    hidden: true
  - chest: silver-locker
    at: Stone Quarry
    password: 1
    skill: {silverwork: 10}
    holds: {silver: 2}
  - {station: workbench, at: Workshops}
  - {station: anvil, at: Workshops}
  - sign: antler-locker-trail
    at: Stone Quarry
    skill: {wayfinding: 10}
    tells: [location: antler-locker]
  - {node: madder_patch, at: Causeway Head}
  - {station: dye_vat, at: Ice Lake}

goal:
  - {holds: satchel, owner: saddler}
  - {holds: hunting_horn, owner: carver}
  - {holds: bridle, owner: silversmith}
