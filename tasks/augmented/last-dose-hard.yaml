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
    - 'Decoy: false_smelling_salts lies at Cells, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 29 of 42 rounds, against 27 of 45.'

rules:
  items:
    sharp_moss: {}
    beeswax: {}
    sealing_wax: {}
    false_smelling_salts: {}
  resources:
    moss_patch: {gives: sharp_moss, amount: 2, skill: {foraging: 10}, harvests: 1, regrows: 0}
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}
  recipes:
    smelling_salts: {uses: {sharp_moss: 1}, skill: {alchemy: 10}}
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
  monsters:
    crawler: {hp: 32, damage: 8, chases: 12, stride: 8}
  stations:
    dipping_vat: {}

seats:
  nurse:
    at: Market Hall
    skills: {healing: 15, chandlery: 10, wayfinding: 10}
    bag: {smelling_salts: 1}
    hp: 50
  forager:
    at: Great Hall
    skills: {foraging: 15, beekeeping: 10}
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
  - node: moss_patch
    at_one_of: [Library, Cistern, Workshops, Barracks, Guardroom]
    hidden: true
  - {monster: crawler, at: Iron Gallery, count: 3, arrives: 20, marches_to: Great Hall}
  - {node: wild_hive, at_one_of: [Cistern, Shrine, Throne Room], hidden: true}
  - {station: dipping_vat, at: Barracks}
  - sign: wild-hive-trail
    at: Great Hall
    skill: {wayfinding: 10}
    tells: [location: wild_hive-1]
  - {pile: false-smelling-salts-heap, at: Cells, holds: {false_smelling_salts: 3}}

goal:
  - {crafted: smelling_salts, count: 2}
  - {defeated: crawler, count: 3}
  - {holds: sealing_wax, owner: nurse}
constraints: {alive: [nurse, forager]}
