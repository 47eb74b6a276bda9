title: The Belfry Fund (harder)
category: construction
map: greenvale
rounds: 42
story: >-
  The village has saved thirty coins for a belfry, in a box that opens to the treasurer's hand and
  the old sexton's phrase. A dealer at the Market offers everything that a belfry needs. Nobody in
  the parish has another coin.

variant:
  of: parish-belfry
  seed: 0
  changes:
    - 'Longer chain: rope needs fine_oil, which mason makes of rapeseed that farmer gathers.'
    - 'Split skills: gleaning goes from farmer to a new seat, gleaning-hand.'
    - 'Hidden place: only a sign that mason can read says where oak is.'
    - 'Longer passwords: each seat or sign with a clue to fund-box has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 20 of 35.'

seats:
  treasurer:
    at: Village Green
    skills: {accounts: 15}
  sexton:
    at: Old Mill
    skills: {bell_hanging: 15}
    knows:
      - {password: fund-box, word: 1}
      - {password: fund-box, word: 2}
      - {password: fund-box, word: 3}
  quarrier:
    at: Forge Yard
    skills: {mining: 10}
    gear: [pickaxe]
  mason:
    at: Village Green
    skills: {masonry: 15, wayfinding: 10, pressing: 10}
  woodcutter:
    at: Woodcutter's Hut
    skills: {woodcutting: 15}
    gear: [axe]
  carpenter:
    at: Old Mill
    skills: {carpentry: 15}
  farmer:
    at: Village Green
    skills: {farming: 15}
    gear: [sickle]
  ropemaker:
    at: Market
    skills: {weaving: 15}
  gleaning-hand:
    at: Old Mill
    skills: {gleaning: 10}

things:
  - {site: belfry, at: Village Green}
  - chest: fund-box
    at: Mage Tower
    skill: {accounts: 10}
    password: 3
    holds: {coin: 30}
  - {merchant: dealer, at: Market, sells: {stone: 1, plank: 2, rope: 4, bell: 30}}
  - {station: oil_press, at: Forge Yard}
  - {node: boulder, at: Quarry, count: 2}
  - {node: oak, count: 2, at_one_of: [Coal Pits, Oakwood, Wheat Fields], hidden: true}
  - {node: rapeseed_field, at: Wheat Fields}
  - sign: oak-trail
    at: Old Mill
    skill: {wayfinding: 10}
    tells: [location: oak-1, location: oak-2]
  - {node: flax_patch, at: Wheat Fields}
  - {station: workbench, at: Old Mill}

goal:
  - {built: belfry}

rules:
  items:
    rapeseed: {}
    fine_oil: {}
    bell: {}
  structures:
    belfry:
      stages:
        - {name: tower, uses: {stone: 8}, work: 2, skill: {masonry: 10}}
        - {name: frame, uses: {plank: 6}, work: 2, skill: {carpentry: 10}}
        - {name: bell, uses: {bell: 1, rope: 2}, work: 2, skill: {bell_hanging: 10}}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 2, skill: {pressing: 10}, at: oil_press}
    rope: {uses: {fine_oil: 1, flax: 2}, skill: {weaving: 10}}
  stations:
    oil_press: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
