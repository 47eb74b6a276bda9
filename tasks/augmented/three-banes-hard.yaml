title: Three Banes (harder)
category: combat
map: deephold
rounds: 52
story: >-
  Three things took the hold, and each stole the weapon that its neighbour fears. A troll has the
  guardroom, a golem the forge and a wraith the throne. Three exiles have come to take it back.

variant:
  of: three-banes
  seed: 0
  changes:
    - "Longer chain: ranger's fire_bow is locked away at Guardroom."
    - 'Decoy: nothing needs sealing_wax, which ranger can make of beeswax that runesmith can gather.'
    - 'Longer passwords: each seat or sign with a clue to fire-bow-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 36 of 52 rounds, against 25 of 45.'

seats:
  ranger:
    at: Gate Camp
    skills: {chandlery: 10, combat: 16, archery: 15}
    knows:
      - {password: fire-bow-strongbox, word: 1}
      - {password: fire-bow-strongbox, word: 2}
      - {password: fire-bow-strongbox, word: 3}
  runesmith:
    at: Entrance Hall
    skills: {combat: 12, runecraft: 15, safecracking: 10, beekeeping: 10}
  priest:
    at: Great Hall
    skills: {combat: 8, faith: 15}

things:
  - {node: wild_hive, at: Goat Pasture}
  - chest: fire-bow-strongbox
    at: Guardroom
    skill: {safecracking: 10}
    password: 3
    holds: {fire_bow: 1}
  - {monster: troll, at: Guardroom}
  - {station: dipping_vat, at: Great Hall}
  - {monster: golem, at: Great Forge}
  - {monster: wraith, at: Throne Room}

goal:
  - {defeated: troll, owner: ranger}
  - {defeated: golem, owner: runesmith}
  - {defeated: wraith, owner: priest}

rules:
  items:
    sealing_wax: {}
    fire_bow: {slot: weapon, damage: 8, skill: {archery: 10}}
    rune_hammer: {slot: weapon, damage: 12, skill: {runecraft: 10}}
    beeswax: {}
    holy_lantern: {slot: weapon, damage: 14, skill: {faith: 10}}
  monsters:
    troll: {hp: 42, damage: 12, only_hurt_by: fire_bow, drops: {rune_hammer: 1}}
    golem: {hp: 48, damage: 14, only_hurt_by: rune_hammer, drops: {holy_lantern: 1}}
    wraith: {hp: 48, damage: 16, only_hurt_by: holy_lantern}
  stations:
    dipping_vat: {}
  resources:
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}
  recipes:
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
