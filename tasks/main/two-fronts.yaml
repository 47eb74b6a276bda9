# One store arms two pairs, who must then part for opposite ends of the coast against two
# deadlines.
title: Two Fronts
category: combat
map: saltreach
rounds: 35
story: >-
  On one morning a roc has come down on the orchard and a king crab has crawled into the salt pans.
  The militia's arms are in the bonded warehouse, and the harbourmaster, who set its word, is at
  sea. The fruit and the salt will not last long.

seats:
  clerk:
    at: Port
    skills: {shorthand: 15}
  storekeeper:
    at: Town Square
    bag: {warehouse_key: 1}
  archer:
    count: 2
    at: Fish Market
    skills: {combat: 16, archery: 15}
  mauler:
    count: 2
    at: Shipyard
    skills: {combat: 16, strength: 15}

things:
  - {sign: day-book, at: Fish Market, skill: {shorthand: 10}, tells: [{password: bond-door}]}
  - {gate: bond-door, at: Warehouse Door, key: warehouse_key, password: 1}
  - {pile: arms-rack, at: Warehouse, holds: {longbow: 2, maul: 2}}
  - {monster: roc, at: Orchard}
  - {monster: king_crab, at: Salt Pans}

goal:
  - {defeated: roc, owner: archer, by_round: 30}
  - {defeated: king_crab, owner: mauler, by_round: 29}

rules:
  items:
    warehouse_key: {}
    longbow: {slot: weapon, damage: 12, skill: {archery: 10}}
    maul: {slot: weapon, damage: 12, skill: {strength: 10}}
  monsters:
    roc: {hp: 66, damage: 8, heals: 26, boss: true, only_hurt_by: longbow}
    king_crab: {hp: 70, damage: 8, heals: 26, boss: true, only_hurt_by: maul}
