title: The Fallen Trapper (harder)
category: survival
map: frostmere
rounds: 26
story: >-
  A blizzard has caught two travellers on the ice, and it will blow until round 18. The only fire
  for miles is inside the temple. The trapper who tends it went out this morning and lies senseless
  in the Hunting Grounds. Part of the team's kit has been locked in a strongbox.
cold: 7

variant:
  of: fallen-trapper
  seed: 0
  changes:
    - "Longer chain: porter's smelling_salts is locked away at Pine Ridge."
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
    knows: [password: smelling-salts-strongbox]
  trapper:
    at: Hunting Grounds
    knocked_out: true
    hp: 40
    knows: [password: temple-door]

things:
  - {gate: temple-door, at: Temple Door, password: 1, skill: {strength: 10}}
  - {station: campfire, at: [74, 15]}
  - chest: smelling-salts-strongbox
    at: Pine Ridge
    skill: {safecracking: 10}
    password: 1
    holds: {smelling_salts: 1}

goal:
  - {activated: temple-door}
  - {reached: Sanctum, count: 3}
constraints: {alive: [medic, porter], until: 18}
