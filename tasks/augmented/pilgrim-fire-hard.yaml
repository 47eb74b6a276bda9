title: Pilgrims at the Fire (harder)
category: combat
map: frostmere
rounds: 36
story: >-
  Three aged pilgrims have come as far as the camp fire, with no furs and no strength for a blow.
  Each has one word of the prayer that the sexton must say at the temple door. Ice trolls squat on
  the steps, and the wolves have caught the scent of the camp. Part of the team's kit has been
  locked in a strongbox.
cold: 10

variant:
  of: pilgrim-fire
  seed: 0
  changes:
    - "Longer chain: sexton's fur_cloak is locked away at Pine Ridge."
    - 'Less slack: the slowest scripted win takes 25 of 36 rounds, against 18 of 30.'

seats:
  abbess:
    at: Frozen Camp
    hp: 12
    role: pilgrim
    knows: [{password: temple-door, word: 1}, password: fur-cloak-strongbox]
  hermit:
    at: Frozen Camp
    hp: 12
    role: pilgrim
    knows: [{password: temple-door, word: 2}]
  widow:
    at: Frozen Camp
    hp: 12
    role: pilgrim
    knows: [{password: temple-door, word: 3}]
  sexton:
    at: Frozen Camp
    hp: 30
    skills: {ritual: 15}
  guard:
    count: 4
    at: Frozen Camp
    skills: {combat: 18, safecracking: 10}
    gear: [spear, fur_cloak]

things:
  - {station: campfire, at: [38, 28]}
  - {station: brazier, at: Sanctum}
  - {gate: temple-door, at: Temple Door, skill: {ritual: 10}, password: 3}
  - {monster: ice_troll, at: Temple Steps, count: 2}
  - {monster: wolf, at: Old Cairn, count: 2, arrives: 2, marches_to: Frozen Camp}
  - chest: fur-cloak-strongbox
    at: Pine Ridge
    skill: {safecracking: 10}
    password: 1
    holds: {fur_cloak: 1}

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
    - {get: fur_cloak, count: 1, at: Pine Ridge}
    - {go: Hunting Grounds}
    - {hear: The steps are clear.}
    - {interact: temple-door}
    - {say: The temple is open.}
  guard-1:
    - {interact: fur-cloak-strongbox}
    - {give: fur_cloak, to: sexton, count: 1, at: Pine Ridge}
    - {fight: ice_troll}
    - {say: The steps are clear.}
  guard-2:
    - {fight: ice_troll}
    - {say: The steps are clear.}
  guard-3:
    - {fight: wolf}
  guard-4:
    - {fight: wolf}
