title: The Factor's Round (harder)
category: gathering
map: sunscar
rounds: 36
story: >-
  Three buyers have come for the oasis harvest, and they will deal only with the growers' factor.
  The one at the Oasis leaves first, then the one at the Clay Pits, and last the one at the
  Crossroads. Nothing has been picked yet.

variant:
  of: factors-round
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of salt_crust falls from 2 to 1.'
    - 'Deadline: checkpoint 1 is due in round 16, not 13.'
    - 'Deadline: checkpoint 2 is due in round 23, not 21.'
    - 'Deadline: checkpoint 3 is due in round 25, not 21.'
    - 'Deadline: checkpoint 4 is due in round 36, not 28.'
    - 'Less slack: the slowest scripted win takes 25 of 36 rounds, against 20 of 35.'

rules:
  items:
    date: {}
    melon: {}
    reed: {}
    salt: {}
  resources:
    date_palm: {gives: date, amount: 2, skill: {climbing: 10}, harvests: 2}
    melon_vine: {gives: melon, skill: {farming: 10}, harvests: 2}
    reed_bed: {gives: reed, amount: 2, skill: {thatching: 10}, tool: sickle, harvests: 2}
    salt_crust: {gives: salt, amount: 1, skill: {digging: 10}, tool: shovel, harvests: 3}

seats:
  factor:
    at: Bazaar
    skills: {haggling: 15}
  date-picker:
    count: 4
    at: Oasis
    skills: {climbing: 15}
  melon-grower:
    count: 4
    at: Artisan Quarter
    skills: {farming: 15}
  reed-cutter:
    count: 4
    at: Melon Fields
    skills: {thatching: 15}
    gear: [sickle]
  salt-digger:
    count: 4
    at: Clay Pits
    skills: {digging: 15}
    gear: [shovel]

things:
  - {node: date_palm, at: Date Grove, count: 5}
  - {node: melon_vine, at: Melon Fields, count: 5}
  - {node: reed_bed, at: Reed Beds, count: 5}
  - {node: salt_crust, at: Salt Flats, count: 5}
  - {merchant: confectioner, at: Oasis, for_roles: {factor: {buys: {date: 2}}}}
  - merchant: brickmaker
    at: Clay Pits
    for_roles: {factor: {buys: {reed: 1, melon: 3}}}
  - {merchant: caravaneer, at: Crossroads, for_roles: {factor: {buys: {salt: 2}}}}

goal:
  - {traded: date, side: sell, count: 16, by_round: 16}
  - {traded: melon, side: sell, count: 8, by_round: 23}
  - {traded: reed, side: sell, count: 16, by_round: 25}
  - {traded: salt, side: sell, count: 24, by_round: 36}
