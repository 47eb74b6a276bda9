title: Folded Steel (harder)
category: crafting
map: sunscar
rounds: 33
story: >-
  The old swordmaker died with the governor's sabre not begun. Its steel must be hammered and
  quenched by turns, and nobody left in the shop can do both. His quenching oil is still locked up,
  and his daybook is clasped shut.

variant:
  of: folded-steel
  seed: 0
  changes:
    - 'Longer chain: hammerer needs sealing_wax, which temperer makes of beeswax that hammerer gathers.'
    - 'Hidden place: only a sign that temperer can read says where oil-locker is.'
    - 'Decoy: counterfeit_beeswax lies at Cistern, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 23 of 33 rounds, against 18 of 30.'

rules:
  items:
    steel_cake: {}
    quenching_oil: {}
    clasp_key: {}
    ray_skin: {}
    billet: {}
    hard_billet: {}
    raw_blade: {}
    tempered_blade: {}
    sabre: {}
    beeswax: {}
    sealing_wax: {}
    counterfeit_beeswax: {}
  stations:
    trough: {}
    dipping_vat: {}
  recipes:
    billet: {uses: {steel_cake: 1}, skill: {smithing: 15}, at: anvil}
    hard_billet: {uses: {billet: 1, quenching_oil: 1}, skill: {tempering: 15}, at: trough}
    raw_blade: {uses: {hard_billet: 1}, skill: {smithing: 15}, at: anvil}
    tempered_blade: {uses: {raw_blade: 1, quenching_oil: 1}, skill: {tempering: 15}, at: trough}
    sabre: {uses: {tempered_blade: 1, ray_skin: 1}, skill: {hilting: 10}}
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
  resources:
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}

seats:
  hammerer:
    at: Caravanserai
    skills: {smithing: 20, beekeeping: 10}
    bag: {steel_cake: 1}
  temperer:
    at: Artisan Quarter
    skills: {tempering: 20, chandlery: 10, wayfinding: 10}
  hilter:
    at: Bazaar
    skills: {hilting: 15}
    bag: {clasp_key: 1, ray_skin: 1}
    brief: The swordmaker left you the small key that he wore round his neck.

things:
  - {station: anvil, at: Artisan Quarter}
  - {station: trough, at: Bazaar}
  - {sign: daybook, at: Caravanserai, key: clasp_key, tells: [password: oil-locker]}
  - chest: oil-locker
    password: 1
    skill: {tempering: 10}
    holds: {quenching_oil: 2}
    at_one_of: [Bazaar, Cistern, Palace]
    hidden: true
  - {node: wild_hive, at: Bazaar}
  - {station: dipping_vat, at: Crossroads}
  - sign: oil-locker-trail
    at: Caravanserai
    skill: {wayfinding: 10}
    tells: [location: oil-locker]
  - {pile: counterfeit-beeswax-heap, at: Cistern, holds: {counterfeit_beeswax: 3}}

goal:
  - {crafted: hard_billet}
  - {crafted: tempered_blade}
  - {holds: sabre}
  - {holds: sealing_wax, owner: hammerer}
