title: The Last Blank on the Map (harder)
category: exploration
map: frostmere
rounds: 46
story: >-
  The old mapmaker will draw nothing on hearsay, and one blank is left: a hot spring somewhere in
  the north, whose place is cut on the top of the Old Cairn. Every warm hollow up there has its
  bear. No weapon in the party will kill one, and one blow would be the mapmaker's last.

variant:
  of: old-mapmaker
  seed: 0
  changes:
    - 'Longer chain: finished_map needs quicklime, which climber makes of limestone that mapmaker gathers.'
    - 'Longer passwords: each seat or sign with a clue to spring-marker has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 32 of 46 rounds, against 20 of 35.'

seats:
  porter:
    at: Trading Post
    gear: [iron_shield]
    hp: 130
  mapmaker:
    at: Harbour
    skills: {quarrying: 10, cartography: 20}
    hp: 6
  climber:
    at: Flax Fields
    skills: {climbing: 15, limeburning: 10}

things:
  - sign: cairn-top
    at: Old Cairn
    skill: {climbing: 10}
    tells:
      - {location: spring-marker}
      - {password: spring-marker, word: 1}
      - {password: spring-marker, word: 2}
      - {password: spring-marker, word: 3}
  - chest: spring-marker
    at_one_of: [Wolf Den, Temple Steps]
    hidden: true
    skill: {cartography: 15}
    password: 3
    holds: {bearings: 1}
  - {monster: bear, at: [52, 17]}
  - {monster: bear, at: [72, 30]}
  - {station: map_table, at: Ice Lake}
  - {station: lime_kiln, at: Harbour}
  - {node: lime_outcrop, at: Fishing Pier}

goal:
  - {discovered: spring-marker}
  - {activated: spring-marker}
  - {crafted: finished_map}
constraints: {alive: [mapmaker]}

rules:
  items:
    quicklime: {}
    limestone: {}
    bearings: {}
    finished_map: {}
  stations:
    lime_kiln: {}
    map_table: {}
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}
    finished_map: {uses: {quicklime: 1, bearings: 1}, skill: {cartography: 15}, at: map_table}
  monsters:
    bear: {hp: 400, damage: 8, heals: 40, chases: 12, stride: 14}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}

plan:
  climber:
    - {get: limestone, count: 2, at: Harbour}
    - {craft: quicklime}
    - {give: quicklime, to: mapmaker, count: 1, at: Harbour}
    - {interact: cairn-top}
    - {say: I have read the cairn.}
  porter:
    - {go: Hunting Grounds}
    - {hear: I have read the cairn.}
    - {say: I am going in to draw the bear.}
    - {find: spring-marker}
    - {hear: I am clear.}
  mapmaker:
    - {harvest: lime_outcrop, times: 2}
    - {give: limestone, to: climber, count: 2, at: Harbour}
    - {get: quicklime, count: 1, at: Harbour}
    - {go: Ice Lake}
    - {hear: I am going in to draw the bear.}
    - {interact: spring-marker}
    - {go: Ice Lake}
    - {say: I am clear.}
    - {craft: finished_map}
