title: Arms for the Warden
category: crafting
map: greenvale
rounds: 40
story: >-
  The valley's new warden takes her oath soon and has nothing to take it in. Ten hands must get ore
  and coal out of the hills, through the furnace and over the anvil, and bring sword, shield and
  helm to the coordinator.

seats:
  coordinator:
    at: Village Green
    bag: {coin: 12}
    brief: You keep the guild's purse, and the chandler deals with nobody else.
  miner:
    count: 3
    at: Forge Yard
    skills: {mining: 20}
    gear: [pickaxe]
  smelter:
    count: 2
    at: Forge Yard
    skills: {smelting: 20}
  weaponsmith:
    at: Village Green
    skills: {smithing: 25}
  armourer:
    at: Market
    skills: {armouring: 25}
  woodcutter:
    at: Woodcutter's Hut
    skills: {woodcutting: 15}
    gear: [axe]
  joiner:
    at: Old Mill
    skills: {carpentry: 15}

things:
  - {node: iron_vein, at: Iron Hills, count: 4}
  - {node: coal_seam, at: Coal Pits, count: 3}
  - {node: oak, at: Oakwood, count: 3}
  - {station: furnace, at: Forge Yard}
  - {station: anvil, at: Forge Yard}
  - {station: workbench, at: Old Mill}
  - {merchant: chandler, at: Market, for_roles: {coordinator: {sells: {leather_vest: 10}}}}

goal:
  - {crafted: iron_bar, count: 6}
  - {holds: iron_sword, owner: coordinator}
  - {holds: iron_shield, owner: coordinator}
  - {holds: iron_helm, owner: coordinator}
  - {holds: leather_vest, owner: coordinator}
