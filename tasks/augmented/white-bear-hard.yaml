title: The White Bear (harder)
category: combat
map: frostmere
rounds: 42
story: >-
  A white bear has driven the wolves from their den and now comes for the sledge dogs. No lone
  hunter can wear it down. The village will not let the hunt end without salve laid by for the
  wounded, and the ground up there is rotten with thaw. Part of the team's kit has been locked in a
  strongbox.

variant:
  of: white-bear
  seed: 0
  changes:
    - "Longer chain: harpooner's spear is locked away at Crystal Crag."
    - 'Decoy: cracked_moss lies at Hunting Grounds, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 29 of 42 rounds, against 25 of 45.'

seats:
  hunter:
    at: Harbour
    skills: {combat: 20}
    gear: [spear, leather_vest]
  harpooner:
    at: Fishing Pier
    skills: {combat: 20}
    knows: [password: spear-strongbox]
  gatherer:
    at: Trading Post
    skills: {herbalism: 15, safecracking: 10}
  apothecary:
    at: Trading Post
    skills: {physic: 15}

things:
  - {node: moss_bank, at: Ice Lake, count: 3}
  - {monster: white_bear, at: Wolf Den}
  - chest: spear-strongbox
    at: Crystal Crag
    skill: {safecracking: 10}
    password: 1
    holds: {spear: 1}
  - {pile: cracked-moss-heap, at: Hunting Grounds, holds: {cracked_moss: 3}}

goal:
  - {crafted: salve, count: 2}
  - {defeated: white_bear}

events:
  - {after_round: 5, says: The snow crust gives way., knocks_out: [harpooner]}

rules:
  items:
    moss: {}
    salve: {heals: 45}
    smelling_salts: {revives: 60, skill: {physic: 10}}
    cracked_moss: {}
  recipes:
    salve: {uses: {moss: 1}, skill: {physic: 10}}
    smelling_salts: {uses: {moss: 2}, skill: {physic: 10}}
  resources:
    moss_bank: {gives: moss, skill: {herbalism: 10}, harvests: 2, regrows: 0}
  monsters:
    white_bear: {hp: 75, damage: 7, heals: 21, boss: true, chases: 2}
