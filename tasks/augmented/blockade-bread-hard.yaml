title: Bread in the Blockade (harder)
category: survival
map: saltreach
rounds: 40
story: >-
  The port is blockaded until round 28, and the shops are bare. A smuggler has landed two sacks of
  meal somewhere along the shore, at a price that nobody in the street can meet alone. Some
  neighbours will last longer on an empty stomach than others.
hunger: 5

variant:
  of: blockade-bread
  seed: 0
  changes:
    - 'Longer chain: loaf needs quicklime, which pensioner makes of limestone that docker gathers.'
    - 'Hidden place: only a sign that fence can read says where lime_outcrop is.'
    - 'Decoy: nothing needs sealing_wax, which widow can make of beeswax that fence can gather.'
    - 'Tighter budget: the slowest scripted win takes 28 of 40 rounds, against 28 of 50.'

rules:
  items:
    meal_sack: {}
    quicklime: {}
    limestone: {}
    sealing_wax: {}
    beeswax: {}
    loaf: {feeds: 60}
  recipes:
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
    loaf: {uses: {meal_sack: 1, quicklime: 1}, makes: 6, skill: {cooking: 10}, at: oven}
    quicklime: {uses: {limestone: 2}, makes: 2, skill: {limeburning: 10}, at: lime_kiln}
  stations:
    lime_kiln: {}
    dipping_vat: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}

seats:
  fence:
    at: Town Square
    hp: 70
    skills: {beekeeping: 10, wayfinding: 10}
  baker:
    count: 2
    at: Town Square
    skills: {cooking: 15}
    hp: 80
  widow:
    count: 2
    at: Town Square
    bag: {coin: 6}
    hp: 40
    skills: {chandlery: 10}
  pensioner:
    count: 2
    at: Town Square
    bag: {coin: 4}
    hp: 50
    skills: {limeburning: 10}
  docker:
    count: 3
    at: Town Square
    bag: {coin: 4}
    hp: 80
    skills: {quarrying: 10}
  signalman:
    at: Town Square
    skills: {signals: 15}
    hp: 70

things:
  - {station: dipping_vat, at: Shipyard}
  - {node: lime_outcrop, at_one_of: [Cedar Wood, Farmstead, Shipyard], hidden: true}
  - {sign: chalk-marks, at: Port, skill: {signals: 10}, tells: [location: smuggler]}
  - {node: wild_hive, at: Warehouse}
  - {station: lime_kiln, at: Fish Market}
  - merchant: smuggler
    at_one_of: [Salt Pans, Mangroves, Cedar Wood, Ferry Landing]
    hidden: true
    stock: {meal_sack: 2}
    for_roles: {fence: {sells: {meal_sack: 16}}}
  - {station: oven, at: Town Square}
  - sign: lime-outcrop-trail
    at: Port
    skill: {wayfinding: 10}
    tells: [location: lime_outcrop-1]

goal:
  - {traded: meal_sack, side: buy, count: 2}
  - {crafted: loaf, count: 12}
constraints: {alive: true, until: 28}
