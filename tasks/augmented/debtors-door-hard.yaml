title: The Debtor's Door (harder)
category: trading
map: sunscar
rounds: 40
story: >-
  A spice merchant is locked in the palace for a debt of ninety coins. His family has two heirlooms,
  and his cash box if anyone can open it. Dealers in this city pay strangers badly and never sell
  anything back.

variant:
  of: debtors-door
  seed: 0
  changes:
    - 'Longer chain: cash-box needs tin_key, which advocate makes of tin_nugget that weaver gathers.'
    - 'Decoy: spoiled_silk_carpet lies at Bazaar, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 17 of 30.'

seats:
  weaver:
    at: Cistern
    bag: {silver_lamp: 1}
    skills: {panning: 10}
  silversmith:
    at: Caravanserai
    bag: {silk_carpet: 1}
  advocate:
    at: Bazaar
    skills: {law: 15, casting: 10}
  debtor:
    at: Palace
    brief: You never told your family the word for your cash box.
    knows: [password: cash-box]

things:
  - chest: cash-box
    at: Caravanserai
    skill: {law: 10}
    password: 1
    holds: {coin: 20}
    key: tin_key
  - merchant: rug-dealer
    at: Bazaar
    buys: {silk_carpet: 25}
    for_roles: {weaver: {buys: {silk_carpet: 40}}}
  - merchant: assayer
    at: Artisan Quarter
    buys: {silver_lamp: 20}
    for_roles: {silversmith: {buys: {silver_lamp: 30}}}
  - merchant: bailiff
    at: Bazaar
    for_roles: {advocate: {sells: {release_warrant: 90}}}
  - {gate: palace-door, at: Palace Door, key: release_warrant}
  - {node: tin_lode, at: Bazaar}
  - {station: casting_bench, at: Sun Temple}
  - {pile: spoiled-silk-carpet-heap, at: Bazaar, holds: {spoiled_silk_carpet: 3}}

goal:
  - {traded: release_warrant, side: buy}
  - {reached: Caravanserai, owner: debtor}

rules:
  items:
    silver_lamp: {}
    silk_carpet: {}
    release_warrant: {}
    tin_nugget: {}
    tin_key: {}
    spoiled_silk_carpet: {}
  stations:
    casting_bench: {}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
