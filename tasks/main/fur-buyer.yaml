# The best buyer vanishes and only one seat hears of it; the raw goods must be rerouted through a
# workshop to a buyer who deals with somebody else.
title: The Fur Buyer
category: trading
map: frostmere
rounds: 45
story: >-
  The mail must go north, and the driver has neither dogs nor harness. A buyer from the south is at
  the Trading Post, paying more for raw pelts than anyone has seen. He has not said how long he
  will stay.

seats:
  trapper:
    at: Trading Post
    skills: {trapping: 15}
  factor:
    at: Harbour
  leatherworker:
    at: Workshops
    skills: {leatherwork: 15}
  driver:
    at: Harbour

things:
  - {node: snare_line, at: Pine Ridge, count: 2}
  - {station: workbench, at: Workshops}
  - {merchant: southern-buyer, at: Trading Post, for_roles: {factor: {buys: {pelt: 15}}}}
  - {merchant: ships-purser, at: Harbour, for_roles: {driver: {buys: {mittens: 10}}}}
  - {merchant: kennel, at: Harbour, for_roles: {factor: {sells: {dog_team: 30}}}}

goal:
  - {holds: dog_team, owner: driver}
  - {holds: harness, owner: driver}

events:
  - after_round: 7
    says: The southern buyer has packed up and gone.
    ruins: [southern-buyer]
    told: [factor]

rules:
  items:
    mittens: {}
    harness: {}
    dog_team: {}
  recipes:
    mittens: {uses: {pelt: 1}, skill: {leatherwork: 10}, at: workbench}
    harness: {uses: {pelt: 1}, skill: {leatherwork: 10}, at: workbench}
  resources:
    snare_line: {gives: pelt, skill: {trapping: 10}}
