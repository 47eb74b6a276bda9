# A round trip by two ferries: the trader who crosses can get home only by a word that a seat on
# the mainland must go and read, while the cargo changes hands at both ends.
title: Return Passage
category: trading
map: saltreach
rounds: 30
story: >-
  The people of the fire isle pay well for lemons and sell the black glass that the surgeon wants
  for knives. They deal with one trader only. Their boatman takes nobody home without the word of
  the day, which is flown in flags on Signal Hill.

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

things:
  - {node: lemon_tree, at: Orchard, count: 2}
  - {portal: outward-ferry, at: Port, to: Ash Beach, skill: {sailing: 10}}
  - {portal: homeward-ferry, at: Ash Beach, to: Port, password: 1}
  - sign: flag-mast
    at: Signal Hill
    skill: {signalling: 10}
    tells: [{password: homeward-ferry}]
  - {merchant: headman, at: Ash Beach, for_roles: {trader: {buys: {lemon: 5}}}}
  - {merchant: glass-digger, at: Smoking Peak, for_roles: {trader: {sells: {obsidian: 10}}}}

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
    lemon_tree: {gives: lemon, amount: 2, skill: {farming: 10}}
