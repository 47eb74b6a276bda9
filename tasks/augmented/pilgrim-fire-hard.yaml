title: Pilgrims at the Fire (harder)
category: combat
map: frostmere
rounds: 36
story: >-
  Three aged pilgrims have come as far as the camp fire, with no furs and no strength for a blow.
  Each has one phrase of the prayer that the sexton must say at the temple door. Ice trolls squat on
  the steps, and the wolves have caught the scent of the camp.
cold: 10

variant:
  of: pilgrim-fire
  seed: 0
  changes:
    - "Longer chain: sexton's fur_cloak is locked away at Pine Ridge."
    - 'Longer passwords: each seat or sign with a clue to fur-cloak-strongbox, temple-door has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 25 of 36 rounds, against 18 of 30.'

seats:
  abbess:
    at: Frozen Camp
    hp: 12
    role: pilgrim
    knows:
      - {password: temple-door, word: 1}
      - {password: temple-door, word: 2}
      - {password: temple-door, word: 3}
      - {password: fur-cloak-strongbox, word: 1}
      - {password: fur-cloak-strongbox, word: 2}
      - {password: fur-cloak-strongbox, word: 3}
  hermit:
    at: Frozen Camp
    hp: 12
    role: pilgrim
    knows:
      - {password: temple-door, word: 4}
      - {password: temple-door, word: 5}
      - {password: temple-door, word: 6}
  widow:
    at: Frozen Camp
    hp: 12
    role: pilgrim
    knows:
      - {password: temple-door, word: 7}
      - {password: temple-door, word: 8}
      - {password: temple-door, word: 9}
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
  - chest: fur-cloak-strongbox
    at: Pine Ridge
    skill: {safecracking: 10}
    password: 3
    holds: {fur_cloak: 1}
  - {gate: temple-door, at: Temple Door, skill: {ritual: 10}, password: 9}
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
