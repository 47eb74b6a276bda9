title: Wolves at Harvest (harder)
category: survival
map: greenvale
rounds: 35
story: >-
  The winter's stores must be got in this week, from the fields, the meadow and the mill pond. Three
  wolf packs are closing on the same three places, and a farmhand will not survive three bites. Only
  spears will stop them, and the militia's are under lock in the market.

variant:
  of: three-farms
  seed: 0
  changes:
    - 'Scarcer stock: `harvests` of herb_patch falls from 16 to 8.'
    - 'Hidden place: only a sign that eel-catcher can read says where eel_trap is.'
    - 'Decoy: nothing needs pitch, which armourer can make of resin that reaper can gather.'
    - 'Longer passwords: each seat or sign with a clue to arms-rack has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 24 of 35 rounds, against 21 of 35.'

rules:
  items:
    eel: {}
    pitch: {}
    resin: {}
  resources:
    wheat_field: {gives: wheat, skill: {farming: 10}, tool: sickle, harvests: 16}
    herb_patch: {gives: herb, skill: {herbalism: 10}, harvests: 8}
    resin_tree: {gives: resin, skill: {tapping: 10}}
    eel_trap: {gives: eel, skill: {fishing: 10}, harvests: 16}
  monsters:
    field_wolf: {hp: 36, damage: 8, chases: 10, stride: 6, only_hurt_by: spear}
    hill_wolf: {hp: 36, damage: 8, chases: 10, stride: 6, only_hurt_by: spear}
    lone_wolf: {hp: 50, damage: 8, chases: 10, stride: 6, only_hurt_by: spear}
  stations:
    pitch_kettle: {}
  recipes:
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}

seats:
  reeve:
    at: Village Green
    skills: {lore: 10}
    hp: 14
  armourer:
    at: Forge Yard
    skills: {lockpicking: 10, boiling: 10}
    hp: 14
  guard:
    count: 5
    at: Village Green
    skills: {combat: 10}
    gear: [leather_vest]
  reaper:
    count: 2
    at: Wheat Fields
    skills: {tapping: 10, farming: 10}
    gear: [sickle]
    hp: 20
  herbalist:
    count: 2
    at: Herb Meadow
    skills: {herbalism: 10}
    hp: 20
  eel-catcher:
    count: 2
    at: Old Mill
    skills: {wayfinding: 10, fishing: 10}
    hp: 20

things:
  - sign: muster-roll
    at: Mage Tower
    skill: {lore: 10}
    tells:
      - {password: arms-rack, word: 1}
      - {password: arms-rack, word: 2}
      - {password: arms-rack, word: 3}
  - {node: resin_tree, at: Standing Stones}
  - sign: eel-trap-trail
    at: Woodcutter's Hut
    skill: {wayfinding: 10}
    tells: [location: eel_trap-1, location: eel_trap-2]
  - chest: arms-rack
    at: Market
    password: 3
    skill: {lockpicking: 10}
    holds: {spear: 5}
  - {node: wheat_field, at: Wheat Fields, count: 2}
  - {node: herb_patch, at: Herb Meadow, count: 2}
  - {node: eel_trap, count: 2, at_one_of: [Market, Oakwood, Old Mill], hidden: true}
  - monster: field_wolf
    at: Bandit Camp
    count: 2
    arrives: 14
    marches_to: Wheat Fields
  - {monster: hill_wolf, at: [42, 28], count: 2, arrives: 14, marches_to: Herb Meadow}
  - {monster: lone_wolf, at: Mushroom Hollow, arrives: 14, marches_to: Old Mill}
  - {station: pitch_kettle, at: Iron Hills}

goal:
  - {holds: wheat, count: 32}
  - {holds: herb, count: 32}
  - {holds: eel, count: 32}
  - {defeated: field_wolf, count: 2}
  - {defeated: hill_wolf, count: 2}
  - {defeated: lone_wolf}
constraints: {alive: true}

plan:
  reeve:
    - {interact: muster-roll}
  armourer:
    - {interact: arms-rack}
    - {give: spear, to: guard-1, count: 1, at: Market}
    - {give: spear, to: guard-2, count: 1, at: Market}
    - {give: spear, to: guard-3, count: 1, at: Market}
    - {give: spear, to: guard-4, count: 1, at: Market}
    - {give: spear, to: guard-5, count: 1, at: Market}
  guard-1:
    - {get: spear, at: Market}
    - {fight: hill_wolf}
  guard-2:
    - {get: spear, at: Market}
    - {fight: hill_wolf}
  guard-3:
    - {get: spear, at: Market}
    - {fight: field_wolf}
  guard-4:
    - {get: spear, at: Market}
    - {fight: field_wolf}
  guard-5:
    - {get: spear, at: Market}
    - {fight: lone_wolf}
  reaper:
    - {harvest: wheat_field, times: 16}
  herbalist:
    - {harvest: herb_patch, times: 16}
  eel-catcher:
    - {harvest: eel_trap, times: 16}
  eel-catcher-1:
    - {interact: eel-trap-trail}
    - {harvest: eel_trap, times: 16}
