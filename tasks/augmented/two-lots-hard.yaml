title: Two Lots at Auction (harder)
category: trading
map: greenvale
rounds: 33
story: >-
  The common meadow and its water rights are being sold on the same day, in different places. Three
  partners have saved just enough to buy both for the village. They trusted each other so little
  that each box opens to its owner's key and another partner's phrase.

variant:
  of: two-lots
  seed: 0
  changes:
    - "Longer chain: farmer's farm_key is locked away at Old Mill."
    - 'Longer passwords: each seat or sign with a clue to mill-box, forge-box, farm-box, farm-key-strongbox has at least 3 of the words.'
    - 'Deadline: checkpoint 1 is due in round 25, not 16.'
    - 'Deadline: checkpoint 2 is due in round 15, not 14.'
    - 'Less slack: the slowest scripted win takes 23 of 33 rounds, against 17 of 30.'

seats:
  miller:
    at: Village Green
    bag: {mill_key: 1}
    knows:
      - {password: forge-box, word: 1}
      - {password: forge-box, word: 2}
      - {password: forge-box, word: 3}
    skills: {safecracking: 10}
  smith:
    at: Market
    bag: {forge_key: 1}
    knows:
      - {password: farm-box, word: 1}
      - {password: farm-box, word: 2}
      - {password: farm-box, word: 3}
      - {password: farm-key-strongbox, word: 1}
      - {password: farm-key-strongbox, word: 2}
      - {password: farm-key-strongbox, word: 3}
  farmer:
    at: Village Green
    knows:
      - {password: mill-box, word: 1}
      - {password: mill-box, word: 2}
      - {password: mill-box, word: 3}
  grazier:
    at: Wheat Fields
  water_bailiff:
    at: Fishing Pond
  notary:
    at: Mage Tower
    skills: {law: 15}

things:
  - {chest: mill-box, at: Old Mill, key: mill_key, password: 3, holds: {coin: 35}}
  - {chest: forge-box, at: Forge Yard, key: forge_key, password: 3, holds: {coin: 40}}
  - {chest: farm-box, at: Wheat Fields, key: farm_key, password: 3, holds: {coin: 25}}
  - {merchant: land-agent, at: Market, for_roles: {grazier: {sells: {meadow_deed: 55}}}}
  - merchant: river-agent
    at: Old Mill
    for_roles: {water_bailiff: {sells: {water_deed: 45}}}
  - chest: farm-key-strongbox
    at: Old Mill
    skill: {safecracking: 10}
    password: 3
    holds: {farm_key: 1}

goal:
  - {traded: water_deed, side: buy, by_round: 25}
  - {traded: meadow_deed, side: buy, by_round: 15}
  - {crafted: village_charter}

rules:
  items:
    mill_key: {}
    forge_key: {}
    farm_key: {}
    meadow_deed: {}
    water_deed: {}
    village_charter: {}
  recipes:
    village_charter: {uses: {meadow_deed: 1, water_deed: 1}, skill: {law: 10}}
