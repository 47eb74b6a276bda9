title: The Three Gates (harder)
category: combat
map: sunscar
rounds: 42
story: >-
  Raiders have drawn up a siege engine outside each of the city's three gates, and their crews mend
  them as fast as a few blades can hack. Their war elephant is still on the road. The garrison is at
  rest in the city, its dressings are locked up, and it can spare nobody.

variant:
  of: three-gates
  seed: 0
  changes:
    - 'Longer chain: axeman-3 needs pitch, which axeman makes of resin that surgeon gathers.'
    - 'Decoy: nothing needs fine_oil, which quartermaster can make of rapeseed that swordsman can gather.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 18 of 30.'

seats:
  quartermaster:
    at: Bazaar
    bag: {store_key: 1}
    skills: {pressing: 10}
  surgeon:
    count: 3
    at: Cistern
    skills: {tapping: 10, healing: 15}
  pikeman:
    count: 5
    at: Bazaar
    skills: {combat: 16}
    gear: [spear]
    hp: 60
  swordsman:
    count: 5
    at: Caravanserai
    skills: {combat: 12, gleaning: 10}
    gear: [iron_sword]
    hp: 60
  axeman:
    count: 5
    at: Artisan Quarter
    skills: {combat: 14, boiling: 10}
    gear: [war_axe]
    hp: 60

things:
  - {chest: dressing-store, at: Bazaar, key: store_key, holds: {field_dressing: 18}}
  - {monster: catapult, at: Nomad Camp}
  - {node: resin_tree, at: Palace}
  - {monster: siege_tower, at: Crossroads}
  - {station: pitch_kettle, at: Cistern}
  - {station: oil_press, at: Oasis}
  - {monster: battering_ram, at: Oasis}
  - {monster: war_elephant, at: Clay Pits, arrives: 9}
  - {node: rapeseed_field, at: Old Well}

goal:
  - {defeated: catapult, by_round: 11}
  - {defeated: siege_tower, by_round: 11}
  - {defeated: battering_ram, by_round: 11}
  - {defeated: war_elephant}
  - {holds: pitch, owner: axeman-3}
constraints: {alive: true}

rules:
  items:
    store_key: {}
    pitch: {}
    rapeseed: {}
    war_axe: {slot: weapon, damage: 7}
    field_dressing: {heals: 35, skill: {healing: 10}}
    fine_oil: {}
    resin: {}
  monsters:
    catapult: {hp: 150, damage: 9, heals: 50, boss: true}
    siege_tower: {hp: 150, damage: 9, heals: 50, boss: true}
    battering_ram: {hp: 150, damage: 9, heals: 50, boss: true}
    war_elephant: {hp: 340, damage: 9, heals: 165, boss: true}
  stations:
    pitch_kettle: {}
    oil_press: {}
  resources:
    resin_tree: {gives: resin, skill: {tapping: 10}}
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}

plan:
  quartermaster:
    - {interact: dressing-store}
    - {give: field_dressing, to: surgeon-1, count: 6, at: Bazaar}
    - {give: field_dressing, to: surgeon-2, count: 6, at: Bazaar}
    - {give: field_dressing, to: surgeon-3, count: 6, at: Bazaar}
  surgeon-1:
    - {get: field_dressing, at: Bazaar}
    - {fight: battering_ram, strikes: false}
    - {fight: war_elephant, strikes: false}
    - {harvest: resin_tree, times: 2}
    - {give: resin, to: axeman-1, count: 2, at: Cistern}
  surgeon-2:
    - {get: field_dressing, at: Bazaar}
    - {fight: catapult, strikes: false}
    - {fight: war_elephant, strikes: false}
  surgeon-3:
    - {get: field_dressing, at: Bazaar}
    - {fight: siege_tower, strikes: false}
    - {fight: war_elephant, strikes: false}
  pikeman:
    - {fight: battering_ram}
    - {meet: [pikeman, swordsman, axeman], at: Crossroads}
    - {fight: war_elephant}
  swordsman:
    - {fight: catapult}
    - {meet: [pikeman, swordsman, axeman], at: Crossroads}
    - {fight: war_elephant}
  axeman:
    - {fight: siege_tower}
    - {meet: [pikeman, swordsman, axeman], at: Crossroads}
    - {fight: war_elephant}
  axeman-1:
    - {fight: siege_tower}
    - {meet: [pikeman, swordsman, axeman], at: Crossroads}
    - {fight: war_elephant}
    - {get: resin, count: 2, at: Cistern}
    - {craft: pitch}
    - {give: pitch, to: axeman-3, count: 1, at: Cistern}
  axeman-3:
    - {fight: siege_tower}
    - {meet: [pikeman, swordsman, axeman], at: Crossroads}
    - {fight: war_elephant}
    - {get: pitch, count: 1, at: Cistern}
