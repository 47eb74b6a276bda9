title: The Great Organ (harder)
category: crafting
map: deephold
rounds: 46
story: >-
  The clan has come home to its halls and wants to hear the organ again. It takes pipes, a wind
  chest, bellows and keys. Every tool was sold on the road, and five lumps of scrap are all the iron
  there is.

variant:
  of: great-organ
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of pit_prop falls from 2 to 1.'
    - 'Longer chain: pipe needs fine_oil, which storekeeper makes of rapeseed that voicer gathers.'
    - 'Hidden place: only a sign that joiner can read says where tin_vein is.'
    - 'Decoy: nothing needs pitch, which joiner can make of resin that woodcutter can gather.'
    - 'Less slack: the slowest scripted win takes 32 of 46 rounds, against 25 of 45.'

rules:
  items:
    scrap: {}
    pitch: {}
    shears: {slot: tool}
    resin: {}
    bone_saw: {slot: tool}
    tin_ore: {}
    wool: {}
    rapeseed: {}
    bone: {}
    tin_sheet: {}
    pipe_mould: {}
    felt: {}
    fine_oil: {}
    pipe: {}
    wind_chest: {}
    bellows: {}
    keyboard: {}
    organ: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    tin_vein: {gives: tin_ore, amount: 2, skill: {mining: 10}, tool: pickaxe}
    pit_prop: {gives: log, amount: 1, skill: {woodcutting: 10}, tool: axe}
    resin_tree: {gives: resin, skill: {tapping: 10}}
    goat: {gives: wool, amount: 2, skill: {shearing: 10}, tool: shears}
    wyrm_skull: {gives: bone, amount: 2, skill: {butchery: 10}, tool: bone_saw}
  recipes:
    pickaxe: {uses: {scrap: 1}, skill: {smithing: 10}, at: anvil}
    shovel: {uses: {scrap: 1}, skill: {smithing: 10}, at: anvil}
    axe: {uses: {scrap: 1}, skill: {cutlery: 10}, at: anvil}
    shears: {uses: {scrap: 1}, skill: {cutlery: 10}, at: anvil}
    fine_oil: {uses: {rapeseed: 2}, makes: 2, skill: {pressing: 10}, at: oil_press}
    bone_saw: {uses: {scrap: 1}, skill: {cutlery: 10}, at: anvil}
    tin_sheet: {uses: {tin_ore: 2}, skill: {smelting: 10}, at: furnace}
    pipe_mould: {uses: {clay: 2}, makes: 2, skill: {pottery: 10}}
    felt: {uses: {wool: 2}, makes: 2, skill: {felting: 10}}
    pipe: {uses: {fine_oil: 1, tin_sheet: 1, pipe_mould: 1}, skill: {pipemaking: 10}}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
    wind_chest: {uses: {plank: 3}, skill: {joinery: 10}}
    bellows: {uses: {plank: 1, felt: 1}, skill: {leatherwork: 10}}
    keyboard: {uses: {bone: 2, felt: 1}, skill: {carving: 10}}
    organ: {uses: {pipe: 2, wind_chest: 1, bellows: 1, keyboard: 1}, skill: {voicing: 20}}
  stations:
    pitch_kettle: {}
    oil_press: {}

seats:
  blacksmith:
    at: Great Hall
    skills: {smithing: 15}
  cutler:
    at: Great Hall
    skills: {cutlery: 15}
  miner:
    at: Great Forge
    skills: {mining: 15}
  digger:
    at: Market Hall
    skills: {digging: 15}
  woodcutter:
    at: Entrance Hall
    skills: {woodcutting: 15, tapping: 10}
  shearer:
    at: Entrance Hall
    skills: {shearing: 15}
  bonecutter:
    at: Throne Room
    skills: {butchery: 15}
  smelter:
    at: Great Forge
    skills: {smelting: 15}
  moulder:
    at: Market Hall
    skills: {pottery: 15}
  sawyer:
    at: Entrance Hall
    skills: {carpentry: 15}
  felter:
    at: Entrance Hall
    skills: {felting: 15}
  pipemaker:
    count: 2
    at: Great Hall
    skills: {pipemaking: 15}
  joiner:
    at: Great Hall
    skills: {wayfinding: 10, joinery: 15, boiling: 10}
  bellows-maker:
    at: Great Hall
    skills: {leatherwork: 15}
  carver:
    at: Great Hall
    skills: {carving: 15}
  voicer:
    at: Great Hall
    skills: {voicing: 25, gleaning: 10}
  storekeeper:
    at: Market Hall
    skills: {lockpicking: 10, pressing: 10}

things:
  - sign: tin-vein-trail
    at: Workshops
    skill: {wayfinding: 10}
    tells: [location: tin_vein-1]
  - {node: resin_tree, at: Throne Room}
  - {chest: scrap-bin, at: Market Hall, skill: {lockpicking: 10}, holds: {scrap: 5}}
  - {station: anvil, at: Great Hall}
  - {station: furnace, at: Great Forge}
  - {node: rapeseed_field, at: Throne Room}
  - {station: workbench, at: Entrance Hall}
  - {node: tin_vein, at_one_of: [Entrance Hall, Great Forge, Workshops], hidden: true}
  - {node: clay_pit, at: Market Hall}
  - {station: pitch_kettle, at: Workshops}
  - {node: pit_prop, at: Entrance Hall}
  - {node: goat, at: Entrance Hall}
  - {station: oil_press, at: Library}
  - {node: wyrm_skull, at: Throne Room}

goal:
  - {crafted: pipe, count: 2}
  - {crafted: wind_chest}
  - {crafted: bellows}
  - {crafted: keyboard}
  - {holds: organ}
