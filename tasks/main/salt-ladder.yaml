# Compounding: one seat buys cheap and another sells dear, so the whole purse must go round between
# them again and again before anything is spent.
title: Four Coins and a Boat
category: trading
map: saltreach
rounds: 35
story: >-
  Three friends want a boat of their own and have four coins between them. Salt is cheap at the
  shipyard and dear on the quay, though only for those with the right connections. The salt barge
  carries no more than it came with.

seats:
  skipper:
    at: Town Square
    bag: {coin: 4}
  salter:
    at: Shipyard
  fishmonger:
    at: Fish Market

things:
  - merchant: salt-barge
    at: Shipyard
    sells: {salt: 5}
    stock: {salt: 28}
    for_roles: {salter: {sells: {salt: 2}}}
  - merchant: curing-house
    at: Port
    buys: {salt: 2}
    for_roles: {fishmonger: {buys: {salt: 6}}}
  - merchant: boatwright
    at: Shipyard
    for_roles: {skipper: {sells: {boat_deed: 100}}}

goal:
  - {traded: salt, side: sell, count: 20}
  - {holds: boat_deed, owner: skipper}

rules:
  items:
    salt: {}
    boat_deed: {}

plan:
  skipper:
    - {give: coin, to: salter, count: 4, at: Shipyard}
    - {get: coin, count: 100, at: Port}
    - {buy: boat_deed, merchant: boatwright}
  salter:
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
    - {get: salt, count: 2, at: Port}
    - {sell: salt, merchant: curing-house, count: 2}
    - {give: coin, to: salter, count: 12, at: Port}
    - {get: salt, count: 6, at: Port}
    - {sell: salt, merchant: curing-house, count: 6}
    - {give: coin, to: salter, count: 36, at: Port}
    - {get: salt, count: 18, at: Port}
    - {sell: salt, merchant: curing-house, count: 18}
    - {give: coin, to: skipper, count: 100, at: Port}
