# An escort to an unknown spot: the frail mapmaker must see the place in person, so a scout finds
# it and the guards clear it before the mapmaker comes anywhere near.
title: The Last Blank on the Map
category: exploration
map: frostmere
rounds: 35
story: >-
  The old mapmaker will draw nothing on hearsay, and one blank is left: a hot spring somewhere in
  the north, whose place is cut on the top of the Old Cairn. Lynxes hunt the middle of the country,
  and one bite would be the mapmaker's last.

seats:
  mapmaker: {at: Harbour, skills: {cartography: 20}, hp: 8}
  climber: {at: Flax Fields, skills: {climbing: 15}}
  guard: {count: 2, at: Harbour, skills: {combat: 16}, gear: [spear, iron_shield], hp: 110}

things:
  - sign: cairn-top
    at: Old Cairn
    skill: {climbing: 10}
    tells: [{location: spring-marker}, {password: spring-marker}]
  - sign: spring-marker
    at_one_of: [Wolf Den, Temple Steps, Hunting Grounds]
    hidden: true
    skill: {cartography: 15}
    password: 1
    text: Warm water rises here all winter.
  - {monster: lynx, at: Ice Lake, count: 2}
  - {monster: grey_lynx, at: Hunting Grounds, count: 2}

goal:
  - {discovered: spring-marker, owner: mapmaker}
  - {activated: spring-marker}

constraints: {alive: [mapmaker]}

rules:
  monsters:
    lynx: {hp: 40, damage: 11, chases: 10, stride: 10}
    grey_lynx: {hp: 48, damage: 12, chases: 12, stride: 10}

plan:
  climber:
    - {interact: cairn-top}
  guard:
    - {fight: lynx}
    - {say: The lake is clear.}
    - {fight: grey_lynx}
    - {say: The north is clear.}
  mapmaker:
    - {hear: The lake is clear.}
    - {go: Ice Lake}
    - {hear: The north is clear.}
    - {interact: spring-marker}
