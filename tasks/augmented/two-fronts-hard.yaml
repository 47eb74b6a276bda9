title: Two Fronts (harder)
category: combat
map: saltreach
rounds: 45
story: >-
  On one morning a roc has come down on the orchard and a king crab has crawled into the salt pans.
  The militia's arms are in the bonded warehouse, and the harbourmaster, who set its phrase, is at
  sea. The fruit and the salt will not last long.

variant:
  of: two-fronts
  seed: 0
  changes:
    - "Longer chain: storekeeper's warehouse_key is locked away at Fish Market."
    - 'Hidden place: only a sign that mauler can read says where warehouse-key-strongbox is.'
    - 'Longer passwords: each seat or sign with a clue to bond-door, warehouse-key-strongbox has at least 3 of the words.'
    - 'Deadline: checkpoint 1 is due in round 36, not 30.'
    - 'Deadline: checkpoint 2 is due in round 45, not 29.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 20 of 35.'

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
    knows:
      - {password: warehouse-key-strongbox, word: 1}
      - {password: warehouse-key-strongbox, word: 2}
      - {password: warehouse-key-strongbox, word: 3}
  mauler:
    count: 2
    at: Shipyard
    skills: {combat: 16, strength: 15, wayfinding: 10, safecracking: 10}

things:
  - sign: day-book
    at: Fish Market
    skill: {shorthand: 10}
    tells:
      - {password: bond-door, word: 1}
      - {password: bond-door, word: 2}
      - {password: bond-door, word: 3}
  - {gate: bond-door, at: Warehouse Door, key: warehouse_key, password: 3}
  - sign: warehouse-key-strongbox-trail
    at: Pearl Beach
    skill: {wayfinding: 10}
    tells: [location: warehouse-key-strongbox]
  - {pile: arms-rack, at: Warehouse, holds: {longbow: 2, maul: 2}}
  - {monster: roc, at: Orchard}
  - {monster: king_crab, at: Salt Pans}
  - chest: warehouse-key-strongbox
    skill: {safecracking: 10}
    password: 3
    holds: {warehouse_key: 1}
    at_one_of: [Fish Market, Pearl Beach, Town Square]
    hidden: true

goal:
  - {defeated: roc, owner: archer, by_round: 36}
  - {defeated: king_crab, owner: mauler, by_round: 45}

rules:
  items:
    warehouse_key: {}
    longbow: {slot: weapon, damage: 12, skill: {archery: 10}}
    maul: {slot: weapon, damage: 12, skill: {strength: 10}}
  monsters:
    roc: {hp: 66, damage: 8, heals: 26, boss: true, only_hurt_by: longbow}
    king_crab: {hp: 70, damage: 8, heals: 26, boss: true, only_hurt_by: maul}
