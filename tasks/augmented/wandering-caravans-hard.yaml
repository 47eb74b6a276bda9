title: Two Wandering Caravans (harder)
category: trading
map: sunscar
rounds: 49
story: >-
  One caravan in the desert is selling indigo and another would pay triple for it. They camp
  somewhere new each season, deal only with their own kin, and will soon strike their tents. The
  house has one purse, and wants it back with a profit.

variant:
  of: wandering-caravans
  seed: 0
  changes:
    - 'Longer chain: camel-tracks needs antler_key, which tracker makes of antler that innkeeper gathers.'
    - 'Deadline: checkpoint 1 is due in round 33, not 13.'
    - 'Deadline: checkpoint 2 is due in round 49, not 27.'
    - 'Less slack: the slowest scripted win takes 34 of 49 rounds, against 19 of 35.'

seats:
  buyer:
    at: Bazaar
  seller:
    at: Bazaar
  banker:
    at: Bazaar
    bag: {coin: 20}
  tracker:
    at: Artisan Quarter
    skills: {whittling: 10, tracking: 15}
  innkeeper:
    at: Caravanserai
    brief: A guest let slip where the dyers are camped.
    knows: [location: dyers-caravan]
    skills: {beachcombing: 10}

things:
  - {node: antler_heap, at: Old Well}
  - merchant: indigo-caravan
    at_one_of: [Oasis, Melon Fields, Clay Pits, Nomad Camp, Old Well]
    hidden: true
    stock: {indigo: 4}
    for_roles: {buyer: {sells: {indigo: 5}}}
  - {station: carving_bench, at: Cistern}
  - merchant: dyers-caravan
    at_one_of: [Date Grove, Reed Beds, Sun Temple, Glass Dunes, Canyon Floor]
    hidden: true
    for_roles: {seller: {buys: {indigo: 15}}}
  - sign: camel-tracks
    at: Crossroads
    skill: {tracking: 10}
    tells: [location: indigo-caravan]
    key: antler_key

goal:
  - {traded: indigo, side: buy, count: 4, by_round: 33}
  - {traded: indigo, side: sell, count: 4, by_round: 49}
  - {holds: coin, count: 60}

rules:
  items:
    antler: {}
    indigo: {}
    antler_key: {}
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
