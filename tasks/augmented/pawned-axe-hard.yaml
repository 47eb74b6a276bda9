title: Out of Pawn (harder)
category: trading
map: greenvale
rounds: 45
story: >-
  A hard winter sent the household's axe and fiddle to the pawnbroker, and both tickets are in the
  fiddler's name. There is not a coin in the house. The last truffles of the year are in the ground,
  and the mill is buying timber.

variant:
  of: pawned-axe
  seed: 0
  changes:
    - 'Hidden place: only a sign that forager can read says where sawyer is.'
    - 'Decoy: nothing needs stone_seal, which fiddler can make of soapstone that woodcutter can gather.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 23 of 40.'

seats:
  fiddler:
    at: Market
    brief: You miss your fiddle badly.
    skills: {sealcutting: 10}
  forager:
    at: Village Green
    skills: {foraging: 15, wayfinding: 10}
  woodcutter:
    at: Woodcutter's Hut
    skills: {flaking: 10, woodcutting: 15}

things:
  - {node: truffle_ground, at: Wheat Fields}
  - sign: sawyer-trail
    at: Forge Yard
    skill: {wayfinding: 10}
    tells: [location: sawyer]
  - {node: oak, at: Woodcutter's Hut, count: 2}
  - {merchant: innkeeper, at: Village Green, buys: {truffle: 6}}
  - {node: soapstone_ledge, at: Hermit's Cave}
  - merchant: sawyer
    buys: {log: 5}
    at_one_of: [Coal Pits, Fishing Pond, Old Mill]
    hidden: true
  - merchant: pawnbroker
    at: Village Green
    stock: {axe: 1, fiddle: 1}
    for_roles: {fiddler: {sells: {axe: 12, fiddle: 10}}}
  - {station: seal_lathe, at: Forge Yard}

goal:
  - {holds: fiddle, owner: fiddler}
  - {holds: axe, owner: woodcutter}

rules:
  items:
    soapstone: {}
    stone_seal: {}
    truffle: {}
    fiddle: {}
  resources:
    truffle_ground: {gives: truffle, skill: {foraging: 10}, harvests: 2, regrows: 0}
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}
  stations:
    seal_lathe: {}
  recipes:
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}

plan:
  forager:
    - {interact: sawyer-trail}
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
