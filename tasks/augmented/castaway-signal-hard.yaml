title: The Keeper's Beacon (harder)
category: construction
map: saltreach
rounds: 26
story: >-
  A gale has flattened the beacon on Lonely Rock. Its keeper is unhurt and could rebuild it, but has
  nothing out there except stone. The skiff takes only its boatman, and the spare lamp is in the
  keeper's locker ashore.

variant:
  of: castaway-signal
  seed: 0
  changes:
    - 'Hidden place: only a sign that chandler can read says where locker is.'
    - "Longer chain: woodcutter's axe is locked away at Town Square."
    - 'Longer passwords: each seat or sign with a clue to locker, axe-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 18 of 26 rounds, against 13 of 25.'

seats:
  keeper:
    at: Lonely Rock
    skills: {building: 15, mining: 5}
    gear: [pickaxe]
    knows:
      - {password: locker, word: 1}
      - {password: locker, word: 2}
      - {password: locker, word: 3}
  boatman:
    at: Shipyard
    skills: {safecracking: 10, sailing: 15}
  woodcutter:
    at: Fish Market
    skills: {woodcutting: 15}
  chandler:
    at: Town Square
    skills: {wayfinding: 10, lampwork: 15}
    knows:
      - {password: axe-strongbox, word: 1}
      - {password: axe-strongbox, word: 2}
      - {password: axe-strongbox, word: 3}

things:
  - {site: beacon, at: Lonely Rock}
  - {node: boulder, at: Lonely Rock}
  - {node: pine, at: Orchard}
  - chest: locker
    skill: {lampwork: 10}
    password: 3
    holds: {lamp: 1}
    at_one_of: [Orchard, Port, Warehouse]
    hidden: true
  - {portal: skiff-out, at: Port, to: Lonely Rock, skill: {sailing: 10}}
  - chest: axe-strongbox
    at: Town Square
    skill: {safecracking: 10}
    password: 3
    holds: {axe: 1}
  - sign: locker-trail
    at: Fish Market
    skill: {wayfinding: 10}
    tells: [location: locker]
  - {portal: skiff-home, at: Lonely Rock, to: Port, skill: {sailing: 10}}

goal:
  - {built: beacon}

rules:
  items:
    lamp: {}
  structures:
    beacon:
      stages:
        - {name: plinth, uses: {stone: 6}, work: 3, skill: {building: 10}}
        - {name: mast, uses: {log: 4}, work: 2, skill: {building: 10}}
        - {name: light, uses: {lamp: 1}, work: 1, skill: {building: 10}}

plan:
  keeper:
    - {harvest: boulder, times: 3}
    - {build: beacon, item: stone}
    - {build: beacon}
    - {build: beacon, stage: 2}
    - {build: beacon, stage: 3}
  boatman:
    - {interact: axe-strongbox}
    - {give: axe, to: woodcutter, count: 1, at: Town Square}
    - {get: log, count: 4, at: Port}
    - {get: lamp, at: Port}
    - {interact: skiff-out}
    - {build: beacon, stage: 2, item: log}
    - {build: beacon, stage: 3, item: lamp}
  woodcutter:
    - {get: axe, count: 1, at: Town Square}
    - {harvest: pine, times: 2}
    - {give: log, to: boatman, count: 4, at: Port}
  chandler:
    - {interact: locker-trail}
    - {interact: locker}
    - {give: lamp, to: boatman, count: 1, at: Port}
