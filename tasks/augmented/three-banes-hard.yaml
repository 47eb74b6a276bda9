title: Three Banes (harder)
category: combat
map: deephold
rounds: 52
story: >-
  Three things took the hold, and each stole the weapon that its neighbour fears. A troll has the
  guardroom, a golem the forge and a wraith the throne. Three exiles have come to take it back. Part
  of the team's kit has been locked in a strongbox.

variant:
  of: three-banes
  seed: 0
  changes:
    - "Longer chain: ranger's fire_bow is locked away at Guardroom."
    - 'Decoy: cracked_rune_hammer lies at Throne Room, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 36 of 52 rounds, against 25 of 45.'

seats:
  ranger:
    at: Gate Camp
    skills: {combat: 16, archery: 15}
    knows: [password: fire-bow-strongbox]
  runesmith:
    at: Entrance Hall
    skills: {combat: 12, runecraft: 15, safecracking: 10}
  priest:
    at: Great Hall
    skills: {combat: 8, faith: 15}

things:
  - {monster: troll, at: Guardroom}
  - {monster: golem, at: Great Forge}
  - {monster: wraith, at: Throne Room}
  - chest: fire-bow-strongbox
    at: Guardroom
    skill: {safecracking: 10}
    password: 1
    holds: {fire_bow: 1}
  - {pile: cracked-rune-hammer-heap, at: Throne Room, holds: {cracked_rune_hammer: 3}}

goal:
  - {defeated: troll, owner: ranger}
  - {defeated: golem, owner: runesmith}
  - {defeated: wraith, owner: priest}

rules:
  items:
    fire_bow: {slot: weapon, damage: 8, skill: {archery: 10}}
    rune_hammer: {slot: weapon, damage: 12, skill: {runecraft: 10}}
    holy_lantern: {slot: weapon, damage: 14, skill: {faith: 10}}
    cracked_rune_hammer: {}
  monsters:
    troll: {hp: 42, damage: 12, only_hurt_by: fire_bow, drops: {rune_hammer: 1}}
    golem: {hp: 48, damage: 14, only_hurt_by: rune_hammer, drops: {holy_lantern: 1}}
    wraith: {hp: 48, damage: 16, only_hurt_by: holy_lantern}
