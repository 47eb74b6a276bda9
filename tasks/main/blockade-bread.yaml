# Every purse must reach the one seat that the smuggler deals with, and the bread must then go out
# one hand-over at a time, the frailest first.
title: Bread in the Blockade
category: survival
map: saltreach
rounds: 50
story: >-
  The port is blockaded until round 28, and the shops are bare. A smuggler has landed two sacks of
  meal somewhere along the shore, at a price that nobody in the street can meet alone. Some
  neighbours will last longer on an empty stomach than others.

hunger: 5

rules:
  items:
    meal_sack: {}
    loaf: {feeds: 60}
  recipes:
    loaf: {uses: {meal_sack: 1}, makes: 6, skill: {cooking: 10}, at: oven}

seats:
  fence: {at: Town Square, hp: 70}
  baker: {count: 2, at: Town Square, skills: {cooking: 15}, hp: 80}
  widow: {count: 2, at: Town Square, bag: {coin: 6}, hp: 40}
  pensioner: {count: 2, at: Town Square, bag: {coin: 4}, hp: 50}
  docker: {count: 3, at: Town Square, bag: {coin: 4}, hp: 80}
  signalman: {at: Town Square, skills: {signals: 15}, hp: 70}

things:
  - {sign: chalk-marks, at: Port, skill: {signals: 10}, tells: [{location: smuggler}]}
  - merchant: smuggler
    at_one_of: [Salt Pans, Mangroves, Cedar Wood, Ferry Landing]
    hidden: true
    stock: {meal_sack: 2}
    for_roles: {fence: {sells: {meal_sack: 16}}}
  - {station: oven, at: Town Square}

goal:
  - {traded: meal_sack, side: buy, count: 2}
  - {crafted: loaf, count: 12}

constraints: {alive: true, until: 28}
