title: Hornet Summer (harder)
category: survival
map: greenvale
rounds: 42
story: >-
  Hornets are massing in the Sunken Marsh, and they will be over the village in a few days. They fly
  faster than anyone can run, and no weapon thins them. Only a veil, worn, turns their stings.

variant:
  of: hornet-summer
  seed: 0
  changes:
    - 'Longer chain: gauze needs red_dye, which basketmaker makes of madder_root that weaver gathers.'
    - 'Split skills: dyeing goes from basketmaker to a new seat, dyeing-hand.'
    - 'Decoy: spoiled_madder_root lies at Market, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 29 of 42 rounds, against 28 of 50.'

rules:
  items:
    withy: {}
    gauze: {}
    hat: {}
    veil: {slot: armour, armour: 20}
    madder_root: {}
    red_dye: {}
    spoiled_madder_root: {}
  resources:
    willow: {gives: withy, amount: 2, skill: {woodcutting: 10}, tool: axe}
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}
  recipes:
    gauze: {uses: {flax: 2, red_dye: 1}, makes: 2, skill: {weaving: 10}, at: loom}
    hat: {uses: {withy: 1}, skill: {basketry: 10}}
    veil: {uses: {gauze: 1, hat: 1}, skill: {sewing: 10}}
    red_dye: {uses: {madder_root: 2}, makes: 3, skill: {dyeing: 10}, at: dye_vat}
  monsters:
    hornet_swarm: {hp: 900, damage: 16, heals: 50, chases: 30, stride: 14}
  stations:
    dye_vat: {}

seats:
  flax-grower:
    at: Village Green
    skills: {farming: 15}
    gear: [sickle]
    hp: 30
  withy-cutter:
    at: Old Mill
    skills: {woodcutting: 15}
    gear: [axe]
    hp: 30
  weaver:
    at: Market
    skills: {weaving: 15, rootcutting: 10}
    hp: 30
  basketmaker:
    at: Village Green
    skills: {basketry: 15}
    hp: 30
  tailor:
    at: Village Green
    skills: {sewing: 15}
    hp: 30
  dyeing-hand:
    at: Wheat Fields
    skills: {dyeing: 10}

things:
  - {node: flax_patch, at: Wheat Fields}
  - {node: willow, at: Woodcutter's Hut}
  - {station: loom, at: Market}
  - monster: hornet_swarm
    at: Sunken Marsh
    count: 2
    arrives: 21
    marches_to: Village Green
  - {node: madder_patch, at: Mage Tower}
  - {station: dye_vat, at: Old Mill}
  - {pile: spoiled-madder-root-heap, at: Market, holds: {spoiled_madder_root: 3}}

goal:
  - {holds: veil, each: true}
constraints: {alive: true, until: 28}
