title: The Winter Wall (harder)
category: survival
map: frostmere
rounds: 43
story: >-
  The sea wall has a hole in it, and the whole street has turned out to close it. The frost will not
  lift before round 28, and nobody can bear it that long. They thaw at the old stove on the quay,
  beside a new hearth that was never finished.
cold: 6

variant:
  of: dead-stove
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of pine falls from 2 to 1.'
    - "Longer chain: flax-grower's sickle is locked away at Lighthouse Point."
    - 'Longer passwords: each seat or sign with a clue to sickle-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 30 of 43 rounds, against 30 of 50.'

rules:
  stations:
    stove: {warm: true}
  structures:
    new_hearth:
      becomes: stove
      stages: [{name: firebox, uses: {stone: 16, clay: 4}, work: 2, skill: {masonry: 10}}]
    sea_wall:
      stages:
        - {name: piles, uses: {log: 8, rope: 2}, work: 2, skill: {building: 10}}
        - {name: facing, uses: {stone: 16, clay: 8}, work: 4, skill: {masonry: 10}}
  resources:
    pine: {gives: log, amount: 1, skill: {woodcutting: 10}, tool: axe}

seats:
  quarrier:
    count: 4
    at: Harbour
    skills: {mining: 10}
    gear: [pickaxe]
    hp: 50
  woodcutter:
    count: 3
    at: Harbour
    skills: {woodcutting: 15, safecracking: 10}
    gear: [axe]
    hp: 50
  digger:
    count: 3
    at: Harbour
    skills: {digging: 15}
    gear: [shovel]
    hp: 50
  flax-grower:
    at: Harbour
    skills: {farming: 15}
    hp: 50
  ropemaker:
    at: Harbour
    skills: {weaving: 15}
    hp: 50
    knows:
      - {password: sickle-strongbox, word: 1}
      - {password: sickle-strongbox, word: 2}
      - {password: sickle-strongbox, word: 3}
  pile-driver:
    count: 2
    at: Harbour
    skills: {building: 15}
    hp: 50
  mason:
    count: 2
    at: Harbour
    skills: {masonry: 15}
    hp: 50

things:
  - {station: stove, at: [46, 66]}
  - {site: new_hearth, at: [48, 66]}
  - {site: sea_wall, at: [47, 69]}
  - chest: sickle-strongbox
    at: Lighthouse Point
    skill: {safecracking: 10}
    password: 3
    holds: {sickle: 1}
  - {node: boulder, at: Stone Quarry, count: 4}
  - {node: pine, at: Pine Ridge, count: 3}
  - {node: clay_pit, at: Clay Banks, count: 3}
  - {node: flax_patch, at: Flax Fields}

events:
  - {after_round: 6, says: The old stove bursts in the frost., ruins: [stove]}

goal:
  - {built: sea_wall}
constraints: {alive: true, until: 28}
