title: Four Coins and a Boat (harder)
category: trading
map: saltreach
rounds: 50
story: >-
  Three friends want a boat of their own and have four coins between them. Salt is cheap at the
  shipyard and dear on the quay, though only for those with the right connections. The salt barge
  carries no more than it came with.

variant:
  of: salt-ladder
  seed: 0
  changes:
    - 'Longer chain: fishmonger needs quicklime, which skipper makes of limestone that salter gathers.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 21 of 35.'

seats:
  skipper:
    at: Town Square
    bag: {coin: 4}
    skills: {limeburning: 10}
  salter:
    at: Shipyard
    skills: {quarrying: 10}
  fishmonger:
    at: Fish Market

things:
  - merchant: salt-barge
    at: Shipyard
    sells: {salt: 5}
    stock: {salt: 28}
    for_roles: {salter: {sells: {salt: 2}}}
  - {node: lime_outcrop, at: Ferry Landing}
  - merchant: curing-house
    at: Port
    buys: {salt: 2}
    for_roles: {fishmonger: {buys: {salt: 6}}}
  - {merchant: boatwright, at: Shipyard, for_roles: {skipper: {sells: {boat_deed: 100}}}}
  - {station: lime_kiln, at: Warehouse}

goal:
  - {traded: salt, side: sell, count: 20}
  - {holds: boat_deed, owner: skipper}
  - {holds: quicklime, owner: fishmonger}

rules:
  items:
    quicklime: {}
    salt: {}
    limestone: {}
    boat_deed: {}
  stations:
    lime_kiln: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}

plan:
  skipper:
    - {get: limestone, count: 2, at: Warehouse}
    - {craft: quicklime}
    - {give: quicklime, to: fishmonger, count: 1, at: Warehouse}
    - {give: coin, to: salter, count: 4, at: Shipyard}
    - {get: coin, count: 100, at: Port}
    - {buy: boat_deed, merchant: boatwright}
  salter:
    - {harvest: lime_outcrop, times: 2}
    - {give: limestone, to: skipper, count: 2, at: Warehouse}
    - {get: coin, count: 4, at: Shipyard}
    - {buy: salt, merchant: salt-barge, count: 2}
    - {give: salt, to: fishmonger, count: 2, at: Port}
    - {get: coin, count: 12, at: Port}
    - {buy: salt, merchant: salt-barge, count: 6}
    - {give: salt, to: fishmonger, count: 6, at: Port}
    - {get: coin, count: 36, at: Port}
    - {buy: salt, merchant: salt-barge, count: 18}
    - {give: salt, to: fishmonger, count: 18, at: Port}
  fishmonger:
    - {get: quicklime, count: 1, at: Warehouse}
    - {get: salt, count: 2, at: Port}
    - {sell: salt, merchant: curing-house, count: 2}
    - {give: coin, to: salter, count: 12, at: Port}
    - {get: salt, count: 6, at: Port}
    - {sell: salt, merchant: curing-house, count: 6}
    - {give: coin, to: salter, count: 36, at: Port}
    - {get: salt, count: 18, at: Port}
    - {sell: salt, merchant: curing-house, count: 18}
    - {give: coin, to: skipper, count: 100, at: Port}
