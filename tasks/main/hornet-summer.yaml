# A threat that can be neither beaten nor outrun: two supply lines must put a veil on every head,
# the far-flung gatherers' too, before it comes.
title: Hornet Summer
category: survival
map: greenvale
rounds: 50
story: >-
  Hornets are massing in the Sunken Marsh, and they will be over the village in a few days. They
  fly faster than anyone can run, and no weapon thins them. Only a veil, worn, turns their stings.

rules:
  items:
    withy: {}
    gauze: {}
    hat: {}
    veil: {slot: armour, armour: 20}
  resources:
    willow: {gives: withy, amount: 2, skill: {woodcutting: 10}, tool: axe}
  recipes:
    gauze: {uses: {flax: 2}, makes: 2, skill: {weaving: 10}, at: loom}
    hat: {uses: {withy: 1}, skill: {basketry: 10}}
    veil: {uses: {gauze: 1, hat: 1}, skill: {sewing: 10}}
  monsters:
    hornet_swarm: {hp: 900, damage: 16, heals: 50, chases: 30, stride: 14}

seats:
  flax-grower: {at: Village Green, skills: {farming: 15}, gear: [sickle], hp: 30}
  withy-cutter: {at: Old Mill, skills: {woodcutting: 15}, gear: [axe], hp: 30}
  weaver: {at: Market, skills: {weaving: 15}, hp: 30}
  basketmaker: {at: Village Green, skills: {basketry: 15}, hp: 30}
  tailor: {at: Village Green, skills: {sewing: 15}, hp: 30}

things:
  - {node: flax_patch, at: Wheat Fields}
  - {node: willow, at: Woodcutter's Hut}
  - {station: loom, at: Market}
  - {monster: hornet_swarm, at: Sunken Marsh, count: 2, arrives: 21, marches_to: Village Green}

goal:
  - {holds: veil, each: true}

constraints: {alive: true, until: 28}
