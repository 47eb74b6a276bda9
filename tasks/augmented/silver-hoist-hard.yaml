title: Up the Shaft in Two Loads (harder)
category: gathering
map: deephold
rounds: 40
story: >-
  Rockfalls have cut the mine into levels, joined only by a rope and a narrow flue. The mint wants
  one silver ingot soon, as proof, and three in all. The lode gives a little at a time, and the
  forge has no coal. Part of the team's kit has been locked in a strongbox.

variant:
  of: silver-hoist
  seed: 0
  changes:
    - "Longer chain: collier's pickaxe is locked away at Coal Gallery."
    - 'Longer chain: pickaxe-strongbox needs tin_key, which hoister makes of tin_nugget that collier gathers.'
    - 'Scarcer stock: `harvests` of silver_vein falls from 2 to 1.'
    - 'Decoy: spoiled_silver_ore lies at Workshops, and is good for nothing.'
    - 'Deadline: checkpoint 1 is due in round 28, not 13.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 18 of 30.'

rules:
  items:
    silver_ore: {}
    silver_ingot: {}
    tin_nugget: {}
    tin_key: {}
    spoiled_silver_ore: {}
  resources:
    silver_vein: {gives: silver_ore, skill: {mining: 20}, tool: pickaxe, harvests: 1, regrows: 9}
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    silver_ingot: {uses: {silver_ore: 2, coal: 1}, skill: {smelting: 15}, at: furnace}
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
  stations:
    casting_bench: {}

seats:
  hewer:
    count: 2
    at: Silver Lode
    skills: {mining: 25}
    gear: [pickaxe]
  hoister:
    at: Iron Gallery
    skills: {climbing: 15, safecracking: 10, casting: 10}
  collier:
    at: Coal Gallery
    skills: {mining: 10, panning: 10}
  crawler:
    at: Great Forge
    skills: {crawling: 15}
  smelter:
    at: Workshops
    skills: {smelting: 15}
    knows: [password: pickaxe-strongbox]

things:
  - {gate: shaft-rubble, at: Deep Shaft, skill: {blasting: 10}}
  - {gate: door-rubble, at: Forge Door, skill: {blasting: 10}}
  - {gate: adit-rubble, at: Mine Adit, skill: {blasting: 10}}
  - {portal: rope-down, at: Iron Gallery, to: Silver Lode, skill: {climbing: 10}}
  - {portal: rope-up, at: Silver Lode, to: Iron Gallery, skill: {climbing: 10}}
  - {portal: flue-down, at: Great Forge, to: Iron Gallery, skill: {crawling: 10}}
  - {portal: flue-up, at: Iron Gallery, to: Great Forge, skill: {crawling: 10}}
  - {node: silver_vein, at: Silver Lode, count: 2}
  - {node: coal_seam, at: Coal Gallery}
  - {station: furnace, at: Great Forge}
  - chest: pickaxe-strongbox
    at: Coal Gallery
    skill: {safecracking: 10}
    password: 1
    holds: {pickaxe: 1}
    key: tin_key
  - {node: tin_lode, at: Iron Gallery}
  - {station: casting_bench, at: Coal Gallery}
  - {pile: spoiled-silver-ore-heap, at: Workshops, holds: {spoiled_silver_ore: 3}}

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
