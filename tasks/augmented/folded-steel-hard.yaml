title: Folded Steel (harder)
category: crafting
map: sunscar
rounds: 40
story: >-
  The old swordmaker died with the governor's sabre not begun. Its steel must be hammered and
  quenched by turns, and nobody left in the shop can do both. His quenching oil is still locked up,
  and his daybook is clasped shut.

variant:
  of: folded-steel
  seed: 0
  changes:
    - 'Longer chain: hammerer needs sealing_wax, which temperer makes of beeswax that hammerer gathers.'
    - 'Hidden place: only a sign that temperer can read says where wild_hive is.'
    - 'Decoy: nothing needs stone_seal, which hammerer can make of soapstone that temperer can gather.'
    - 'Longer passwords: each seat or sign with a clue to oil-locker has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 18 of 30.'

rules:
  items:
    steel_cake: {}
    sealing_wax: {}
    quenching_oil: {}
    clasp_key: {}
    ray_skin: {}
    billet: {}
    soapstone: {}
    hard_billet: {}
    stone_seal: {}
    raw_blade: {}
    tempered_blade: {}
    beeswax: {}
    sabre: {}
  stations:
    seal_lathe: {}
    dipping_vat: {}
    trough: {}
  recipes:
    billet: {uses: {steel_cake: 1}, skill: {smithing: 15}, at: anvil}
    hard_billet: {uses: {billet: 1, quenching_oil: 1}, skill: {tempering: 15}, at: trough}
    raw_blade: {uses: {hard_billet: 1}, skill: {smithing: 15}, at: anvil}
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}
    tempered_blade: {uses: {raw_blade: 1, quenching_oil: 1}, skill: {tempering: 15}, at: trough}
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
    sabre: {uses: {tempered_blade: 1, ray_skin: 1}, skill: {hilting: 10}}
  resources:
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}

seats:
  hammerer:
    at: Caravanserai
    skills: {beekeeping: 10, smithing: 20, sealcutting: 10}
    bag: {steel_cake: 1}
  temperer:
    at: Artisan Quarter
    skills: {wayfinding: 10, tempering: 20, flaking: 10, chandlery: 10}
  hilter:
    at: Bazaar
    skills: {hilting: 15}
    bag: {clasp_key: 1, ray_skin: 1}
    brief: The swordmaker left you the small key that he wore round his neck.

things:
  - {station: anvil, at: Artisan Quarter}
  - {station: trough, at: Bazaar}
  - sign: daybook
    at: Caravanserai
    key: clasp_key
    tells:
      - {password: oil-locker, word: 1}
      - {password: oil-locker, word: 2}
      - {password: oil-locker, word: 3}
  - {node: wild_hive, at_one_of: [Bazaar, Caravanserai, Palace], hidden: true}
  - {station: dipping_vat, at: Crossroads}
  - {node: soapstone_ledge, at: Oasis}
  - {station: seal_lathe, at: Artisan Quarter}
  - chest: oil-locker
    at: Cistern
    password: 3
    skill: {tempering: 10}
    holds: {quenching_oil: 2}
  - sign: wild-hive-trail
    at: Caravanserai
    skill: {wayfinding: 10}
    tells: [location: wild_hive-1]

goal:
  - {crafted: hard_billet}
  - {crafted: tempered_blade}
  - {holds: sabre}
  - {holds: sealing_wax, owner: hammerer}
