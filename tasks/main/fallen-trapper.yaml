# A rescue that the rescuers need: the only shelter opens to a word that the fallen seat knows, so
# running for cover first, or splitting the salts from the medic, is fatal.
title: The Fallen Trapper
category: survival
map: frostmere
rounds: 30
story: >-
  A blizzard has caught two travellers on the ice, and it will blow until round 18. The only fire
  for miles is inside the temple. The trapper who tends it went out this morning and lies
  senseless in the Hunting Grounds.

cold: 7

seats:
  medic: {at: Trading Post, skills: {healing: 15}, hp: 20}
  porter:
    at: Ice Lake
    skills: {strength: 15}
    bag: {smelling_salts: 1}
    hp: 20
    brief: The medicine chest is in your pack.
  trapper: {at: Hunting Grounds, knocked_out: true, hp: 40, knows: [{password: temple-door}]}

things:
  - {gate: temple-door, at: Temple Door, password: 1, skill: {strength: 10}}
  - {station: campfire, at: [74, 15]}

goal:
  - {activated: temple-door}
  - {reached: Sanctum, count: 3}

constraints: {alive: [medic, porter], until: 18}
