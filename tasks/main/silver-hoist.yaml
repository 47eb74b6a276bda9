# A relay that must run twice: the first ingot is due before the lode can yield the whole order, so
# a part load goes up while the digging goes on.
title: Up the Shaft in Two Loads
category: gathering
map: deephold
rounds: 30
story: >-
  Rockfalls have cut the mine into levels, joined only by a rope and a narrow flue. The mint wants
  one silver ingot soon, as proof, and three in all. The lode gives a little at a time, and the
  forge has no coal.

rules:
  items: {silver_ore: {}, silver_ingot: {}}
  resources:
    silver_vein: {gives: silver_ore, skill: {mining: 20}, tool: pickaxe, harvests: 2, regrows: 9}
  recipes:
    silver_ingot: {uses: {silver_ore: 2, coal: 1}, skill: {smelting: 15}, at: furnace}

seats:
  hewer: {count: 2, at: Silver Lode, skills: {mining: 25}, gear: [pickaxe]}
  hoister: {at: Iron Gallery, skills: {climbing: 15}}
  collier: {at: Coal Gallery, skills: {mining: 10}, gear: [pickaxe]}
  crawler: {at: Great Forge, skills: {crawling: 15}}
  smelter: {at: Workshops, skills: {smelting: 15}}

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

goal:
  - {crafted: silver_ingot, by_round: 13}
  - {holds: silver_ingot, count: 3, owner: smelter}

plan:
  hewer:
    - {harvest: silver_vein, times: 2}
    - {give: silver_ore, to: hoister}
    - {harvest: silver_vein}
    - {give: silver_ore, to: hoister}
  hoister:
    - {interact: rope-down}
    - {get: silver_ore, count: 4}
    - {interact: rope-up}
    - {give: silver_ore, to: crawler, at: Iron Gallery}
    - {interact: rope-down}
    - {get: silver_ore, count: 2}
    - {interact: rope-up}
    - {give: silver_ore, to: crawler, at: Iron Gallery}
  collier:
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
