title: Two Fronts (harder)
category: combat
map: saltreach
rounds: 36
story: >-
  On one morning a roc has come down on the orchard and a king crab has crawled into the salt pans.
  The militia's arms are in the bonded warehouse, and the harbourmaster, who set its word, is at
  sea. The fruit and the salt will not last long. Part of the team's kit has been locked in a
  strongbox.

variant:
  of: two-fronts
  seed: 0
  changes:
    - "Longer chain: storekeeper's warehouse_key is locked away at Fish Market."
    - 'Deadline: checkpoint 1 is due in round 35, not 30.'
    - 'Deadline: checkpoint 2 is due in round 36, not 29.'
    - 'Tighter budget: the slowest scripted win takes 25 of 36 rounds, against 21 of 35.'

seats:
  clerk:
    at: Port
    skills: {shorthand: 15}
  storekeeper:
    at: Town Square
  archer:
    count: 2
    at: Fish Market
    skills: {combat: 16, archery: 15}
    knows: [password: warehouse-key-strongbox]
  mauler:
    count: 2
    at: Shipyard
    skills: {combat: 16, strength: 15, safecracking: 10}

things:
  - sign: day-book
    at: Fish Market
    skill: {shorthand: 10}
    tells: [password: bond-door]
  - {gate: bond-door, at: Warehouse Door, key: warehouse_key, password: 1}
  - {pile: arms-rack, at: Warehouse, holds: {longbow: 2, maul: 2}}
  - {monster: roc, at: Orchard}
  - {monster: king_crab, at: Salt Pans}
  - chest: warehouse-key-strongbox
    at: Fish Market
    skill: {safecracking: 10}
    password: 1
    holds: {warehouse_key: 1}

goal:
  - {defeated: roc, owner: archer, by_round: 35}
  - {defeated: king_crab, owner: mauler, by_round: 36}

rules:
  items:
    warehouse_key: {}
    longbow: {slot: weapon, damage: 12, skill: {archery: 10}}
    maul: {slot: weapon, damage: 12, skill: {strength: 10}}
  monsters:
    roc: {hp: 66, damage: 8, heals: 26, boss: true, only_hurt_by: longbow}
    king_crab: {hp: 70, damage: 8, heals: 26, boss: true, only_hurt_by: maul}
