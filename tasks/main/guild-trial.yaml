# An all-to-all exchange: each seat makes parts for both others and needs one from each, and each
# holds the word for a neighbour's locker.
title: The Guild's Trial
category: crafting
map: frostmere
rounds: 25
story: >-
  Three apprentices sit their trial on the same day, and the guild passes all or none. Each must
  finish a piece that takes work from the other two. The examiners have locked the materials away
  and shuffled the passwords.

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
  recipes:
    strap: {uses: {hide: 1}, makes: 2, skill: {leatherwork: 10}}
    toggle: {uses: {antler: 1}, makes: 2, skill: {carving: 10}}
    buckle: {uses: {silver: 1}, makes: 2, skill: {silverwork: 10}, at: anvil}
    satchel: {uses: {hide: 1, toggle: 1, buckle: 1}, skill: {leatherwork: 10}, at: workbench}
    hunting_horn: {uses: {antler: 1, strap: 1, buckle: 1}, skill: {carving: 10}, at: workbench}
    bridle: {uses: {silver: 1, strap: 1, toggle: 1}, skill: {silverwork: 10}, at: anvil}

seats:
  saddler: {at: Harbour, skills: {leatherwork: 15}, knows: [{password: antler-locker}]}
  carver: {at: Harbour, skills: {carving: 15}, knows: [{password: silver-locker}]}
  silversmith: {at: Harbour, skills: {silverwork: 15}, knows: [{password: hide-locker}]}

things:
  - {chest: hide-locker, at: Fishing Pier, password: 1, skill: {leatherwork: 10}, holds: {hide: 2}}
  - {chest: antler-locker, at: Ice Lake, password: 1, skill: {carving: 10}, holds: {antler: 2}}
  - chest: silver-locker
    at: Stone Quarry
    password: 1
    skill: {silverwork: 10}
    holds: {silver: 2}
  - {station: workbench, at: Workshops}
  - {station: anvil, at: Workshops}

goal:
  - {holds: satchel, owner: saddler}
  - {holds: hunting_horn, owner: carver}
  - {holds: bridle, owner: silversmith}
