title: A Well, a Fold and a Dovecote (harder)
category: construction
map: greenvale
rounds: 42
story: >-
  The parish has ordered three small works, to be paid for only if all are ready by quarter day.
  Each needs the mason, the joiner and the thatcher, but no two need them in the same order. Part of
  the team's kit has been locked in a strongbox.

variant:
  of: three-huts
  seed: 0
  changes:
    - "Longer chain: joiner's plank is locked away at Market."
    - 'Decoy: spoiled_plank lies at Coal Pits, and is good for nothing.'
    - 'Deadline: checkpoint 2 is due in round 39, not 23.'
    - 'Deadline: checkpoint 3 is due in round 42, not 23.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 16 of 30.'

seats:
  mason:
    at: Village Green
    skills: {masonry: 15}
    bag: {stone: 9}
  joiner:
    at: Village Green
    skills: {carpentry: 15}
    knows: [password: plank-strongbox]
  thatcher:
    at: Village Green
    skills: {thatching: 15, safecracking: 10}
    bag: {straw: 9}

things:
  - {site: well_house, at: Market}
  - {site: sheepfold, at: Wheat Fields}
  - {site: dovecote, at: Forge Yard}
  - chest: plank-strongbox
    at: Market
    skill: {safecracking: 10}
    password: 1
    holds: {plank: 9}
  - {pile: spoiled-plank-heap, at: Coal Pits, holds: {spoiled_plank: 3}}

goal:
  - {built: well_house, by_round: 23}
  - {built: sheepfold, by_round: 39}
  - {built: dovecote, by_round: 42}

rules:
  items:
    straw: {}
    spoiled_plank: {}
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
