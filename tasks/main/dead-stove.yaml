# Sixteen seats are spread over one job when their only heat fails. They must turn the wall's
# materials into a hearth first, and then gather the wall's share again.
title: The Winter Wall
category: survival
map: frostmere
rounds: 50
story: >-
  The sea wall has a hole in it, and the whole street has turned out to close it. The frost will
  not lift before round 28, and nobody can bear it that long. They thaw at the old stove on the
  quay, beside a new hearth that was never finished.

cold: 6

rules:
  stations:
    stove: {warm: true}
  structures:
    new_hearth:
      becomes: stove
      stages:
        - {name: firebox, uses: {stone: 16, clay: 4}, work: 2, skill: {masonry: 10}}
    sea_wall:
      stages:
        - {name: piles, uses: {log: 8, rope: 2}, work: 2, skill: {building: 10}}
        - {name: facing, uses: {stone: 16, clay: 8}, work: 4, skill: {masonry: 10}}

seats:
  quarrier: {count: 4, at: Harbour, skills: {mining: 10}, gear: [pickaxe], hp: 50}
  woodcutter: {count: 3, at: Harbour, skills: {woodcutting: 15}, gear: [axe], hp: 50}
  digger: {count: 3, at: Harbour, skills: {digging: 15}, gear: [shovel], hp: 50}
  flax-grower: {at: Harbour, skills: {farming: 15}, gear: [sickle], hp: 50}
  ropemaker: {at: Harbour, skills: {weaving: 15}, hp: 50}
  pile-driver: {count: 2, at: Harbour, skills: {building: 15}, hp: 50}
  mason: {count: 2, at: Harbour, skills: {masonry: 15}, hp: 50}

things:
  - {station: stove, at: [46, 66]}
  - {site: new_hearth, at: [48, 66]}
  - {site: sea_wall, at: [47, 69]}
  - {node: boulder, at: Stone Quarry, count: 4}
  - {node: pine, at: Pine Ridge, count: 3}
  - {node: clay_pit, at: Clay Banks, count: 3}
  - {node: flax_patch, at: Flax Fields}

events:
  - {after_round: 6, says: The old stove bursts in the frost., ruins: [stove]}

goal:
  - {built: sea_wall}

constraints: {alive: true, until: 28}
