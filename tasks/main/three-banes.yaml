# A chain of kills: each monster drops the only weapon that hurts the next, and the seat that takes
# the loot is never the one that can wield it.
title: Three Banes
category: combat
map: deephold
rounds: 45
story: >-
  Three things took the hold, and each stole the weapon that its neighbour fears. A troll has the
  guardroom, a golem the forge and a wraith the throne. Three exiles have come to take it back.

seats:
  ranger:
    at: Gate Camp
    skills: {combat: 16, archery: 15}
    gear: [fire_bow]
  runesmith:
    at: Entrance Hall
    skills: {combat: 12, runecraft: 15}
  priest:
    at: Great Hall
    skills: {combat: 8, faith: 15}

things:
  - {monster: troll, at: Guardroom}
  - {monster: golem, at: Great Forge}
  - {monster: wraith, at: Throne Room}

goal:
  - {defeated: troll, owner: ranger}
  - {defeated: golem, owner: runesmith}
  - {defeated: wraith, owner: priest}

rules:
  items:
    fire_bow: {slot: weapon, damage: 8, skill: {archery: 10}}
    rune_hammer: {slot: weapon, damage: 12, skill: {runecraft: 10}}
    holy_lantern: {slot: weapon, damage: 14, skill: {faith: 10}}
  monsters:
    troll: {hp: 42, damage: 12, only_hurt_by: fire_bow, drops: {rune_hammer: 1}}
    golem: {hp: 48, damage: 14, only_hurt_by: rune_hammer, drops: {holy_lantern: 1}}
    wraith: {hp: 48, damage: 16, only_hurt_by: holy_lantern}
