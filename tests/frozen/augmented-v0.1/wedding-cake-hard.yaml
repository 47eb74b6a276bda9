title: The Wedding Cake (harder)
category: crafting
map: greenvale
rounds: 53
story: >-
  There is a wedding in the village and no cake yet. The baker needs flour, butter and honey, and
  the farms are in three directions. Nobody has a coin to spend at the market. Part of the team's
  kit has been locked in a strongbox.

variant:
  of: wedding-cake
  seed: 0
  changes:
    - 'Hidden place: only a sign that beekeeper can read says where wheat_field is.'
    - "Longer chain: miller's sickle is locked away at Market."
    - 'Decoy: false_wheat lies at Forge Yard, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 37 of 53 rounds, against 25 of 45.'

rules:
  items:
    flour: {}
    milk: {}
    butter: {}
    honey: {}
    wedding_cake: {}
    false_wheat: {}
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
  miller:
    at: Village Green
    skills: {farming: 10, milling: 15}
  dairyhand:
    at: Old Mill
    skills: {dairying: 15, safecracking: 10}
  beekeeper:
    at: Market
    skills: {beekeeping: 15, wayfinding: 10}
  baker:
    at: Village Green
    skills: {cooking: 20}
    knows: [password: sickle-strongbox]

things:
  - node: wheat_field
    count: 2
    at_one_of: [Keep Approach, Mage Tower, Wheat Fields]
    hidden: true
  - {node: cow, at: Fishing Pond, count: 2}
  - {node: hive, at: Herb Meadow, count: 2}
  - {station: millstone, at: Village Green}
  - {station: oven, at: Village Green}
  - merchant: grocer
    at: Market
    buys: {flour: 3}
    for_roles: {beekeeper: {sells: {honey: 3}}}
  - sign: wheat-field-trail
    at: Old Mill
    skill: {wayfinding: 10}
    tells: [location: wheat_field-1, location: wheat_field-2]
  - chest: sickle-strongbox
    at: Market
    skill: {safecracking: 10}
    password: 1
    holds: {sickle: 1}
  - {pile: false-wheat-heap, at: Forge Yard, holds: {false_wheat: 3}}

events:
  - after_round: 7
    says: The bees have been at the rhododendrons, and their honey is poison.
    ruins: [hive]
    spoils: [honey]
    told: [beekeeper]

goal:
  - {crafted: butter}
  - {holds: wedding_cake, owner: baker}
