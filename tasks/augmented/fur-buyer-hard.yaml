title: The Fur Buyer (harder)
category: trading
map: frostmere
rounds: 53
story: >-
  The mail must go north, and the driver has neither dogs nor harness. A buyer from the south is at
  the Trading Post, paying more for raw pelts than anyone has seen. He has not said how long he will
  stay.

variant:
  of: fur-buyer
  seed: 0
  changes:
    - 'Hidden place: only a sign that factor can read says where kennel is.'
    - 'Decoy: spoiled_mittens lies at Flax Fields, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 37 of 53 rounds, against 25 of 45.'

seats:
  trapper:
    at: Trading Post
    skills: {trapping: 15}
  factor:
    at: Harbour
    skills: {wayfinding: 10}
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
  - merchant: kennel
    for_roles: {factor: {sells: {dog_team: 30}}}
    at_one_of: [Fishing Pier, Flax Fields, Harbour]
    hidden: true
  - sign: kennel-trail
    at: Stone Quarry
    skill: {wayfinding: 10}
    tells: [location: kennel]
  - {pile: spoiled-mittens-heap, at: Flax Fields, holds: {spoiled_mittens: 3}}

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
    spoiled_mittens: {}
  recipes:
    mittens: {uses: {pelt: 1}, skill: {leatherwork: 10}, at: workbench}
    harness: {uses: {pelt: 1}, skill: {leatherwork: 10}, at: workbench}
  resources:
    snare_line: {gives: pelt, skill: {trapping: 10}}
