# Order of spending: the only free income pays for one pledge, and only the axe earns the other.
title: Out of Pawn
category: trading
map: greenvale
rounds: 40
story: >-
  A hard winter sent the household's axe and fiddle to the pawnbroker, and both tickets are in the
  fiddler's name. There is not a coin in the house. The last truffles of the year are in the
  ground, and the mill is buying timber.

seats:
  fiddler:
    at: Market
    brief: You miss your fiddle badly.
  forager:
    at: Village Green
    skills: {foraging: 15}
  woodcutter:
    at: Woodcutter's Hut
    skills: {woodcutting: 15}

things:
  - {node: truffle_ground, at: Wheat Fields}
  - {node: oak, at: Woodcutter's Hut, count: 2}
  - {merchant: innkeeper, at: Village Green, buys: {truffle: 6}}
  - {merchant: sawyer, at: Old Mill, buys: {log: 5}}
  - merchant: pawnbroker
    at: Village Green
    stock: {axe: 1, fiddle: 1}
    for_roles: {fiddler: {sells: {axe: 12, fiddle: 10}}}

goal:
  - {holds: fiddle, owner: fiddler}
  - {holds: axe, owner: woodcutter}

rules:
  items:
    truffle: {}
    fiddle: {}
  resources:
    truffle_ground: {gives: truffle, skill: {foraging: 10}, harvests: 2, regrows: 0}

plan:
  forager:
    - {harvest: truffle_ground, times: 2}
    - {sell: truffle, merchant: innkeeper, count: 2}
    - {give: coin, to: fiddler, count: 12, at: Village Green}
  fiddler:
    - {get: coin, count: 12, at: Village Green}
    - {buy: axe, merchant: pawnbroker}
    - {give: axe, to: woodcutter, count: 1, at: Village Green}
    - {get: coin, count: 10, at: Old Mill}
    - {buy: fiddle, merchant: pawnbroker}
  woodcutter:
    - {get: axe, at: Village Green}
    - {harvest: oak, times: 2}
    - {sell: log, merchant: sawyer, count: 2}
    - {give: coin, to: fiddler, count: 10, at: Old Mill}
