title: The Last Dose (harder)
category: survival
map: deephold
rounds: 42
story: >-
  Bad air has felled three of a survey party, and the nurse has one dose of salts. More can be made
  from a moss that grows in one room of the hold. Crawlers have scented the fallen and are on their
  way up.

variant:
  of: last-dose
  seed: 0
  changes:
    - 'Longer chain: nurse needs sealing_wax, which nurse makes of beeswax that forager gathers.'
    - 'Hidden place: only a sign that nurse can read says where wild_hive is.'
    - 'Decoy: nothing needs wicker_band, which nurse can make of withy that forager can gather.'
    - 'Tighter budget: the slowest scripted win takes 29 of 42 rounds, against 27 of 45.'

rules:
  items:
    beeswax: {}
    sharp_moss: {}
    wicker_band: {}
    sealing_wax: {}
    withy: {}
  resources:
    willow_stand: {gives: withy, skill: {coppicing: 10}}
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}
    moss_patch: {gives: sharp_moss, amount: 2, skill: {foraging: 10}, harvests: 1, regrows: 0}
  recipes:
    smelling_salts: {uses: {sharp_moss: 1}, skill: {alchemy: 10}}
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
  monsters:
    crawler: {hp: 32, damage: 8, chases: 12, stride: 8}
  stations:
    soaking_trough: {}
    dipping_vat: {}

seats:
  nurse:
    at: Market Hall
    skills: {chandlery: 10, basketry: 10, healing: 15, wayfinding: 10}
    bag: {smelling_salts: 1}
    hp: 50
  forager:
    at: Great Hall
    skills: {beekeeping: 10, foraging: 15, coppicing: 10}
    hp: 80
  apothecary:
    at: Great Hall
    skills: {alchemy: 15}
    knocked_out: true
    knows: [location: moss_patch-1]
  guard:
    count: 2
    at: Throne Room
    skills: {combat: 20}
    gear: [iron_sword, iron_shield]
    knocked_out: true

things:
  - sign: wild-hive-trail
    at: Great Hall
    skill: {wayfinding: 10}
    tells: [location: wild_hive-1]
  - {station: soaking_trough, at: Cells}
  - node: moss_patch
    at_one_of: [Library, Cistern, Workshops, Barracks, Guardroom]
    hidden: true
  - {station: dipping_vat, at: Barracks}
  - {node: wild_hive, at_one_of: [Cistern, Shrine, Throne Room], hidden: true}
  - {monster: crawler, at: Iron Gallery, count: 3, arrives: 20, marches_to: Great Hall}
  - {node: willow_stand, at: Barracks}

goal:
  - {crafted: smelling_salts, count: 2}
  - {defeated: crawler, count: 3}
  - {holds: sealing_wax, owner: nurse}
constraints: {alive: [nurse, forager]}
