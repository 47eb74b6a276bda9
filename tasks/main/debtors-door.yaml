# A pooled ransom with no coin to spare: each heirloom is in the bag of the seat that gets the
# worse price, and the prisoner holds the word for the last of the money.
title: The Debtor's Door
category: trading
map: sunscar
rounds: 30
story: >-
  A spice merchant is locked in the palace for a debt of ninety coins. His family has two
  heirlooms, and his cash box if anyone can open it. Dealers in this city pay strangers badly and
  never sell anything back.

seats:
  weaver:
    at: Cistern
    bag: {silver_lamp: 1}
  silversmith:
    at: Caravanserai
    bag: {silk_carpet: 1}
  advocate:
    at: Bazaar
    skills: {law: 15}
  debtor:
    at: Palace
    brief: You never told your family the word for your cash box.
    knows: [{password: cash-box}]

things:
  - {chest: cash-box, at: Caravanserai, skill: {law: 10}, password: 1, holds: {coin: 20}}
  - merchant: rug-dealer
    at: Bazaar
    buys: {silk_carpet: 25}
    for_roles: {weaver: {buys: {silk_carpet: 40}}}
  - merchant: assayer
    at: Artisan Quarter
    buys: {silver_lamp: 20}
    for_roles: {silversmith: {buys: {silver_lamp: 30}}}
  - {merchant: bailiff, at: Bazaar, for_roles: {advocate: {sells: {release_warrant: 90}}}}
  - {gate: palace-door, at: Palace Door, key: release_warrant}

goal:
  - {traded: release_warrant, side: buy}
  - {reached: Caravanserai, owner: debtor}

rules:
  items:
    silver_lamp: {}
    silk_carpet: {}
    release_warrant: {}
