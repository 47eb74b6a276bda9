# Split, then mass: three engines far apart each take about a third of the garrison by one
# deadline, and the elephant then takes nearly all of it at once.
title: The Three Gates
category: combat
map: sunscar
rounds: 30
story: >-
  Raiders have drawn up a siege engine outside each of the city's three gates, and their crews mend
  them as fast as a few blades can hack. Their war elephant is still on the road. The garrison is
  at rest in the city, its dressings are locked up, and it can spare nobody.

seats:
  quartermaster: {at: Bazaar, bag: {store_key: 1}}
  surgeon: {count: 3, at: Cistern, skills: {healing: 15}}
  pikeman: {count: 5, at: Bazaar, skills: {combat: 16}, gear: [spear], hp: 60}
  swordsman: {count: 5, at: Caravanserai, skills: {combat: 12}, gear: [iron_sword], hp: 60}
  axeman: {count: 5, at: Artisan Quarter, skills: {combat: 14}, gear: [war_axe], hp: 60}

things:
  - {chest: dressing-store, at: Bazaar, key: store_key, holds: {field_dressing: 18}}
  - {monster: catapult, at: Nomad Camp}
  - {monster: siege_tower, at: Crossroads}
  - {monster: battering_ram, at: Oasis}
  - {monster: war_elephant, at: Clay Pits, arrives: 9}

goal:
  - {defeated: catapult, by_round: 11}
  - {defeated: siege_tower, by_round: 11}
  - {defeated: battering_ram, by_round: 11}
  - {defeated: war_elephant}

constraints: {alive: true}

rules:
  items:
    store_key: {}
    war_axe: {slot: weapon, damage: 7}
    field_dressing: {heals: 35, skill: {healing: 10}}
  monsters:
    catapult: {hp: 150, damage: 9, heals: 50, boss: true}
    siege_tower: {hp: 150, damage: 9, heals: 50, boss: true}
    battering_ram: {hp: 150, damage: 9, heals: 50, boss: true}
    war_elephant: {hp: 340, damage: 9, heals: 165, boss: true}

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
    - &muster {meet: [pikeman, swordsman, axeman], at: Crossroads}
    - {fight: war_elephant}
  swordsman:
    - {fight: catapult}
    - *muster
    - {fight: war_elephant}
  axeman:
    - {fight: siege_tower}
    - *muster
    - {fight: war_elephant}
