title: The Bare Forge (harder)
category: crafting
map: deephold
rounds: 50
story: >-
  Looters left the Great Forge without a kiln, a furnace or an anvil. The returning clan means to
  hang a new bell there before anything else. They have brought hand tools and nothing more.

variant:
  of: bare-forge
  seed: 0
  changes:
    - 'Longer chain: mason needs sealing_wax, which digger makes of beeswax that mason gathers.'
    - "Longer chain: digger's shovel is locked away at Great Forge."
    - 'Longer passwords: each seat or sign with a clue to shovel-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 27 of 45.'

rules:
  items:
    sealing_wax: {}
    beeswax: {}
    bell: {}
  recipes:
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
    bell: {uses: {iron_bar: 1}, skill: {smithing: 15}, at: anvil}
  structures:
    kiln_base:
      becomes: kiln
      stages: [{name: dome, uses: {stone: 4}, work: 1, skill: {masonry: 10}}]
    furnace_base:
      becomes: furnace
      stages: [{name: stack, uses: {brick: 4}, work: 2, skill: {masonry: 10}}]
    anvil_block:
      becomes: anvil
      stages: [{name: face, uses: {iron_bar: 1, stone: 2}, work: 1, skill: {smithing: 10}}]
  stations:
    dipping_vat: {}
  resources:
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}

seats:
  miner:
    count: 2
    at: Great Forge
    skills: {mining: 15}
    gear: [pickaxe]
    knows:
      - {password: shovel-strongbox, word: 1}
      - {password: shovel-strongbox, word: 2}
      - {password: shovel-strongbox, word: 3}
  digger:
    at: Market Hall
    skills: {digging: 15, chandlery: 10}
  mason:
    at: Entrance Hall
    skills: {masonry: 15, beekeeping: 10}
  potter:
    at: Great Hall
    skills: {pottery: 15, safecracking: 10}
  smelter:
    at: Entrance Hall
    skills: {smelting: 15}
  smith:
    at: Gate Camp
    skills: {smithing: 20}

things:
  - {site: kiln_base, at: Workshops}
  - chest: shovel-strongbox
    at: Great Forge
    skill: {safecracking: 10}
    password: 3
    holds: {shovel: 1}
  - {site: furnace_base, at: Great Forge}
  - {site: anvil_block, at: Great Forge}
  - {node: wild_hive, at: Barracks}
  - {node: boulder, at: Guardroom, count: 2}
  - {node: clay_pit, at: Cistern}
  - {node: iron_vein, at: Iron Gallery, count: 2}
  - {station: dipping_vat, at: Cells}
  - {node: coal_seam, at: Coal Gallery}

goal:
  - {built: kiln_base}
  - {built: furnace_base}
  - {built: anvil_block}
  - {holds: bell}
  - {holds: sealing_wax, owner: mason}
