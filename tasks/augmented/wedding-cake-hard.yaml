title: The Wedding Cake (harder)
category: crafting
map: greenvale
rounds: 53
story: >-
  There is a wedding in the village and no cake yet. The baker needs flour, butter and honey, and
  the farms are in three directions. Nobody has a coin to spend at the market.

variant:
  of: wedding-cake
  seed: 0
  changes:
    - 'Hidden place: only a sign that beekeeper can read says where wheat_field is.'
    - "Longer chain: miller's sickle is locked away at Market."
    - 'Decoy: nothing needs wicker_band, which baker can make of withy that miller can gather.'
    - 'Longer passwords: each seat or sign with a clue to sickle-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 37 of 53 rounds, against 25 of 45.'

rules:
  items:
    withy: {}
    flour: {}
    milk: {}
    butter: {}
    honey: {}
    wedding_cake: {}
    wicker_band: {}
  resources:
    cow: {gives: milk, skill: {dairying: 10}}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
    hive: {gives: honey, skill: {beekeeping: 10}}
  stations:
    soaking_trough: {}
    millstone: {}
  recipes:
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}
    flour: {uses: {wheat: 1}, skill: {milling: 10}, at: millstone}
    butter: {uses: {milk: 3}, skill: {dairying: 10}}
    wedding_cake: {uses: {flour: 2, butter: 1, honey: 3}, skill: {cooking: 15}, at: oven}

seats:
  miller:
    at: Village Green
    skills: {farming: 10, milling: 15, coppicing: 10}
  dairyhand:
    at: Old Mill
    skills: {dairying: 15, safecracking: 10}
  beekeeper:
    at: Market
    skills: {wayfinding: 10, beekeeping: 15}
  baker:
    at: Village Green
    skills: {cooking: 20, basketry: 10}
    knows:
      - {password: sickle-strongbox, word: 1}
      - {password: sickle-strongbox, word: 2}
      - {password: sickle-strongbox, word: 3}

things:
  - node: wheat_field
    count: 2
    at_one_of: [Keep Approach, Mage Tower, Wheat Fields]
    hidden: true
  - {node: cow, at: Fishing Pond, count: 2}
  - {node: willow_stand, at: Mage Tower}
  - {node: hive, at: Herb Meadow, count: 2}
  - {station: millstone, at: Village Green}
  - {station: oven, at: Village Green}
  - sign: wheat-field-trail
    at: Old Mill
    skill: {wayfinding: 10}
    tells: [location: wheat_field-1, location: wheat_field-2]
  - merchant: grocer
    at: Market
    buys: {flour: 3}
    for_roles: {beekeeper: {sells: {honey: 3}}}
  - {station: soaking_trough, at: Wheat Fields}
  - chest: sickle-strongbox
    at: Market
    skill: {safecracking: 10}
    password: 3
    holds: {sickle: 1}

events:
  - after_round: 7
    says: The bees have been at the rhododendrons, and their honey is poison.
    ruins: [hive]
    spoils: [honey]
    told: [beekeeper]

goal:
  - {crafted: butter}
  - {holds: wedding_cake, owner: baker}
