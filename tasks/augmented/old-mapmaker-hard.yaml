title: The Last Blank on the Map (harder)
category: exploration
map: frostmere
rounds: 46
story: >-
  The old mapmaker will draw nothing on hearsay, and one blank is left: a hot spring somewhere in
  the north, whose place is cut on the top of the Old Cairn. Every warm hollow up there has its
  bear. No weapon in the party will kill one, and one blow would be the mapmaker's last. Part of the
  team's kit has been locked in a strongbox.

variant:
  of: old-mapmaker
  seed: 0
  changes:
    - 'Longer chain: finished_map needs pitch, which climber makes of resin that porter gathers.'
    - "Longer chain: porter's iron_shield is locked away at Trading Post."
    - 'Decoy: false_resin lies at Fishing Pier, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 32 of 46 rounds, against 20 of 35.'

seats:
  porter:
    at: Trading Post
    hp: 130
    skills: {tapping: 10}
  mapmaker:
    at: Harbour
    skills: {cartography: 20, safecracking: 10}
    hp: 6
  climber:
    at: Flax Fields
    skills: {climbing: 15, boiling: 10}
    knows: [password: iron-shield-strongbox]

things:
  - sign: cairn-top
    at: Old Cairn
    skill: {climbing: 10}
    tells: [location: spring-marker, password: spring-marker]
  - chest: spring-marker
    at_one_of: [Wolf Den, Temple Steps]
    hidden: true
    skill: {cartography: 15}
    password: 1
    holds: {bearings: 1}
  - {monster: bear, at: [52, 17]}
  - {monster: bear, at: [72, 30]}
  - {station: map_table, at: Ice Lake}
  - {node: resin_tree, at: Workshops}
  - {station: pitch_kettle, at: Workshops}
  - chest: iron-shield-strongbox
    at: Trading Post
    skill: {safecracking: 10}
    password: 1
    holds: {iron_shield: 1}
  - {pile: false-resin-heap, at: Fishing Pier, holds: {false_resin: 3}}

goal:
  - {discovered: spring-marker}
  - {activated: spring-marker}
  - {crafted: finished_map}
constraints: {alive: [mapmaker]}

rules:
  items:
    bearings: {}
    finished_map: {}
    resin: {}
    pitch: {}
    false_resin: {}
  stations:
    map_table: {}
    pitch_kettle: {}
  recipes:
    finished_map: {uses: {bearings: 1, pitch: 1}, skill: {cartography: 15}, at: map_table}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
  monsters:
    bear: {hp: 400, damage: 8, heals: 40, chases: 12, stride: 14}
  resources:
    resin_tree: {gives: resin, skill: {tapping: 10}}

plan:
  climber:
    - {get: resin, count: 2, at: Workshops}
    - {craft: pitch}
    - {give: pitch, to: mapmaker, count: 1, at: Workshops}
    - {interact: cairn-top}
    - {say: I have read the cairn.}
  porter:
    - {get: iron_shield, count: 1, at: Trading Post}
    - {harvest: resin_tree, times: 2}
    - {give: resin, to: climber, count: 2, at: Workshops}
    - {go: Hunting Grounds}
    - {hear: I have read the cairn.}
    - {say: I am going in to draw the bear.}
    - {find: spring-marker}
    - {hear: I am clear.}
  mapmaker:
    - {interact: iron-shield-strongbox}
    - {give: iron_shield, to: porter, count: 1, at: Trading Post}
    - {get: pitch, count: 1, at: Workshops}
    - {go: Ice Lake}
    - {hear: I am going in to draw the bear.}
    - {interact: spring-marker}
    - {go: Ice Lake}
    - {say: I am clear.}
    - {craft: finished_map}
