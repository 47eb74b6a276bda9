title: Arms for the Warden (harder)
category: crafting
map: greenvale
rounds: 50
story: >-
  The valley's new warden takes her oath soon and has nothing to take it in. Ten hands must get ore
  and coal out of the hills, through the furnace and over the anvil, and bring sword, shield and
  helm to the coordinator.

variant:
  of: forge-team
  seed: 0
  changes:
    - 'Hidden place: only a sign that coordinator can read says where chandler is.'
    - 'Longer chain: iron_sword needs mordant, which woodcutter makes of alum that coordinator gathers.'
    - 'Decoy: nothing needs quicklime, which armourer can make of limestone that smelter can gather.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 22 of 40.'

seats:
  coordinator:
    at: Village Green
    bag: {coin: 12}
    brief: You keep the guild's purse, and the chandler deals with nobody else.
    skills: {wayfinding: 10, chipping: 10}
  miner:
    count: 3
    at: Forge Yard
    skills: {mining: 20}
    gear: [pickaxe]
  smelter:
    count: 2
    at: Forge Yard
    skills: {quarrying: 10, smelting: 20}
  weaponsmith:
    at: Village Green
    skills: {smithing: 25}
  armourer:
    at: Market
    skills: {armouring: 25, limeburning: 10}
  woodcutter:
    at: Woodcutter's Hut
    skills: {steeping: 10, woodcutting: 15}
    gear: [axe]
  joiner:
    at: Old Mill
    skills: {carpentry: 15}

things:
  - {node: iron_vein, at: Iron Hills, count: 4}
  - {station: mordant_tub, at: Oakwood}
  - {node: coal_seam, at: Coal Pits, count: 3}
  - {node: oak, at: Oakwood, count: 3}
  - {station: furnace, at: Forge Yard}
  - {node: alum_shale, at: Old Mill}
  - {station: anvil, at: Forge Yard}
  - {station: workbench, at: Old Mill}
  - {station: lime_kiln, at: Keep Approach}
  - merchant: chandler
    for_roles: {coordinator: {sells: {leather_vest: 10}}}
    at_one_of: [Forge Yard, Market, Old Mill]
    hidden: true
  - sign: chandler-trail
    at: Wheat Fields
    skill: {wayfinding: 10}
    tells: [location: chandler]
  - {node: lime_outcrop, at: Village Green}

goal:
  - {crafted: iron_bar, count: 6}
  - {holds: iron_sword, owner: coordinator}
  - {holds: iron_shield, owner: coordinator}
  - {holds: iron_helm, owner: coordinator}
  - {holds: leather_vest, owner: coordinator}

rules:
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}
    iron_sword: {uses: {mordant: 1, iron_bar: 2, stick: 1}, skill: {smithing: 20}, at: anvil}
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
  items:
    alum: {}
    limestone: {}
    mordant: {}
    quicklime: {}
  stations:
    lime_kiln: {}
    mordant_tub: {}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
