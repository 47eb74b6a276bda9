title: Each in Their Turn (harder)
category: coordination
map: greenvale
rounds: 45
story: >-
  The valley crowns its heir at the Standing Stones, and a rite taken out of order is void. The horn
  sounds, the elders assemble, the candles are lit, the oath is sworn, the crown is set, and the
  bell tells the village. Each elder keeps one phrase of the oath.

variant:
  of: coronation-day
  seed: 0
  changes:
    - 'Hidden place: only a sign that treasurer can read says where regalia is.'
    - 'Scarcer stock: `amount` of beehive falls from 2 to 1.'
    - 'Longer passwords: each seat or sign with a clue to oath-stone has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 21 of 35.'

rules:
  items:
    beeswax: {}
    candle: {}
  resources:
    beehive: {gives: beeswax, amount: 1, skill: {beekeeping: 10}}
  recipes:
    candle: {uses: {beeswax: 1}, skill: {chandlery: 10}}
  structures:
    candle_ring: {stages: [{name: lighting, uses: {candle: 4}, work: 1, skill: {rites: 10}}]}

seats:
  herald:
    at: Market
    skills: {heraldry: 15}
  north-elder:
    role: elder
    at: Wheat Fields
    knows:
      - {password: oath-stone, word: 1}
      - {password: oath-stone, word: 2}
      - {password: oath-stone, word: 3}
  east-elder:
    role: elder
    at: Quarry
    knows:
      - {password: oath-stone, word: 4}
      - {password: oath-stone, word: 5}
      - {password: oath-stone, word: 6}
  south-elder:
    role: elder
    at: Bandit Camp
    knows:
      - {password: oath-stone, word: 7}
      - {password: oath-stone, word: 8}
      - {password: oath-stone, word: 9}
  west-elder:
    role: elder
    at: Sunken Marsh
    knows:
      - {password: oath-stone, word: 10}
      - {password: oath-stone, word: 11}
      - {password: oath-stone, word: 12}
  beekeeper:
    at: Village Green
    skills: {beekeeping: 15}
  chandler:
    at: Wheat Fields
    skills: {chandlery: 15}
  priest:
    at: Bandit Camp
    skills: {rites: 15}
  heir:
    at: Wheat Fields
    skills: {birthright: 15}
  treasurer:
    at: Forge Yard
    skills: {wayfinding: 10, treasury: 15}
  marshal:
    at: Bandit Camp
    skills: {precedence: 15}
  bell-ringer:
    at: Village Green
    skills: {bells: 15}

things:
  - {lever: great-horn, at: Village Green, skill: {heraldry: 10}}
  - {node: beehive, at: Wheat Fields}
  - {site: candle_ring, at: Standing Stones}
  - {lever: oath-stone, at: Standing Stones, skill: {birthright: 10}, password: 12}
  - chest: regalia
    skill: {treasury: 10}
    holds: {crown: 1}
    at_one_of: [Coal Pits, Forge Yard, Wheat Fields]
    hidden: true
  - {lever: throne, at: Standing Stones, key: crown, skill: {precedence: 10}}
  - sign: regalia-trail
    at: Village Green
    skill: {wayfinding: 10}
    tells: [location: regalia]
  - {lever: village-bell, at: Village Green, skill: {bells: 10}}

goal:
  - {activated: great-horn}
  - {reached: Standing Stones, owner: elder, count: 4}
  - {built: candle_ring}
  - {activated: oath-stone}
  - {activated: throne}
  - {activated: village-bell}
constraints: {in_order: true}
