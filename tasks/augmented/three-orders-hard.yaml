title: Three Orders, One Saw (harder)
category: crafting
map: frostmere
rounds: 28
story: >-
  The yard has promised a sledge to the mail, a barrel to the herring boat and a skiff to the
  harbour pilot. They leave on different days. All three are made of planks, and there is one
  sawyer.

variant:
  of: three-orders
  seed: 0
  changes:
    - "Longer chain: miner's pickaxe is locked away at Trading Post."
    - 'Longer passwords: each seat or sign with a clue to pickaxe-strongbox has at least 3 of the words.'
    - 'Deadline: checkpoint 2 is due in round 23, not 19.'
    - 'Deadline: checkpoint 3 is due in round 28, not 22.'
    - 'Less slack: the slowest scripted win takes 19 of 28 rounds, against 15 of 25.'

rules:
  items:
    hoop: {}
    pitch: {}
    barrel: {}
    sledge: {}
    skiff: {}
  resources:
    tar_pit: {gives: pitch, skill: {digging: 10}, tool: shovel}
  stations:
    slipway: {}
  recipes:
    hoop: {uses: {iron_ore: 1}, skill: {smithing: 10}, at: anvil}
    barrel: {uses: {plank: 2, hoop: 2}, skill: {coopering: 10}}
    sledge: {uses: {plank: 4, rope: 2}, skill: {sledge_making: 10}}
    skiff: {uses: {plank: 10, pitch: 3, rope: 1}, skill: {boatbuilding: 10}, at: slipway}

seats:
  woodcutter:
    count: 2
    at: Ice Lake
    skills: {woodcutting: 15}
    gear: [axe]
  sawyer:
    at: Workshops
    skills: {carpentry: 15}
  miner:
    at: Workshops
    skills: {mining: 15}
    knows:
      - {password: pickaxe-strongbox, word: 1}
      - {password: pickaxe-strongbox, word: 2}
      - {password: pickaxe-strongbox, word: 3}
  smith:
    at: Harbour
    skills: {smithing: 15}
  ropemaker:
    at: Harbour
    skills: {farming: 10, weaving: 15}
    gear: [sickle]
  tar-digger:
    at: Harbour
    skills: {safecracking: 10, digging: 15}
    gear: [shovel]
  cooper:
    at: Workshops
    skills: {coopering: 15}
  sledgewright:
    at: Trading Post
    skills: {sledge_making: 15}
  boatwright:
    at: Harbour
    skills: {boatbuilding: 15}

things:
  - {node: pine, at: Pine Ridge, count: 2}
  - {node: iron_vein, at: Stone Quarry}
  - chest: pickaxe-strongbox
    at: Trading Post
    skill: {safecracking: 10}
    password: 3
    holds: {pickaxe: 1}
  - {node: flax_patch, at: Flax Fields, count: 2}
  - {node: tar_pit, at: Clay Banks}
  - {station: workbench, at: Trading Post}
  - {station: anvil, at: Workshops}
  - {station: slipway, at: Lighthouse Point}

goal:
  - {crafted: sledge, by_round: 17}
  - {crafted: barrel, by_round: 23}
  - {crafted: skiff, by_round: 28}
