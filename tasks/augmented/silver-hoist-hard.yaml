title: Up the Shaft in Two Loads (harder)
category: gathering
map: deephold
rounds: 33
story: >-
  Rockfalls have cut the mine into levels, joined only by a rope and a narrow flue. The mint wants
  one silver ingot soon, as proof, and three in all. The lode gives a little at a time, and the
  forge has no coal.

variant:
  of: silver-hoist
  seed: 0
  changes:
    - "Longer chain: collier's pickaxe is locked away at Coal Gallery."
    - 'Longer chain: pickaxe-strongbox needs tin_key, which hoister makes of tin_nugget that collier gathers.'
    - 'Decoy: nothing needs antler_key, which smelter can make of antler that crawler can gather.'
    - 'Longer passwords: each seat or sign with a clue to pickaxe-strongbox has at least 3 of the words.'
    - 'Deadline: checkpoint 1 is due in round 28, not 13.'
    - 'Less slack: the slowest scripted win takes 23 of 33 rounds, against 18 of 30.'

rules:
  items:
    silver_ore: {}
    antler: {}
    tin_key: {}
    tin_nugget: {}
    silver_ingot: {}
    antler_key: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    silver_vein: {gives: silver_ore, skill: {mining: 20}, tool: pickaxe, harvests: 2, regrows: 9}
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    silver_ingot: {uses: {silver_ore: 2, coal: 1}, skill: {smelting: 15}, at: furnace}
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
  stations:
    carving_bench: {}
    casting_bench: {}

seats:
  hewer:
    count: 2
    at: Silver Lode
    skills: {mining: 25}
    gear: [pickaxe]
  hoister:
    at: Iron Gallery
    skills: {casting: 10, climbing: 15, safecracking: 10}
  collier:
    at: Coal Gallery
    skills: {panning: 10, mining: 10}
  crawler:
    at: Great Forge
    skills: {crawling: 15, beachcombing: 10}
  smelter:
    at: Workshops
    skills: {smelting: 15, whittling: 10}
    knows:
      - {password: pickaxe-strongbox, word: 1}
      - {password: pickaxe-strongbox, word: 2}
      - {password: pickaxe-strongbox, word: 3}

things:
  - {gate: shaft-rubble, at: Deep Shaft, skill: {blasting: 10}}
  - {gate: door-rubble, at: Forge Door, skill: {blasting: 10}}
  - {station: casting_bench, at: Coal Gallery}
  - {gate: adit-rubble, at: Mine Adit, skill: {blasting: 10}}
  - {station: carving_bench, at: Library}
  - {portal: rope-down, at: Iron Gallery, to: Silver Lode, skill: {climbing: 10}}
  - {node: antler_heap, at: Throne Room}
  - {portal: rope-up, at: Silver Lode, to: Iron Gallery, skill: {climbing: 10}}
  - {portal: flue-down, at: Great Forge, to: Iron Gallery, skill: {crawling: 10}}
  - {portal: flue-up, at: Iron Gallery, to: Great Forge, skill: {crawling: 10}}
  - {node: tin_lode, at: Iron Gallery}
  - {node: silver_vein, at: Silver Lode, count: 2}
  - {node: coal_seam, at: Coal Gallery}
  - chest: pickaxe-strongbox
    at: Coal Gallery
    skill: {safecracking: 10}
    password: 3
    holds: {pickaxe: 1}
    key: tin_key
  - {station: furnace, at: Great Forge}

goal:
  - {crafted: silver_ingot, by_round: 28}
  - {holds: silver_ingot, count: 3, owner: smelter}

plan:
  hewer:
    - {harvest: silver_vein, times: 2}
    - {give: silver_ore, to: hoister}
    - {harvest: silver_vein}
    - {give: silver_ore, to: hoister}
  hoister:
    - {get: tin_nugget, count: 2, at: Coal Gallery}
    - {craft: tin_key}
    - {interact: pickaxe-strongbox}
    - {give: pickaxe, to: collier, count: 1, at: Coal Gallery}
    - {interact: rope-down}
    - {get: silver_ore, count: 4}
    - {interact: rope-up}
    - {give: silver_ore, to: crawler, at: Iron Gallery}
    - {interact: rope-down}
    - {get: silver_ore, count: 2}
    - {interact: rope-up}
    - {give: silver_ore, to: crawler, at: Iron Gallery}
  collier:
    - {harvest: tin_lode, times: 2}
    - {give: tin_nugget, to: hoister, count: 2, at: Coal Gallery}
    - {get: pickaxe, count: 1, at: Coal Gallery}
    - {harvest: coal_seam, times: 2}
    - {give: coal, to: crawler, at: Iron Gallery}
  crawler:
    - {interact: flue-down}
    - {get: silver_ore, count: 4}
    - {get: coal, count: 3}
    - {interact: flue-up}
    - {give: silver_ore, to: smelter, at: Great Forge}
    - {give: coal, to: smelter, at: Great Forge}
    - {interact: flue-down}
    - {get: silver_ore, count: 2}
    - {interact: flue-up}
    - {give: silver_ore, to: smelter, at: Great Forge}
  smelter:
    - {get: coal, at: Great Forge}
    - {craft: silver_ingot, times: 2}
    - {craft: silver_ingot}
