# One workpiece goes back and forth between two trades, and each return needs oil that a third
# seat's reading unlocks.
title: Folded Steel
category: crafting
map: sunscar
rounds: 30
story: >-
  The old swordmaker died with the governor's sabre not begun. Its steel must be hammered and
  quenched by turns, and nobody left in the shop can do both. His quenching oil is still locked
  up, and his daybook is clasped shut.

rules:
  items:
    steel_cake: {}
    quenching_oil: {}
    clasp_key: {}
    ray_skin: {}
    billet: {}
    hard_billet: {}
    raw_blade: {}
    tempered_blade: {}
    sabre: {}
  stations:
    trough: {}
  recipes:
    billet: {uses: {steel_cake: 1}, skill: {smithing: 15}, at: anvil}
    hard_billet: {uses: {billet: 1, quenching_oil: 1}, skill: {tempering: 15}, at: trough}
    raw_blade: {uses: {hard_billet: 1}, skill: {smithing: 15}, at: anvil}
    tempered_blade: {uses: {raw_blade: 1, quenching_oil: 1}, skill: {tempering: 15}, at: trough}
    sabre: {uses: {tempered_blade: 1, ray_skin: 1}, skill: {hilting: 10}}

seats:
  hammerer: {at: Caravanserai, skills: {smithing: 20}, bag: {steel_cake: 1}}
  temperer: {at: Artisan Quarter, skills: {tempering: 20}}
  hilter:
    at: Bazaar
    skills: {hilting: 15}
    bag: {clasp_key: 1, ray_skin: 1}
    brief: The swordmaker left you the small key that he wore round his neck.

things:
  - {station: anvil, at: Artisan Quarter}
  - {station: trough, at: Bazaar}
  - {sign: daybook, at: Caravanserai, key: clasp_key, tells: [{password: oil-locker}]}
  - chest: oil-locker
    at: Cistern
    password: 1
    skill: {tempering: 10}
    holds: {quenching_oil: 2}

goal:
  - {crafted: hard_billet}
  - {crafted: tempered_blade}
  - {holds: sabre}
