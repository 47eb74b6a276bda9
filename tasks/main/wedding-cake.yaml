# Three ingredients converge on one oven, until the honey is lost and only the beekeeper is told.
# The miller must then grind a surplus to pay for more.
title: The Wedding Cake
category: crafting
map: greenvale
rounds: 45
story: >-
  There is a wedding in the village and no cake yet. The baker needs flour, butter and honey, and
  the farms are in three directions. Nobody has a coin to spend at the market.

rules:
  items:
    flour: {}
    milk: {}
    butter: {}
    honey: {}
    wedding_cake: {}
  resources:
    cow: {gives: milk, skill: {dairying: 10}}
    hive: {gives: honey, skill: {beekeeping: 10}}
  stations:
    millstone: {}
  recipes:
    flour: {uses: {wheat: 1}, skill: {milling: 10}, at: millstone}
    butter: {uses: {milk: 3}, skill: {dairying: 10}}
    wedding_cake: {uses: {flour: 2, butter: 1, honey: 3}, skill: {cooking: 15}, at: oven}

seats:
  miller: {at: Village Green, skills: {farming: 10, milling: 15}, gear: [sickle]}
  dairyhand: {at: Old Mill, skills: {dairying: 15}}
  beekeeper: {at: Market, skills: {beekeeping: 15}}
  baker: {at: Village Green, skills: {cooking: 20}}

things:
  - {node: wheat_field, at: Wheat Fields, count: 2}
  - {node: cow, at: Fishing Pond, count: 2}
  - {node: hive, at: Herb Meadow, count: 2}
  - {station: millstone, at: Village Green}
  - {station: oven, at: Village Green}
  - {merchant: grocer, at: Market, buys: {flour: 3}, for_roles: {beekeeper: {sells: {honey: 3}}}}

events:
  - after_round: 7
    says: The bees have been at the rhododendrons, and their honey is poison.
    ruins: [hive]
    spoils: [honey]
    told: [beekeeper]

goal:
  - {crafted: butter}
  - {holds: wedding_cake, owner: baker}
