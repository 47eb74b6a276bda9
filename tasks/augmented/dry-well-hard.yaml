title: Water for the Caravan (harder)
category: gathering
map: sunscar
rounds: 52
story: >-
  The caravan cannot leave until its master has eighteen skins of water. The Old Well north of the
  city is deep and free to all. The pool at the Oasis is nearly dry, and so is the fountain in the
  Palace, which has been locked up since the governor left.

variant:
  of: dry-well
  seed: 0
  changes:
    - 'Longer chain: palace-door needs antler_key, which caravan-master makes of antler that water-carrier gathers.'
    - 'Decoy: spoiled_antler lies at Artisan Quarter, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 36 of 52 rounds, against 24 of 40.'

rules:
  items:
    water: {}
    bucket: {slot: tool}
    antler: {}
    antler_key: {}
    spoiled_antler: {}
  resources:
    well: {gives: water, amount: 2, skill: {hauling: 10}, tool: bucket, harvests: 9}
    fountain: {gives: water, amount: 3, skill: {hauling: 10}, tool: bucket, regrows: 0}
    pool: {gives: water, amount: 3, skill: {hauling: 10}, tool: bucket, regrows: 0}
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  stations:
    carving_bench: {}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

seats:
  caravan-master:
    at: Caravanserai
    brief: You once supplied the governor's household, and still remember the door's word.
    knows: [password: palace-door]
    skills: {whittling: 10}
  water-carrier:
    count: 2
    at: Caravanserai
    skills: {hauling: 15, beachcombing: 10}
    gear: [bucket]
  doorman:
    at: Artisan Quarter
    skills: {lockpicking: 15}

things:
  - {node: well, at: Old Well}
  - {node: fountain, at: Palace}
  - {node: pool, at: Oasis}
  - gate: palace-door
    at: Palace Door
    skill: {lockpicking: 10}
    password: 1
    key: antler_key
  - {node: antler_heap, at: Artisan Quarter}
  - {station: carving_bench, at: Nomad Camp}
  - {pile: spoiled-antler-heap, at: Artisan Quarter, holds: {spoiled_antler: 3}}

goal:
  - {holds: water, count: 18, owner: caravan-master}

events:
  - after_round: 5
    says: The buckets come up full of sand.
    ruins: [well]
    told: [water-carrier]
