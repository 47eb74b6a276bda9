title: The Fallen Trapper (harder)
category: survival
map: frostmere
rounds: 26
story: >-
  A blizzard has caught two travellers on the ice, and it will blow until round 18. The only fire
  for miles is inside the temple. The trapper who tends it went out this morning and lies senseless
  in the Hunting Grounds.
cold: 7

variant:
  of: fallen-trapper
  seed: 0
  changes:
    - "Longer chain: porter's smelling_salts is locked away at Pine Ridge."
    - 'Longer passwords: each seat or sign with a clue to temple-door, smelling-salts-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 18 of 26 rounds, against 18 of 30.'

seats:
  medic:
    at: Trading Post
    skills: {healing: 15, safecracking: 10}
    hp: 20
  porter:
    at: Ice Lake
    skills: {strength: 15}
    hp: 20
    knows:
      - {password: smelling-salts-strongbox, word: 1}
      - {password: smelling-salts-strongbox, word: 2}
      - {password: smelling-salts-strongbox, word: 3}
  trapper:
    at: Hunting Grounds
    knocked_out: true
    hp: 40
    knows:
      - {password: temple-door, word: 1}
      - {password: temple-door, word: 2}
      - {password: temple-door, word: 3}

things:
  - {gate: temple-door, at: Temple Door, password: 3, skill: {strength: 10}}
  - {station: campfire, at: [74, 15]}
  - chest: smelling-salts-strongbox
    at: Pine Ridge
    skill: {safecracking: 10}
    password: 3
    holds: {smelling_salts: 1}

goal:
  - {activated: temple-door}
  - {reached: Sanctum, count: 3}
constraints: {alive: [medic, porter], until: 18}
