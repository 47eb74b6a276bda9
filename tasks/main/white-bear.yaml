# A fall takes out one of the two hunters that the boss needs, and the moss that was meant for
# salve is suddenly wanted for salts.
title: The White Bear
category: combat
map: frostmere
rounds: 45
story: >-
  A white bear has driven the wolves from their den and now comes for the sledge dogs. No lone
  hunter can wear it down. The village will not let the hunt end without salve laid by for the
  wounded, and the ground up there is rotten with thaw.

seats:
  hunter:
    at: Harbour
    skills: {combat: 20}
    gear: [spear, leather_vest]
  harpooner:
    at: Fishing Pier
    skills: {combat: 20}
    gear: [spear]
  gatherer:
    at: Trading Post
    skills: {herbalism: 15}
  apothecary:
    at: Trading Post
    skills: {physic: 15}

things:
  - {node: moss_bank, at: Ice Lake, count: 3}
  - {monster: white_bear, at: Wolf Den}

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
  recipes:
    salve: {uses: {moss: 1}, skill: {physic: 10}}
    smelling_salts: {uses: {moss: 2}, skill: {physic: 10}}
  resources:
    moss_bank: {gives: moss, skill: {herbalism: 10}, harvests: 2, regrows: 0}
  monsters:
    white_bear: {hp: 75, damage: 7, heals: 21, boss: true, chases: 2}
