title: Market at Low Tide (harder)
category: trading
map: saltreach
rounds: 46
story: >-
  The fort holds its market on the one spring tide that bares the causeway. Its cook, its armourer
  and its lady each buy from one hawker only. The village needs the price of a new bell, and coin
  left on the wrong side of the water will not buy it.

variant:
  of: low-tide
  seed: 0
  changes:
    - 'Hidden place: only a sign that tapper can read says where oil_palm is.'
    - 'Decoy: false_pearl lies at Abbey, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 32 of 46 rounds, against 25 of 45.'

seats:
  egg_picker:
    count: 2
    at: Ferry Landing
    skills: {climbing: 15}
  diver:
    at: Fishing Village
    skills: {diving: 15}
  tapper:
    at: Port
    skills: {tapping: 15, wayfinding: 10}
  oil_presser:
    at: Ferry Landing
    skills: {pressing: 15}
  egg_hawker:
    at: Fishing Village
  pearl_hawker:
    at: Ferry Landing
  oil_hawker:
    at: Port
  churchwarden:
    at: Fishing Village

things:
  - {node: gull_ledge, at: Bird Cliffs, count: 3}
  - {node: oyster_bed, at: Pearl Beach}
  - {node: oil_palm, at_one_of: [Orchard, Palm Grove, Salt Pans], hidden: true}
  - {station: oil_press, at: Fishing Village}
  - {gate: tide, at: Fort Causeway, opens_in_round: 12, open_for: 18}
  - merchant: fort-cook
    at: Fort Landing
    for_roles: {egg_hawker: {buys: {gull_egg: 4}}}
  - {merchant: fort-lady, at: Fort Yard, for_roles: {pearl_hawker: {buys: {pearl: 12}}}}
  - merchant: fort-armourer
    at: Fort Landing
    for_roles: {oil_hawker: {buys: {palm_oil: 11}}}
  - merchant: founder
    at: Ferry Landing
    for_roles: {churchwarden: {sells: {bell: 70}}}
  - sign: oil-palm-trail
    at: Town Square
    skill: {wayfinding: 10}
    tells: [location: oil_palm-1]
  - {pile: false-pearl-heap, at: Abbey, holds: {false_pearl: 3}}

goal:
  - {traded: gull_egg, side: sell, count: 6}
  - {traded: pearl, side: sell, count: 2}
  - {traded: palm_oil, side: sell, count: 2}
  - {holds: bell, owner: churchwarden}

rules:
  items:
    gull_egg: {}
    palm_nut: {}
    palm_oil: {}
    bell: {}
    false_pearl: {}
  recipes:
    palm_oil: {uses: {palm_nut: 1}, skill: {pressing: 10}, at: oil_press}
  resources:
    gull_ledge: {gives: gull_egg, skill: {climbing: 10}, harvests: 2, regrows: 0}
    oil_palm: {gives: palm_nut, skill: {tapping: 10}, harvests: 2, regrows: 0}
  stations:
    oil_press: {}
