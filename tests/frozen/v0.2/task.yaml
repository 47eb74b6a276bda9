# A model-written task with its own map, rules and plan.
format: 1
title: The Frozen Bell
category: crafting
story: The bell has cracked. A new one takes ore, and the mould from the chest.
rounds: 16
hunger: 1
map:
  title: A small yard
  places:
    Camp: {x: 2, y: 2, radius: 2}
    Pit: {x: 9, y: 2, radius: 2}
    Shed: {x: 9, y: 7, radius: 1}
  rows:
    - "............"
    - "............"
    - "............"
    - "............"
    - "............"
    - "~~~~~...####"
    - "~~~~~...____"
    - "~~~~~...____"
    - "~~~~~...____"
seats:
  miner:
    at: Camp
    skills: {mining: 15}
    gear: [pickaxe]
    bag: {coin: 3}
  founder:
    at: Camp
    skills: {casting: 10}
    brief: The mould is in the chest at the Shed.
  guard:
    at: [4, 3]
    count: 2
    hp: 80
things:
  - {node: iron_vein, at: Pit, count: 2}
  - {station: furnace, at: Camp}
  - {chest: mould-chest, at: Shed, holds: {bell_mould: 1}}
  - {lever: winch, at: Pit}
  - {gate: sluice, at: [7, 8], opened_by: [winch], open_for: 3}
  - {merchant: pedlar, at: Camp, sells: {bread: 2}}
goal:
  - {crafted: bell}
  - {holds: bell, owner: founder}
constraints: {alive: [founder]}
rules:
  items: {bell_mould: {}, bell: {}}
  recipes:
    bell: {uses: {iron_ore: 2, bell_mould: 1}, skill: {casting: 10}, at: furnace}
plan:
  miner:
    - {harvest: iron_vein, times: 2}
    - {say: The ore is on its way.}
    - {give: iron_ore, to: founder, at: Camp}
  founder:
    - {interact: mould-chest}
    - {hear: The ore is on its way.}
    - {get: iron_ore, count: 2, at: Camp}
    - {craft: bell}
variant:
  of: bell
  seed: 0
  changes: [The mould is in a chest.]
