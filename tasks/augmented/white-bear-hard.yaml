title: The White Bear (harder)
category: combat
map: frostmere
rounds: 45
story: >-
  A white bear has driven the wolves from their den and now comes for the sledge dogs. No lone
  hunter can wear it down. The village will not let the hunt end without salve laid by for the
  wounded, and the ground up there is rotten with thaw.

variant:
  of: white-bear
  seed: 0
  changes:
    - "Longer chain: harpooner's spear is locked away at Crystal Crag."
    - 'Hidden place: only a sign that gatherer can read says where moss_bank is.'
    - 'Decoy: nothing needs tin_key, which apothecary can make of tin_nugget that harpooner can gather.'
    - 'Longer passwords: each seat or sign with a clue to spear-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 25 of 45.'

seats:
  hunter:
    at: Harbour
    skills: {combat: 20}
    gear: [spear, leather_vest]
  harpooner:
    at: Fishing Pier
    skills: {panning: 10, combat: 20}
    knows:
      - {password: spear-strongbox, word: 1}
      - {password: spear-strongbox, word: 2}
      - {password: spear-strongbox, word: 3}
  gatherer:
    at: Trading Post
    skills: {safecracking: 10, wayfinding: 10, herbalism: 15}
  apothecary:
    at: Trading Post
    skills: {physic: 15, casting: 10}

things:
  - node: moss_bank
    count: 3
    at_one_of: [Flax Fields, Ice Lake, Stone Quarry]
    hidden: true
  - chest: spear-strongbox
    at: Crystal Crag
    skill: {safecracking: 10}
    password: 3
    holds: {spear: 1}
  - {station: casting_bench, at: Ice Lake}
  - {monster: white_bear, at: Wolf Den}
  - sign: moss-bank-trail
    at: Harbour
    skill: {wayfinding: 10}
    tells: [location: moss_bank-1, location: moss_bank-2, location: moss_bank-3]
  - {node: tin_lode, at: Lighthouse Point}

goal:
  - {crafted: salve, count: 2}
  - {defeated: white_bear}

events:
  - {after_round: 5, says: The snow crust gives way., knocks_out: [harpooner]}

rules:
  items:
    tin_key: {}
    moss: {}
    salve: {heals: 45}
    smelling_salts: {revives: 60, skill: {physic: 10}}
    tin_nugget: {}
  recipes:
    salve: {uses: {moss: 1}, skill: {physic: 10}}
    smelling_salts: {uses: {moss: 2}, skill: {physic: 10}}
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
  resources:
    moss_bank: {gives: moss, skill: {herbalism: 10}, harvests: 2, regrows: 0}
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  monsters:
    white_bear: {hp: 75, damage: 7, heals: 21, boss: true, chases: 2}
  stations:
    casting_bench: {}
