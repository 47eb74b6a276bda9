# A decoy: the bears cannot be beaten, but go for the nearest seat. One seat must draw the right
# bear and take its blows for as long as the frail mapmaker takes to slip in and out.
title: The Last Blank on the Map
category: exploration
map: frostmere
rounds: 35
story: >-
  The old mapmaker will draw nothing on hearsay, and one blank is left: a hot spring somewhere in
  the north, whose place is cut on the top of the Old Cairn. Every warm hollow up there has its
  bear. No weapon in the party will kill one, and one blow would be the mapmaker's last.

seats:
  porter: {at: Trading Post, gear: [iron_shield], hp: 130}
  mapmaker: {at: Harbour, skills: {cartography: 20}, hp: 6}
  climber: {at: Flax Fields, skills: {climbing: 15}}

things:
  - sign: cairn-top
    at: Old Cairn
    skill: {climbing: 10}
    tells: [{location: spring-marker}, {password: spring-marker}]
  - chest: spring-marker
    at_one_of: [Wolf Den, Temple Steps]
    hidden: true
    skill: {cartography: 15}
    password: 1
    holds: {bearings: 1}
  - {monster: bear, at: [52, 17]}
  - {monster: bear, at: [72, 30]}
  - {station: map_table, at: Ice Lake}

goal:
  - {discovered: spring-marker}
  - {activated: spring-marker}
  - {crafted: finished_map}
constraints: {alive: [mapmaker]}

rules:
  items: {bearings: {}, finished_map: {}}
  stations: {map_table: {}}
  recipes:
    finished_map: {uses: {bearings: 1}, skill: {cartography: 15}, at: map_table}
  monsters:
    bear: {hp: 400, damage: 8, heals: 40, chases: 12, stride: 14}

plan:
  climber:
    - {interact: cairn-top}
    - {say: I have read the cairn.}
  porter:
    - {go: Hunting Grounds}
    - {hear: I have read the cairn.}
    - {say: I am going in to draw the bear.}
    - {find: spring-marker}
    - {hear: I am clear.}
  mapmaker:
    - {go: Ice Lake}
    - {hear: I am going in to draw the bear.}
    - {interact: spring-marker}
    - {go: Ice Lake}
    - {say: I am clear.}
    - {craft: finished_map}
