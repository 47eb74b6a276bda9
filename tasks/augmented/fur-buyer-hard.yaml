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
    - 'Decoy: nothing needs mordant, which trapper can make of alum that leatherworker can gather.'
    - 'Less slack: the slowest scripted win takes 37 of 53 rounds, against 25 of 45.'

seats:
  trapper:
    at: Trading Post
    skills: {trapping: 15, steeping: 10}
  factor:
    at: Harbour
    skills: {wayfinding: 10}
  leatherworker:
    at: Workshops
    skills: {leatherwork: 15, chipping: 10}
  driver:
    at: Harbour

things:
  - sign: kennel-trail
    at: Stone Quarry
    skill: {wayfinding: 10}
    tells: [location: kennel]
  - {node: alum_shale, at: Stone Quarry}
  - {node: snare_line, at: Pine Ridge, count: 2}
  - {station: mordant_tub, at: Ice Lake}
  - {station: workbench, at: Workshops}
  - {merchant: southern-buyer, at: Trading Post, for_roles: {factor: {buys: {pelt: 15}}}}
  - {merchant: ships-purser, at: Harbour, for_roles: {driver: {buys: {mittens: 10}}}}
  - merchant: kennel
    for_roles: {factor: {sells: {dog_team: 30}}}
    at_one_of: [Fishing Pier, Flax Fields, Harbour]
    hidden: true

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
    alum: {}
    mordant: {}
    harness: {}
    dog_team: {}
  recipes:
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
    mittens: {uses: {pelt: 1}, skill: {leatherwork: 10}, at: workbench}
    harness: {uses: {pelt: 1}, skill: {leatherwork: 10}, at: workbench}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}
    snare_line: {gives: pelt, skill: {trapping: 10}}
  stations:
    mordant_tub: {}
