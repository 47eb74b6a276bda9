title: Change of Shift (harder)
category: coordination
map: deephold
rounds: 40
story: >-
  The night shift is due at the Great Forge, and the day shift wants to get up to the pasture and
  the open air. The furnace must be stoked by whoever takes over. Everyone uses the Great Gate; the
  old door to the mine has been locked for years.

variant:
  of: shift-change
  seed: 0
  changes:
    - 'Longer chain: forge-door needs antler_key, which day-striker makes of antler that day-smith gathers.'
    - 'Longer passwords: each seat or sign with a clue to forge-door has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 16 of 30.'

seats:
  day-smith:
    at: Workshops
    role: day-shift
    skills: {lockpicking: 15, beachcombing: 10}
  day-striker:
    at: Library
    role: day-shift
    skills: {whittling: 10}
  night-smith:
    at: Pine Slope
    role: night-shift
    skills: {stoking: 15}
  night-striker:
    at: Pine Slope
    role: night-shift
  old-collier:
    at: Pine Slope
    role: night-shift
    brief: You worked the mine when its door was still in use.
    knows:
      - {password: forge-door, word: 1}
      - {password: forge-door, word: 2}
      - {password: forge-door, word: 3}

things:
  - {gate: great-gate, at: Great Gate, opens_in_round: 1}
  - {station: carving_bench, at: Barracks}
  - gate: forge-door
    at: Forge Door
    skill: {lockpicking: 10}
    password: 3
    key: antler_key
  - {node: antler_heap, at: Guardroom}
  - {lever: furnace-damper, at: Great Forge, skill: {stoking: 10}}

goal:
  - {reached: Great Forge, owner: night-shift, count: 3}
  - {reached: Goat Pasture, owner: day-shift, count: 2}
  - {activated: furnace-damper}

events:
  - {after_round: 2, says: The lintel of the Great Gate comes down., ruins: [great-gate]}

rules:
  items:
    antler_key: {}
    antler: {}
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
