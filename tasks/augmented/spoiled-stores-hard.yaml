title: Castaways (harder)
category: survival
map: saltreach
rounds: 38
story: >-
  Four sailors are wrecked on the fire isle with a cask of ship's biscuit. The packet boat passes in
  round 26, and it will stop only for a signal fire. All four mean to be aboard.
hunger: 6

variant:
  of: spoiled-stores
  seed: 0
  changes:
    - "Longer chain: bosun's fishing_rod is locked away at Ash Beach."
    - 'Decoy: nothing needs antler_key, which axeman can make of antler that bosun can gather.'
    - 'Longer passwords: each seat or sign with a clue to fishing-rod-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 26 of 38 rounds, against 26 of 45.'

rules:
  items:
    antler: {}
    biscuit: {feeds: 80}
    antler_key: {}
    grilled_fish: {feeds: 70}
  structures:
    signal_fire:
      becomes: campfire
      stages: [{name: pyre, uses: {log: 4}, work: 2, skill: {building: 10}}]
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

seats:
  deckhand:
    at: Smoking Peak
    skills: {fishing: 15}
    hp: 60
  axeman:
    at: Ash Beach
    skills: {whittling: 10, woodcutting: 15}
    gear: [axe]
    hp: 60
    knows:
      - {password: fishing-rod-strongbox, word: 1}
      - {password: fishing-rod-strongbox, word: 2}
      - {password: fishing-rod-strongbox, word: 3}
  bosun:
    at: Ash Beach
    skills: {beachcombing: 10, building: 15}
    hp: 60
  cook:
    at: Wild Grove
    skills: {safecracking: 10, cooking: 15}
    hp: 60

things:
  - {node: antler_heap, at: Wild Grove}
  - {station: carving_bench, at: Wild Grove}
  - {pile: cask, at: Ash Beach, holds: {biscuit: 4}}
  - {node: oak, at: Wild Grove, count: 2}
  - {node: shoal, at: Ash Beach, count: 2}
  - chest: fishing-rod-strongbox
    at: Ash Beach
    skill: {safecracking: 10}
    password: 3
    holds: {fishing_rod: 1}
  - {site: signal_fire, at: Ash Beach}

events:
  - after_round: 4
    says: The sea has got into the biscuit, and it is green right through.
    ruins: [cask]
    spoils: [biscuit]

goal:
  - {built: signal_fire}
constraints: {alive: true, until: 26}
