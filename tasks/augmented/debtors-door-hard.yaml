title: The Debtor's Door (harder)
category: trading
map: sunscar
rounds: 39
story: >-
  A spice merchant is locked in the palace for a debt of ninety coins. His family has two heirlooms,
  and his cash box if anyone can open it. Dealers in this city pay strangers badly and never sell
  anything back.

variant:
  of: debtors-door
  seed: 0
  changes:
    - 'Longer chain: cash-box needs tin_key, which advocate makes of tin_nugget that weaver gathers.'
    - 'Decoy: nothing needs quicklime, which advocate can make of limestone that weaver can gather.'
    - 'Longer passwords: each seat or sign with a clue to cash-box has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 27 of 39 rounds, against 17 of 30.'

seats:
  weaver:
    at: Cistern
    bag: {silver_lamp: 1}
    skills: {quarrying: 10, panning: 10}
  silversmith:
    at: Caravanserai
    bag: {silk_carpet: 1}
  advocate:
    at: Bazaar
    skills: {law: 15, casting: 10, limeburning: 10}
  debtor:
    at: Palace
    brief: You never told your family the phrase for your cash box.
    knows:
      - {password: cash-box, word: 1}
      - {password: cash-box, word: 2}
      - {password: cash-box, word: 3}

things:
  - chest: cash-box
    at: Caravanserai
    skill: {law: 10}
    password: 3
    holds: {coin: 20}
    key: tin_key
  - {station: lime_kiln, at: Sun Temple}
  - {station: casting_bench, at: Sun Temple}
  - merchant: rug-dealer
    at: Bazaar
    buys: {silk_carpet: 25}
    for_roles: {weaver: {buys: {silk_carpet: 40}}}
  - merchant: assayer
    at: Artisan Quarter
    buys: {silver_lamp: 20}
    for_roles: {silversmith: {buys: {silver_lamp: 30}}}
  - {node: tin_lode, at: Bazaar}
  - merchant: bailiff
    at: Bazaar
    for_roles: {advocate: {sells: {release_warrant: 90}}}
  - {node: lime_outcrop, at: Bazaar}
  - {gate: palace-door, at: Palace Door, key: release_warrant}

goal:
  - {traded: release_warrant, side: buy}
  - {reached: Caravanserai, owner: debtor}

rules:
  items:
    tin_nugget: {}
    silver_lamp: {}
    silk_carpet: {}
    release_warrant: {}
    quicklime: {}
    limestone: {}
    tin_key: {}
  stations:
    lime_kiln: {}
    casting_bench: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}
