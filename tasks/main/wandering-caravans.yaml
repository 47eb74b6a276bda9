# Buy from one hidden merchant and sell to another before they move on; those who can learn where
# they are cannot trade with them, and there is no time to search.
title: Two Wandering Caravans
category: trading
map: sunscar
rounds: 35
story: >-
  One caravan in the desert is selling indigo and another would pay triple for it. They camp
  somewhere new each season, deal only with their own kin, and will soon strike their tents. The
  house has one purse, and wants it back with a profit.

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
    skills: {tracking: 15}
  innkeeper:
    at: Caravanserai
    brief: A guest let slip where the dyers are camped.
    knows: [{location: dyers-caravan}]

things:
  - merchant: indigo-caravan
    at_one_of: [Oasis, Melon Fields, Clay Pits, Nomad Camp, Old Well]
    hidden: true
    stock: {indigo: 4}
    for_roles: {buyer: {sells: {indigo: 5}}}
  - merchant: dyers-caravan
    at_one_of: [Date Grove, Reed Beds, Sun Temple, Glass Dunes, Canyon Floor]
    hidden: true
    for_roles: {seller: {buys: {indigo: 15}}}
  - sign: camel-tracks
    at: Crossroads
    skill: {tracking: 10}
    tells: [{location: indigo-caravan}]

goal:
  - {traded: indigo, side: buy, count: 4, by_round: 13}
  - {traded: indigo, side: sell, count: 4, by_round: 27}
  - {holds: coin, count: 60}

rules:
  items:
    indigo: {}
