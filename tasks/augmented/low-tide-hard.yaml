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
    - 'Decoy: nothing needs stone_seal, which churchwarden can make of soapstone that diver can gather.'
    - 'Less slack: the slowest scripted win takes 32 of 46 rounds, against 25 of 45.'

seats:
  egg_picker:
    count: 2
    at: Ferry Landing
    skills: {climbing: 15}
  diver:
    at: Fishing Village
    skills: {flaking: 10, diving: 15}
  tapper:
    at: Port
    skills: {wayfinding: 10, tapping: 15}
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
    skills: {sealcutting: 10}

things:
  - {node: gull_ledge, at: Bird Cliffs, count: 3}
  - {node: soapstone_ledge, at: Sea Cave}
  - {node: oyster_bed, at: Pearl Beach}
  - {node: oil_palm, at_one_of: [Orchard, Palm Grove, Salt Pans], hidden: true}
  - {station: oil_press, at: Fishing Village}
  - {station: seal_lathe, at: Ferry Landing}
  - sign: oil-palm-trail
    at: Town Square
    skill: {wayfinding: 10}
    tells: [location: oil_palm-1]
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

goal:
  - {traded: gull_egg, side: sell, count: 6}
  - {traded: pearl, side: sell, count: 2}
  - {traded: palm_oil, side: sell, count: 2}
  - {holds: bell, owner: churchwarden}

rules:
  items:
    gull_egg: {}
    palm_nut: {}
    soapstone: {}
    stone_seal: {}
    palm_oil: {}
    bell: {}
  recipes:
    palm_oil: {uses: {palm_nut: 1}, skill: {pressing: 10}, at: oil_press}
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}
  resources:
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}
    gull_ledge: {gives: gull_egg, skill: {climbing: 10}, harvests: 2, regrows: 0}
    oil_palm: {gives: palm_nut, skill: {tapping: 10}, harvests: 2, regrows: 0}
  stations:
    oil_press: {}
    seal_lathe: {}
