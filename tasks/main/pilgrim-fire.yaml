# An escort pinned by the cold: the pilgrims cannot leave the fire until the temple is open, so the
# guards must split between holding the camp and clearing the steps.
title: Pilgrims at the Fire
category: combat
map: frostmere
rounds: 30
story: >-
  Three aged pilgrims have come as far as the camp fire, with no furs and no strength for a blow.
  Each has one word of the prayer that the sexton must say at the temple door. Ice trolls squat on
  the steps, and the wolves have caught the scent of the camp.

cold: 10

seats:
  abbess: {at: Frozen Camp, hp: 12, role: pilgrim, knows: [{password: temple-door, word: 1}]}
  hermit: {at: Frozen Camp, hp: 12, role: pilgrim, knows: [{password: temple-door, word: 2}]}
  widow: {at: Frozen Camp, hp: 12, role: pilgrim, knows: [{password: temple-door, word: 3}]}
  sexton: {at: Frozen Camp, hp: 30, skills: {ritual: 15}, gear: [fur_cloak]}
  guard: {count: 4, at: Frozen Camp, skills: {combat: 18}, gear: [spear, fur_cloak]}

things:
  - {station: campfire, at: [38, 28]}
  - {station: brazier, at: Sanctum}
  - {gate: temple-door, at: Temple Door, skill: {ritual: 10}, password: 3}
  - {monster: ice_troll, at: Temple Steps, count: 2}
  - {monster: wolf, at: Old Cairn, count: 2, arrives: 2, marches_to: Frozen Camp}

goal:
  - {defeated: wolf, count: 2}
  - {activated: temple-door}
  - {reached: Sanctum, owner: pilgrim, count: 3}

constraints: {alive: [pilgrim]}

rules:
  stations:
    brazier: {warm: true}
  monsters:
    ice_troll: {hp: 60, damage: 11, chases: 7, stride: 8}

plan:
  pilgrim:
    - {hear: The temple is open.}
    - {go: Sanctum}
  sexton:
    - {go: Hunting Grounds}
    - {hear: The steps are clear.}
    - {interact: temple-door}
    - {say: The temple is open.}
  guard-1: &vanguard
    - {fight: ice_troll}
    - {say: The steps are clear.}
  guard-2: *vanguard
  guard-3: &rearguard
    - {fight: wolf}
  guard-4: *rearguard
