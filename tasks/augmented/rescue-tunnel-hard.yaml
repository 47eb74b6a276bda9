title: Digging from Both Ends (harder)
category: construction
map: deephold
rounds: 39
story: >-
  The Deep Shaft has fallen in with two of the shift below it. It will be safe to pass only when it
  has been shored from above and from below. The mine's stores are kept locked, and voices still
  carry through the rubble.

variant:
  of: rescue-tunnel
  seed: 0
  changes:
    - "Longer chain: woodcutter's axe is locked away at Entrance Hall."
    - 'Longer passwords: each seat or sign with a clue to axe-strongbox, upper-store, lower-store has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 27 of 39 rounds, against 19 of 35.'

seats:
  hewer:
    at: Still Lake
    skills: {mining: 15}
    gear: [pickaxe]
    knows:
      - {password: upper-store, word: 1}
      - {password: upper-store, word: 2}
      - {password: upper-store, word: 3}
  timberer:
    at: Silver Lode
    skills: {shoring: 15}
    knows:
      - {password: axe-strongbox, word: 1}
      - {password: axe-strongbox, word: 2}
      - {password: axe-strongbox, word: 3}
  woodcutter:
    at: Goat Pasture
    skills: {woodcutting: 15}
    knows:
      - {password: lower-store, word: 1}
      - {password: lower-store, word: 2}
      - {password: lower-store, word: 3}
  engineer:
    at: Great Hall
    skills: {engineering: 15, safecracking: 10}

things:
  - {gate: rubble, at: Deep Shaft, opened_by: [upper_shoring, lower_shoring]}
  - {site: upper_shoring, at: Iron Gallery}
  - {site: lower_shoring, at: Silver Lode}
  - {node: pine, at: Mine Head, count: 2}
  - {node: boulder, at: Crystal Cavern, count: 2}
  - chest: axe-strongbox
    at: Entrance Hall
    skill: {safecracking: 10}
    password: 3
    holds: {axe: 1}
  - chest: upper-store
    at: Workshops
    skill: {engineering: 10}
    password: 3
    holds: {jack: 2}
  - chest: lower-store
    at: Still Lake
    skill: {shoring: 10}
    password: 3
    holds: {pit_prop: 4}

goal:
  - {built: lower_shoring}
  - {built: upper_shoring}
  - {reached: Coal Gallery, owner: hewer}
  - {reached: Coal Gallery, owner: timberer}

rules:
  items:
    jack: {}
    pit_prop: {}
  structures:
    upper_shoring:
      stages: [{name: crib, uses: {log: 6, jack: 2}, work: 2, skill: {engineering: 10}}]
    lower_shoring:
      stages:
        - {name: pack, uses: {stone: 6}, work: 1, skill: {shoring: 10}}
        - {name: props, uses: {pit_prop: 4}, work: 2, skill: {shoring: 10}}
