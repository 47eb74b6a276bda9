title: Water for the Caravan (harder)
category: gathering
map: sunscar
rounds: 50
story: >-
  The caravan cannot leave until its master has eighteen skins of water. The Old Well north of the
  city is deep and free to all. The pool at the Oasis is nearly dry, and so is the fountain in the
  Palace, which has been locked up since the governor left.

variant:
  of: dry-well
  seed: 0
  changes:
    - 'Longer chain: palace-door needs antler_key, which caravan-master makes of antler that water-carrier gathers.'
    - 'Decoy: nothing needs red_dye, which caravan-master can make of madder_root that water-carrier can gather.'
    - 'Longer passwords: each seat or sign with a clue to palace-door has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 24 of 40.'

rules:
  items:
    red_dye: {}
    madder_root: {}
    water: {}
    antler_key: {}
    antler: {}
    bucket: {slot: tool}
  resources:
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}
    well: {gives: water, amount: 2, skill: {hauling: 10}, tool: bucket, harvests: 9}
    fountain: {gives: water, amount: 3, skill: {hauling: 10}, tool: bucket, regrows: 0}
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    pool: {gives: water, amount: 3, skill: {hauling: 10}, tool: bucket, regrows: 0}
  stations:
    dye_vat: {}
    carving_bench: {}
  recipes:
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

seats:
  caravan-master:
    at: Caravanserai
    brief: You once supplied the governor's household, and still remember the door's phrase.
    knows:
      - {password: palace-door, word: 1}
      - {password: palace-door, word: 2}
      - {password: palace-door, word: 3}
    skills: {whittling: 10, dyeing: 10}
  water-carrier:
    count: 2
    at: Caravanserai
    skills: {rootcutting: 10, hauling: 15, beachcombing: 10}
    gear: [bucket]
  doorman:
    at: Artisan Quarter
    skills: {lockpicking: 15}

things:
  - {node: well, at: Old Well}
  - {node: madder_patch, at: Bazaar}
  - {node: antler_heap, at: Artisan Quarter}
  - {node: fountain, at: Palace}
  - {station: dye_vat, at: Nomad Camp}
  - {station: carving_bench, at: Nomad Camp}
  - {node: pool, at: Oasis}
  - gate: palace-door
    at: Palace Door
    skill: {lockpicking: 10}
    password: 3
    key: antler_key

goal:
  - {holds: water, count: 18, owner: caravan-master}

events:
  - after_round: 5
    says: The buckets come up full of sand.
    ruins: [well]
    told: [water-carrier]
