title: The Belfry Fund (harder)
category: construction
map: greenvale
rounds: 42
story: >-
  The village has saved thirty coins for a belfry, in a box that opens to the treasurer's hand and
  the old sexton's word. A dealer at the Market offers everything that a belfry needs. Nobody in the
  parish has another coin. Part of the team's kit has been locked in a strongbox.

variant:
  of: parish-belfry
  seed: 0
  changes:
    - 'Longer chain: rope needs fine_oil, which mason makes of rapeseed that farmer gathers.'
    - "Longer chain: farmer's sickle is locked away at Coal Pits."
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 20 of 35.'

seats:
  treasurer:
    at: Village Green
    skills: {accounts: 15}
    knows: [password: sickle-strongbox]
  sexton:
    at: Old Mill
    skills: {bell_hanging: 15}
    knows: [password: fund-box]
  quarrier:
    at: Forge Yard
    skills: {mining: 10, safecracking: 10}
    gear: [pickaxe]
  mason:
    at: Village Green
    skills: {masonry: 15, pressing: 10}
  woodcutter:
    at: Woodcutter's Hut
    skills: {woodcutting: 15}
    gear: [axe]
  carpenter:
    at: Old Mill
    skills: {carpentry: 15}
  farmer:
    at: Village Green
    skills: {farming: 15, gleaning: 10}
  ropemaker:
    at: Market
    skills: {weaving: 15}

things:
  - {site: belfry, at: Village Green}
  - chest: fund-box
    at: Mage Tower
    skill: {accounts: 10}
    password: 1
    holds: {coin: 30}
  - {merchant: dealer, at: Market, sells: {stone: 1, plank: 2, rope: 4, bell: 30}}
  - {node: boulder, at: Quarry, count: 2}
  - {node: oak, at: Oakwood, count: 2}
  - {node: flax_patch, at: Wheat Fields}
  - {station: workbench, at: Old Mill}
  - {node: rapeseed_field, at: Wheat Fields}
  - {station: oil_press, at: Forge Yard}
  - chest: sickle-strongbox
    at: Coal Pits
    skill: {safecracking: 10}
    password: 1
    holds: {sickle: 1}

goal:
  - {built: belfry}

rules:
  items:
    bell: {}
    rapeseed: {}
    fine_oil: {}
  structures:
    belfry:
      stages:
        - {name: tower, uses: {stone: 8}, work: 2, skill: {masonry: 10}}
        - {name: frame, uses: {plank: 6}, work: 2, skill: {carpentry: 10}}
        - {name: bell, uses: {bell: 1, rope: 2}, work: 2, skill: {bell_hanging: 10}}
  recipes:
    rope: {uses: {flax: 2, fine_oil: 1}, skill: {weaving: 10}}
    fine_oil: {uses: {rapeseed: 2}, makes: 2, skill: {pressing: 10}, at: oil_press}
  stations:
    oil_press: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
