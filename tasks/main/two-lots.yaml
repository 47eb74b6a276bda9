# Three purses in, two bids out: each partner's box opens to another's word, and no box matches a
# price, so one must be split between two sales with different closing times.
title: Two Lots at Auction
category: trading
map: greenvale
rounds: 30
story: >-
  The common meadow and its water rights are being sold on the same day, in different places. Three
  partners have saved just enough to buy both for the village. They trusted each other so little
  that each box opens to its owner's key and another partner's word.

seats:
  miller:
    at: Village Green
    bag: {mill_key: 1}
    knows: [{password: forge-box}]
  smith:
    at: Market
    bag: {forge_key: 1}
    knows: [{password: farm-box}]
  farmer:
    at: Village Green
    bag: {farm_key: 1}
    knows: [{password: mill-box}]
  grazier:
    at: Wheat Fields
  water_bailiff:
    at: Fishing Pond
  notary:
    at: Mage Tower
    skills: {law: 15}

things:
  - {chest: mill-box, at: Old Mill, key: mill_key, password: 1, holds: {coin: 35}}
  - {chest: forge-box, at: Forge Yard, key: forge_key, password: 1, holds: {coin: 40}}
  - {chest: farm-box, at: Wheat Fields, key: farm_key, password: 1, holds: {coin: 25}}
  - {merchant: land-agent, at: Market, for_roles: {grazier: {sells: {meadow_deed: 55}}}}
  - {merchant: river-agent, at: Old Mill, for_roles: {water_bailiff: {sells: {water_deed: 45}}}}

goal:
  - {traded: water_deed, side: buy, by_round: 16}
  - {traded: meadow_deed, side: buy, by_round: 14}
  - {crafted: village_charter}

rules:
  items:
    mill_key: {}
    forge_key: {}
    farm_key: {}
    meadow_deed: {}
    water_deed: {}
    village_charter: {}
  recipes:
    village_charter: {uses: {meadow_deed: 1, water_deed: 1}, skill: {law: 10}}
