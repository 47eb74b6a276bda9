# Each seat knows where another's patch is and not its own, and the fair leaves no time to search.
title: Everybody's Secret Patch
category: gathering
map: greenvale
rounds: 30
story: >-
  A royal cook is at the Market for a short while, buying truffles, wild honey and crayfish. Three
  rivals could each supply one of them, if they knew where to look this year. Each has stumbled on
  something that is of use only to another.

rules:
  items: {truffle: {}, honeycomb: {}, crayfish: {}}
  resources:
    truffle_bed: {gives: truffle, skill: {foraging: 10}}
    wild_hive: {gives: honeycomb, skill: {beekeeping: 10}}
    crayfish_pool: {gives: crayfish, skill: {fishing: 10}}

seats:
  forager:
    at: Village Green
    skills: {foraging: 15}
    knows: [{location: wild_hive-1}]
  beekeeper:
    at: Village Green
    skills: {beekeeping: 15}
    knows: [{location: crayfish_pool-1}]
  fisher:
    at: Village Green
    skills: {fishing: 15}
    knows: [{location: truffle_bed-1}]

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
  - {merchant: royal-cook, at: Market, buys: {truffle: 12, honeycomb: 8, crayfish: 5}}

goal:
  - {traded: truffle, side: sell, count: 2, by_round: 23}
  - {traded: honeycomb, side: sell, count: 2, by_round: 23}
  - {traded: crayfish, side: sell, count: 2, by_round: 23}
