title: Four Lances (harder)
category: combat
map: deephold
rounds: 49
story: >-
  A drake is coiled on the throne, and only star-iron lances pierce it. It heals faster than three
  of them can wound. The hold once had a rack of such lances, but they have been buried, sold and
  stolen, and there is ore left for just one more.

variant:
  of: four-lances
  seed: 0
  changes:
    - 'Hidden place: only a sign that lancer can read says where relic-dealer is.'
    - "Longer chain: miner's pickaxe is locked away at Great Hall."
    - 'Decoy: nothing needs wicker_band, which smelter can make of withy that paymaster can gather.'
    - 'Longer passwords: each seat or sign with a clue to kings-tomb, pickaxe-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 34 of 49 rounds, against 21 of 35.'

seats:
  lancer:
    count: 4
    at: Great Hall
    skills: {combat: 20, wayfinding: 10}
    gear: [iron_shield]
  scholar:
    at: Market Hall
    skills: {lore: 15}
  sexton:
    at: Cistern
    skills: {ritual: 15}
  miner:
    at: Great Forge
    skills: {mining: 25}
  smelter:
    at: Guardroom
    skills: {basketry: 10, smelting: 20, safecracking: 10}
  smith:
    at: Workshops
    skills: {smithing: 20}
    knows:
      - {password: pickaxe-strongbox, word: 1}
      - {password: pickaxe-strongbox, word: 2}
      - {password: pickaxe-strongbox, word: 3}
  paymaster:
    at: Entrance Hall
    bag: {coin: 25}
    skills: {coppicing: 10}
  steward:
    at: Barracks
    bag: {coin: 15}

things:
  - sign: roll-of-kings
    at: Library
    skill: {lore: 10}
    tells:
      - {password: kings-tomb, word: 1}
      - {password: kings-tomb, word: 2}
      - {password: kings-tomb, word: 3}
  - chest: kings-tomb
    at: Shrine
    skill: {ritual: 10}
    password: 3
    holds: {star_lance: 1}
  - {node: star_vein, at: Iron Gallery}
  - {station: furnace, at: Great Forge}
  - {station: anvil, at: Great Forge}
  - merchant: relic-dealer
    stock: {star_lance: 1}
    sells: {iron_sword: 15}
    for_roles: {paymaster: {sells: {star_lance: 40}}}
    at_one_of: [Gate Camp, Market Hall, Workshops]
    hidden: true
  - {monster: goblin_thief, at: Barracks}
  - {station: soaking_trough, at: Mine Head}
  - {node: willow_stand, at: Throne Room}
  - {monster: drake, at: Throne Room}
  - chest: pickaxe-strongbox
    at: Great Hall
    skill: {safecracking: 10}
    password: 3
    holds: {pickaxe: 1}
  - sign: relic-dealer-trail
    at: Cistern
    skill: {wayfinding: 10}
    tells: [location: relic-dealer]

goal:
  - {crafted: star_lance}
  - {activated: kings-tomb}
  - {defeated: drake}

rules:
  items:
    star_ore: {}
    wicker_band: {}
    star_iron: {}
    star_lance: {slot: weapon, damage: 14, skill: {combat: 15}}
    withy: {}
  recipes:
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}
    star_iron: {uses: {star_ore: 1}, skill: {smelting: 15}, at: furnace}
    star_lance: {uses: {star_iron: 1}, skill: {smithing: 15}, at: anvil}
  resources:
    star_vein: {gives: star_ore, skill: {mining: 20}, tool: pickaxe, harvests: 1, regrows: 0}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
  monsters:
    goblin_thief: {hp: 28, damage: 6, drops: {star_lance: 1}}
    drake: {hp: 135, damage: 12, heals: 84, boss: true, only_hurt_by: star_lance}
  stations:
    soaking_trough: {}
