title: A Well, a Fold and a Dovecote (harder)
category: construction
map: greenvale
rounds: 42
story: >-
  The parish has ordered three small works, to be paid for only if all are ready by quarter day.
  Each needs the mason, the joiner and the thatcher, but no two need them in the same order.

variant:
  of: three-huts
  seed: 0
  changes:
    - "Longer chain: joiner's plank is locked away at Market."
    - 'Decoy: nothing needs fine_oil, which mason can make of rapeseed that joiner can gather.'
    - 'Longer passwords: each seat or sign with a clue to plank-strongbox has at least 3 of the words.'
    - 'Deadline: checkpoint 2 is due in round 39, not 23.'
    - 'Deadline: checkpoint 3 is due in round 42, not 23.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 16 of 30.'

seats:
  mason:
    at: Village Green
    skills: {pressing: 10, masonry: 15}
    bag: {stone: 9}
  joiner:
    at: Village Green
    skills: {carpentry: 15, gleaning: 10}
    knows:
      - {password: plank-strongbox, word: 1}
      - {password: plank-strongbox, word: 2}
      - {password: plank-strongbox, word: 3}
  thatcher:
    at: Village Green
    skills: {thatching: 15, safecracking: 10}
    bag: {straw: 9}

things:
  - {site: well_house, at: Market}
  - chest: plank-strongbox
    at: Market
    skill: {safecracking: 10}
    password: 3
    holds: {plank: 9}
  - {site: sheepfold, at: Wheat Fields}
  - {site: dovecote, at: Forge Yard}
  - {node: rapeseed_field, at: Wheat Fields}
  - {station: oil_press, at: Market}

goal:
  - {built: well_house, by_round: 23}
  - {built: sheepfold, by_round: 39}
  - {built: dovecote, by_round: 42}

rules:
  items:
    straw: {}
    rapeseed: {}
    fine_oil: {}
  structures:
    well_house:
      stages:
        - {name: shaft, uses: {stone: 3}, work: 2, skill: {masonry: 10}}
        - {name: frame, uses: {plank: 3}, work: 2, skill: {carpentry: 10}}
        - {name: roof, uses: {straw: 3}, work: 2, skill: {thatching: 10}}
    sheepfold:
      stages:
        - {name: posts, uses: {plank: 3}, work: 2, skill: {carpentry: 10}}
        - {name: shelter, uses: {straw: 3}, work: 2, skill: {thatching: 10}}
        - {name: wall, uses: {stone: 3}, work: 2, skill: {masonry: 10}}
    dovecote:
      stages:
        - {name: nests, uses: {straw: 3}, work: 2, skill: {thatching: 10}}
        - {name: tower, uses: {stone: 3}, work: 2, skill: {masonry: 10}}
        - {name: perches, uses: {plank: 3}, work: 2, skill: {carpentry: 10}}
  stations:
    oil_press: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
