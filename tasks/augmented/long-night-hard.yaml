title: The Long Night (harder)
category: survival
map: frostmere
rounds: 38
story: >-
  The pass is snowed shut until round 26. The camp has no fire and no food, and wolves come down
  from their den twice in the night. Everyone must see the morning.
hunger: 6
cold: 7

variant:
  of: long-night
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of pine falls from 2 to 1.'
    - 'Decoy: nothing needs wicker_band, which fisher can make of withy that woodcutter can gather.'
    - 'Tighter budget: the slowest scripted win takes 26 of 38 rounds, against 26 of 45.'

seats:
  woodcutter:
    at: Frozen Camp
    skills: {coppicing: 10, woodcutting: 15}
    gear: [axe]
    hp: 60
  builder:
    at: Frozen Camp
    skills: {building: 10}
    hp: 60
  fisher:
    at: Frozen Camp
    skills: {fishing: 15, basketry: 10}
    gear: [fishing_rod]
    hp: 60
  cook:
    at: Frozen Camp
    skills: {cooking: 15}
    hp: 60
  guard:
    count: 2
    at: Frozen Camp
    skills: {combat: 16}
    gear: [spear, leather_vest]

things:
  - {node: willow_stand, at: Pine Ridge}
  - {site: fire_pit, at: [38, 28]}
  - {node: pine, at: Pine Ridge, count: 3}
  - {node: shoal, at: Ice Lake, count: 3}
  - {monster: wolf, at: Wolf Den, count: 2, arrives: 5, marches_to: Frozen Camp}
  - {monster: wolf, at: Wolf Den, count: 3, arrives: 14, marches_to: Frozen Camp}
  - {station: soaking_trough, at: Pine Ridge}

goal:
  - {built: fire_pit}
  - {defeated: wolf, count: 5}
constraints: {alive: true, until: 26}

rules:
  resources:
    pine: {gives: log, amount: 1, skill: {woodcutting: 10}, tool: axe}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
  items:
    wicker_band: {}
    withy: {}
  stations:
    soaking_trough: {}
  recipes:
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}
