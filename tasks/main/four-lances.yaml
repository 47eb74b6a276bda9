# Fan-in of one item by four unlike routes (a tomb, a forge, a shop, a kill); the boss needs all
# four.
title: Four Lances
category: combat
map: deephold
rounds: 35
story: >-
  A drake is coiled on the throne, and only star-iron lances pierce it. It heals faster than three
  of them can wound. The hold once had a rack of such lances, but they have been buried, sold and
  stolen, and there is ore left for just one more.

seats:
  lancer: {count: 4, at: Great Hall, skills: {combat: 20}, gear: [iron_shield]}
  scholar: {at: Market Hall, skills: {lore: 15}}
  sexton: {at: Cistern, skills: {ritual: 15}}
  miner: {at: Great Forge, skills: {mining: 25}, gear: [pickaxe]}
  smelter: {at: Guardroom, skills: {smelting: 20}}
  smith: {at: Workshops, skills: {smithing: 20}}
  paymaster: {at: Entrance Hall, bag: {coin: 25}}
  steward: {at: Barracks, bag: {coin: 15}}

things:
  - {sign: roll-of-kings, at: Library, skill: {lore: 10}, tells: [{password: kings-tomb}]}
  - {chest: kings-tomb, at: Shrine, skill: {ritual: 10}, password: 1, holds: {star_lance: 1}}
  - {node: star_vein, at: Iron Gallery}
  - {station: furnace, at: Great Forge}
  - {station: anvil, at: Great Forge}
  - merchant: relic-dealer
    at: Market Hall
    stock: {star_lance: 1}
    sells: {iron_sword: 15}
    for_roles: {paymaster: {sells: {star_lance: 40}}}
  - {monster: goblin_thief, at: Barracks}
  - {monster: drake, at: Throne Room}

goal:
  - {crafted: star_lance}
  - {activated: kings-tomb}
  - {defeated: drake}

rules:
  items:
    star_ore: {}
    star_iron: {}
    star_lance: {slot: weapon, damage: 14, skill: {combat: 15}}
  recipes:
    star_iron: {uses: {star_ore: 1}, skill: {smelting: 15}, at: furnace}
    star_lance: {uses: {star_iron: 1}, skill: {smithing: 15}, at: anvil}
  resources:
    star_vein: {gives: star_ore, skill: {mining: 20}, tool: pickaxe, harvests: 1, regrows: 0}
  monsters:
    goblin_thief: {hp: 28, damage: 6, drops: {star_lance: 1}}
    drake: {hp: 135, damage: 12, heals: 84, boss: true, only_hurt_by: star_lance}
