title: Everybody's Secret Patch (harder)
category: gathering
map: greenvale
rounds: 38
story: >-
  A royal cook is at the Market for a short while, buying truffles, wild honey and crayfish. Three
  rivals could each supply one of them, if they knew where to look this year. Each has stumbled on
  something that is of use only to another.

variant:
  of: secret-patches
  seed: 0
  changes:
    - 'Longer chain: fisher needs fine_oil, which fisher makes of rapeseed that beekeeper gathers.'
    - 'Less slack: the slowest scripted win takes 26 of 38 rounds, against 16 of 30.'

rules:
  items:
    truffle: {}
    fine_oil: {}
    honeycomb: {}
    crayfish: {}
    rapeseed: {}
  resources:
    truffle_bed: {gives: truffle, skill: {foraging: 10}}
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    wild_hive: {gives: honeycomb, skill: {beekeeping: 10}}
    crayfish_pool: {gives: crayfish, skill: {fishing: 10}}
  stations:
    oil_press: {}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}

seats:
  forager:
    at: Village Green
    skills: {foraging: 15}
    knows: [location: wild_hive-1]
  beekeeper:
    at: Village Green
    skills: {beekeeping: 15, gleaning: 10}
    knows: [location: crayfish_pool-1]
  fisher:
    at: Village Green
    skills: {pressing: 10, fishing: 15}
    knows: [location: truffle_bed-1]

things:
  - node: truffle_bed
    hidden: true
    at_one_of: [Oakwood, Mushroom Hollow, Bandit Camp, Herb Meadow, Iron Hills, Standing Stones]
  - node: wild_hive
    hidden: true
    at_one_of: [Woodcutter's Hut, Herb Meadow, Standing Stones, Quarry, Keep Approach, Oakwood]
  - node: crayfish_pool
    hidden: true
    at_one_of: [Fishing Pond, Quarry, Mushroom Hollow, Keep Approach, Bandit Camp, Herb Meadow]
  - {node: rapeseed_field, at: Coal Pits}
  - {merchant: royal-cook, at: Market, buys: {truffle: 12, honeycomb: 8, crayfish: 5}}
  - {station: oil_press, at: Market}

goal:
  - {traded: truffle, side: sell, count: 2, by_round: 23}
  - {traded: honeycomb, side: sell, count: 2, by_round: 23}
  - {traded: crayfish, side: sell, count: 2, by_round: 23}
  - {holds: fine_oil, owner: fisher}
