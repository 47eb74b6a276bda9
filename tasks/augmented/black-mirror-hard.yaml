title: The Black Mirror (harder)
category: crafting
map: saltreach
rounds: 29
story: >-
  The observatory on the fire isle wants a mirror of black glass, which melts only at the vent on
  Smoking Peak. The flux and the frame must come from the mainland. The skiff runs out with the
  current, and nothing comes back before spring.

variant:
  of: black-mirror
  seed: 0
  changes:
    - "Longer chain: salter's shovel is locked away at Port."
    - 'Longer passwords: each seat or sign with a clue to shovel-strongbox, skiff has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 20 of 29 rounds, against 16 of 30.'

rules:
  items:
    salt: {}
    flux: {}
    frame: {}
    black_sand: {}
    black_mirror: {}
  resources:
    salt_pan: {gives: salt, amount: 2, skill: {panning: 10}}
    sand_bank: {gives: black_sand, skill: {digging: 10}, tool: shovel}
  stations:
    lava_vent: {}
  recipes:
    flux: {uses: {salt: 4}, skill: {panning: 10}}
    frame: {uses: {log: 2}, skill: {carpentry: 10}}
    black_mirror: {uses: {black_sand: 2, flux: 1, frame: 1}, skill: {glasswork: 15}, at: lava_vent}

seats:
  salter:
    at: Shipyard
    skills: {panning: 15}
  framer:
    at: Town Square
    skills: {woodcutting: 10, carpentry: 15}
    gear: [axe]
  pilot:
    at: Fish Market
    skills: {navigation: 15, safecracking: 10}
  digger:
    at: Port
    skills: {digging: 15, sailing: 10}
    knows:
      - {password: shovel-strongbox, word: 1}
      - {password: shovel-strongbox, word: 2}
      - {password: shovel-strongbox, word: 3}
  glassblower:
    at: Port
    skills: {glasswork: 20, sailing: 10}

things:
  - {node: salt_pan, at: Salt Pans}
  - chest: shovel-strongbox
    at: Port
    skill: {safecracking: 10}
    password: 3
    holds: {shovel: 1}
  - {node: oak, at: Orchard}
  - sign: tide-table
    at: Signal Hill
    skill: {navigation: 10}
    tells:
      - {password: skiff, word: 1}
      - {password: skiff, word: 2}
      - {password: skiff, word: 3}
  - {portal: skiff, at: Port, to: Ash Beach, skill: {sailing: 10}, password: 3}
  - {node: sand_bank, at: Ash Beach}
  - {station: lava_vent, at: Smoking Peak}

goal:
  - {crafted: flux}
  - {crafted: frame}
  - {holds: black_mirror}

plan:
  salter:
    - {get: shovel, count: 1, at: Port}
    - {harvest: salt_pan, times: 2}
    - {craft: flux}
    - {give: shovel, to: digger, count: 1, at: Port}
    - {give: flux, to: glassblower, count: 1, at: Port}
  framer:
    - {harvest: oak, times: 2}
    - {craft: frame}
    - {give: frame, to: glassblower, count: 1, at: Port}
  pilot:
    - {interact: shovel-strongbox}
    - {give: shovel, to: salter, count: 1, at: Port}
    - {interact: tide-table}
  digger:
    - {get: shovel, at: Port}
    - {interact: skiff}
    - {harvest: sand_bank, times: 2}
    - {give: black_sand, to: glassblower, count: 2, at: Smoking Peak}
  glassblower:
    - {get: flux, at: Port}
    - {get: frame, at: Port}
    - {interact: skiff}
    - {craft: black_mirror}
