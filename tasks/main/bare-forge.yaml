# A ladder of stations: each is built from what the one before makes, so gatherers must stock the
# later rungs while the first is still going up.
title: The Bare Forge
category: crafting
map: deephold
rounds: 45
story: >-
  Looters left the Great Forge without a kiln, a furnace or an anvil. The returning clan means to
  hang a new bell there before anything else. They have brought hand tools and nothing more.

rules:
  items:
    bell: {}
  recipes:
    bell: {uses: {iron_bar: 1}, skill: {smithing: 15}, at: anvil}
  structures:
    kiln_base:
      becomes: kiln
      stages:
        - {name: dome, uses: {stone: 4}, work: 1, skill: {masonry: 10}}
    furnace_base:
      becomes: furnace
      stages:
        - {name: stack, uses: {brick: 4}, work: 2, skill: {masonry: 10}}
    anvil_block:
      becomes: anvil
      stages:
        - {name: face, uses: {iron_bar: 1, stone: 2}, work: 1, skill: {smithing: 10}}

seats:
  miner: {count: 2, at: Great Forge, skills: {mining: 15}, gear: [pickaxe]}
  digger: {at: Market Hall, skills: {digging: 15}, gear: [shovel]}
  mason: {at: Entrance Hall, skills: {masonry: 15}}
  potter: {at: Great Hall, skills: {pottery: 15}}
  smelter: {at: Entrance Hall, skills: {smelting: 15}}
  smith: {at: Gate Camp, skills: {smithing: 20}}

things:
  - {site: kiln_base, at: Workshops}
  - {site: furnace_base, at: Great Forge}
  - {site: anvil_block, at: Great Forge}
  - {node: boulder, at: Guardroom, count: 2}
  - {node: clay_pit, at: Cistern}
  - {node: iron_vein, at: Iron Gallery, count: 2}
  - {node: coal_seam, at: Coal Gallery}

goal:
  - {built: kiln_base}
  - {built: furnace_base}
  - {built: anvil_block}
  - {holds: bell}
