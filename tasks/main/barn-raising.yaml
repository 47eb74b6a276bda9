# Scatter, then swarm: everyone has a supply job, but the raising takes more labour than any few
# can give in time, so all must drop their trades and come back for it.
title: The Barn Raising
category: construction
map: greenvale
rounds: 35
story: >-
  The harvest is cut and the barn has burned down. Twelve neighbours have until the rain to put
  up another. Laying the sills and thatching are skilled work, but heaving up the frame only takes
  backs, and a great many of them.

seats:
  wright: {at: Wheat Fields, skills: {carpentry: 15}}
  feller: {count: 3, at: Old Mill, skills: {woodcutting: 15}, gear: [axe]}
  quarrier: {count: 2, at: Forge Yard, skills: {mining: 5}, gear: [pickaxe]}
  reed-cutter: {count: 2, at: Village Green, skills: {reed_cutting: 15}, gear: [sickle]}
  flax-grower: {at: Village Green, skills: {farming: 15}, gear: [sickle]}
  ropemaker: {at: Market, skills: {weaving: 15}}
  thatcher: {count: 2, at: Market, skills: {thatching: 15}}

things:
  - {site: barn, at: Wheat Fields}
  - {node: pine, at: Woodcutter's Hut, count: 3}
  - {node: boulder, at: Quarry, count: 2}
  - {node: reed_bed, at: Fishing Pond, count: 2}
  - {node: flax_patch, at: Village Green}

goal:
  - {built: barn, by_round: 28}

rules:
  items: {reed: {}}
  resources:
    reed_bed: {gives: reed, amount: 2, skill: {reed_cutting: 10}, tool: sickle}
  structures:
    barn:
      stages:
        - {name: sills, uses: {stone: 8}, work: 2, skill: {carpentry: 10}}
        - {name: frame, uses: {log: 12, rope: 2}, work: 60}
        - {name: thatch, uses: {reed: 8}, work: 4, skill: {thatching: 10}}
