title: Return Passage (harder)
category: trading
map: saltreach
rounds: 35
story: >-
  The people of the fire isle pay well for lemons and sell the black glass that the surgeon wants
  for knives. They deal with one trader only. Their boatman takes nobody home without the phrase of
  the day, which is flown in flags on Signal Hill.

variant:
  of: return-passage
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of lemon_tree falls from 2 to 1.'
    - 'Hidden place: only a sign that surgeon can read says where lemon_tree is.'
    - 'Split skills: wayfinding goes from surgeon to a new seat, wayfinding-hand.'
    - 'Longer passwords: each seat or sign with a clue to homeward-ferry has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 24 of 35 rounds, against 17 of 30.'

seats:
  grower:
    at: Town Square
    skills: {farming: 15}
  trader:
    at: Port
    skills: {sailing: 15}
  signaller:
    at: Shipyard
    skills: {signalling: 15}
  surgeon:
    at: Town Square
    skills: {knapping: 15}
  wayfinding-hand:
    at: Salt Pans
    skills: {wayfinding: 10}

things:
  - {node: lemon_tree, count: 2, at_one_of: [Fish Market, Orchard, Port], hidden: true}
  - {portal: outward-ferry, at: Port, to: Ash Beach, skill: {sailing: 10}}
  - {portal: homeward-ferry, at: Ash Beach, to: Port, password: 3}
  - sign: flag-mast
    at: Signal Hill
    skill: {signalling: 10}
    tells:
      - {password: homeward-ferry, word: 1}
      - {password: homeward-ferry, word: 2}
      - {password: homeward-ferry, word: 3}
  - sign: lemon-tree-trail
    at: Port
    skill: {wayfinding: 10}
    tells: [location: lemon_tree-1, location: lemon_tree-2]
  - {merchant: headman, at: Ash Beach, for_roles: {trader: {buys: {lemon: 5}}}}
  - merchant: glass-digger
    at: Smoking Peak
    for_roles: {trader: {sells: {obsidian: 10}}}

goal:
  - {traded: obsidian, side: buy, count: 2}
  - {activated: flag-mast}
  - {holds: lancet, count: 2, owner: surgeon}

rules:
  items:
    lemon: {}
    obsidian: {}
    lancet: {}
  recipes:
    lancet: {uses: {obsidian: 1}, skill: {knapping: 10}}
  resources:
    lemon_tree: {gives: lemon, amount: 1, skill: {farming: 10}}
