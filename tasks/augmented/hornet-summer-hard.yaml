title: Hornet Summer (harder)
category: survival
map: greenvale
rounds: 40
story: >-
  Hornets are massing in the Sunken Marsh, and they will be over the village in a few days. They fly
  faster than anyone can run, and no weapon thins them. Only a veil, worn, turns their stings.

variant:
  of: hornet-summer
  seed: 0
  changes:
    - 'Longer chain: hat needs mordant, which basketmaker makes of alum that weaver gathers.'
    - "Longer chain: flax-grower's sickle is locked away at Old Mill."
    - 'Decoy: nothing needs stone_seal, which basketmaker can make of soapstone that withy-cutter can gather.'
    - 'Longer passwords: each seat or sign with a clue to sickle-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 28 of 40 rounds, against 28 of 50.'

rules:
  items:
    withy: {}
    gauze: {}
    alum: {}
    mordant: {}
    stone_seal: {}
    hat: {}
    veil: {slot: armour, armour: 20}
    soapstone: {}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}
    willow: {gives: withy, amount: 2, skill: {woodcutting: 10}, tool: axe}
  recipes:
    gauze: {uses: {flax: 2}, makes: 2, skill: {weaving: 10}, at: loom}
    mordant: {uses: {alum: 2}, makes: 5, skill: {steeping: 10}, at: mordant_tub}
    hat: {uses: {withy: 1, mordant: 1}, skill: {basketry: 10}}
    veil: {uses: {gauze: 1, hat: 1}, skill: {sewing: 10}}
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}
  monsters:
    hornet_swarm: {hp: 900, damage: 16, heals: 50, chases: 30, stride: 14}
  stations:
    mordant_tub: {}
    seal_lathe: {}

seats:
  flax-grower:
    at: Village Green
    skills: {farming: 15}
    hp: 30
  withy-cutter:
    at: Old Mill
    skills: {flaking: 10, woodcutting: 15}
    gear: [axe]
    hp: 30
  weaver:
    at: Market
    skills: {weaving: 15, chipping: 10}
    hp: 30
  basketmaker:
    at: Village Green
    skills: {sealcutting: 10, steeping: 10, basketry: 15, safecracking: 10}
    hp: 30
  tailor:
    at: Village Green
    skills: {sewing: 15}
    hp: 30
    knows:
      - {password: sickle-strongbox, word: 1}
      - {password: sickle-strongbox, word: 2}
      - {password: sickle-strongbox, word: 3}

things:
  - {node: flax_patch, at: Wheat Fields}
  - {station: mordant_tub, at: Wheat Fields}
  - {node: willow, at: Woodcutter's Hut}
  - {node: alum_shale, at: Wheat Fields}
  - {node: soapstone_ledge, at: Market}
  - chest: sickle-strongbox
    at: Old Mill
    skill: {safecracking: 10}
    password: 3
    holds: {sickle: 1}
  - {station: loom, at: Market}
  - {station: seal_lathe, at: Old Mill}
  - monster: hornet_swarm
    at: Sunken Marsh
    count: 2
    arrives: 21
    marches_to: Village Green

goal:
  - {holds: veil, each: true}
constraints: {alive: true, until: 28}
