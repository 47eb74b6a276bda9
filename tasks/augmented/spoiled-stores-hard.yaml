title: Castaways (harder)
category: survival
map: saltreach
rounds: 38
story: >-
  Four sailors are wrecked on the fire isle with a cask of ship's biscuit. The packet boat passes in
  round 26, and it will stop only for a signal fire. All four mean to be aboard. Part of the team's
  kit has been locked in a strongbox.
hunger: 6

variant:
  of: spoiled-stores
  seed: 0
  changes:
    - "Longer chain: bosun's fishing_rod is locked away at Ash Beach."
    - 'Decoy: false_grilled_fish lies at Ash Beach, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 26 of 38 rounds, against 26 of 45.'

rules:
  items:
    biscuit: {feeds: 80}
    grilled_fish: {feeds: 70}
    false_grilled_fish: {}
  structures:
    signal_fire:
      becomes: campfire
      stages: [{name: pyre, uses: {log: 4}, work: 2, skill: {building: 10}}]

seats:
  deckhand:
    at: Smoking Peak
    skills: {fishing: 15}
    hp: 60
  axeman:
    at: Ash Beach
    skills: {woodcutting: 15}
    gear: [axe]
    hp: 60
    knows: [password: fishing-rod-strongbox]
  bosun:
    at: Ash Beach
    skills: {building: 15}
    hp: 60
  cook:
    at: Wild Grove
    skills: {cooking: 15, safecracking: 10}
    hp: 60

things:
  - {pile: cask, at: Ash Beach, holds: {biscuit: 4}}
  - {node: oak, at: Wild Grove, count: 2}
  - {node: shoal, at: Ash Beach, count: 2}
  - {site: signal_fire, at: Ash Beach}
  - chest: fishing-rod-strongbox
    at: Ash Beach
    skill: {safecracking: 10}
    password: 1
    holds: {fishing_rod: 1}
  - {pile: false-grilled-fish-heap, at: Ash Beach, holds: {false_grilled_fish: 3}}

events:
  - after_round: 4
    says: The sea has got into the biscuit, and it is green right through.
    ruins: [cask]
    spoils: [biscuit]

goal:
  - {built: signal_fire}
constraints: {alive: true, until: 26}
