# Three jobs that take the same three trades in three different orders. A team that moves as one
# gang leaves two of them idle; each must start at a different site and rotate.
title: A Well, a Fold and a Dovecote
category: construction
map: greenvale
rounds: 30
story: >-
  The parish has ordered three small works, to be paid for only if all are ready by quarter day.
  Each needs the mason, the joiner and the thatcher, but no two need them in the same order.

seats:
  mason:
    at: Village Green
    skills: {masonry: 15}
    bag: {stone: 9}
  joiner:
    at: Village Green
    skills: {carpentry: 15}
    bag: {plank: 9}
  thatcher:
    at: Village Green
    skills: {thatching: 15}
    bag: {straw: 9}

things:
  - {site: well_house, at: Market}
  - {site: sheepfold, at: Wheat Fields}
  - {site: dovecote, at: Forge Yard}

goal:
  - {built: well_house, by_round: 23}
  - {built: sheepfold, by_round: 23}
  - {built: dovecote, by_round: 23}

rules:
  items: {straw: {}}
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
