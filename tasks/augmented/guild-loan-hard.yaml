title: The Guild's Loan (harder)
category: trading
map: greenvale
rounds: 42
story: >-
  The guild has lent its last forty-two coins to three workshops for the autumn fair, and wants a
  hundred and twenty back. Each supplier keeps a low price for one old customer, and has little to
  sell. The fair's buyers deal only with licensed stallholders.

variant:
  of: guild-loan
  seed: 0
  changes:
    - 'Hidden place: only a sign that grocer can read says where fair is.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 21 of 35.'

seats:
  treasurer:
    at: Village Green
    skills: {bookkeeping: 15}
  wool_buyer:
    at: Village Green
  wax_buyer:
    at: Market
  tin_buyer:
    at: Forge Yard
  spinner:
    at: Old Mill
    skills: {spinning: 15}
  weaver:
    at: Village Green
    skills: {weaving: 15}
  chandler:
    at: Market
    skills: {chandlery: 15}
  pewterer:
    at: Forge Yard
    skills: {casting: 15}
  engraver:
    at: Market
    skills: {engraving: 15}
  draper:
    at: Market
  grocer:
    at: Village Green
    skills: {wayfinding: 10}
  ironmonger:
    at: Market

things:
  - {chest: guild-chest, at: Village Green, skill: {bookkeeping: 10}, holds: {coin: 42}}
  - merchant: shepherd
    at: Wheat Fields
    sells: {wool: 6}
    stock: {wool: 4}
    for_roles: {wool_buyer: {sells: {wool: 3}}}
  - sign: fair-trail
    at: Forge Yard
    skill: {wayfinding: 10}
    tells: [location: fair]
  - merchant: beekeeper
    at: Mage Tower
    sells: {wax: 8}
    stock: {wax: 3}
    for_roles: {wax_buyer: {sells: {wax: 4}}}
  - merchant: tinner
    at: Forge Yard
    sells: {tin: 14}
    stock: {tin: 2}
    for_roles: {tin_buyer: {sells: {tin: 9}}}
  - {station: loom, at: Village Green}
  - {station: cauldron, at: Market}
  - {station: furnace, at: Forge Yard}
  - merchant: fair
    for_roles:
      draper: {buys: {blanket: 20}}
      grocer: {buys: {candle: 10}}
      ironmonger: {buys: {engraved_cup: 25}}
    at_one_of: [Market, Old Mill, Wheat Fields]
    hidden: true

goal:
  - {traded: blanket, side: sell, count: 2}
  - {traded: candle, side: sell, count: 3}
  - {traded: engraved_cup, side: sell, count: 2}
  - {holds: coin, count: 120, owner: treasurer}

rules:
  items:
    wool: {}
    yarn: {}
    blanket: {}
    wax: {}
    candle: {}
    tin: {}
    plain_cup: {}
    engraved_cup: {}
  recipes:
    yarn: {uses: {wool: 2}, skill: {spinning: 10}}
    blanket: {uses: {yarn: 1}, skill: {weaving: 10}, at: loom}
    candle: {uses: {wax: 1}, skill: {chandlery: 10}, at: cauldron}
    plain_cup: {uses: {tin: 1}, skill: {casting: 10}, at: furnace}
    engraved_cup: {uses: {plain_cup: 1}, skill: {engraving: 10}}
