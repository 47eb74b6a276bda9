# A builder out of reach: all that the rock lacks must be gathered into one boatman's bag, and the
# locker that holds the last part opens to the marooned keeper's word.
title: The Keeper's Beacon
category: construction
map: saltreach
rounds: 25
story: >-
  A gale has flattened the beacon on Lonely Rock. Its keeper is unhurt and could rebuild it, but
  has nothing out there except stone. The skiff takes only its boatman, and the spare lamp is in
  the keeper's locker ashore.

seats:
  keeper:
    at: Lonely Rock
    skills: {building: 15, mining: 5}
    gear: [pickaxe]
    knows: [{password: locker}]
  boatman:
    at: Shipyard
    skills: {sailing: 15}
  woodcutter:
    at: Fish Market
    skills: {woodcutting: 15}
    gear: [axe]
  chandler:
    at: Town Square
    skills: {lampwork: 15}

things:
  - {site: beacon, at: Lonely Rock}
  - {node: boulder, at: Lonely Rock}
  - {node: pine, at: Orchard}
  - {chest: locker, at: Warehouse, skill: {lampwork: 10}, password: 1, holds: {lamp: 1}}
  - {portal: skiff-out, at: Port, to: Lonely Rock, skill: {sailing: 10}}
  - {portal: skiff-home, at: Lonely Rock, to: Port, skill: {sailing: 10}}

goal:
  - {built: beacon}

rules:
  items: {lamp: {}}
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
    - {get: log, count: 4, at: Port}
    - {get: lamp, at: Port}
    - {interact: skiff-out}
    - {build: beacon, stage: 2, item: log}
    - {build: beacon, stage: 3, item: lamp}
  woodcutter:
    - {harvest: pine, times: 2}
    - {give: log, to: boatman, count: 4, at: Port}
  chandler:
    - {interact: locker}
    - {give: lamp, to: boatman, count: 1, at: Port}
