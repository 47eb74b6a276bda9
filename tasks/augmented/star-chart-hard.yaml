title: The Price of a Star Chart (harder)
category: trading
map: frostmere
rounds: 33
story: >-
  The ship cannot sail without a star chart, and the crew has no coin. The jeweller pays well for
  pearls, but only to a guild broker, and the cartographer sells charts only to a captain.

variant:
  of: star-chart
  seed: 0
  changes:
    - 'Hidden place: only a sign that diver can read says where oyster_bed is.'
    - 'Less slack: the slowest scripted win takes 23 of 33 rounds, against 16 of 30.'

seats:
  diver:
    at: Harbour
    skills: {wayfinding: 10, diving: 15}
  broker:
    at: Trading Post
    brief: Your guild badge gets you five times what the jeweller offers anyone else.
  captain:
    at: Harbour

things:
  - node: oyster_bed
    count: 2
    at_one_of: [Causeway Head, Fishing Pier, Flax Fields]
    hidden: true
  - merchant: jeweller
    at: Trading Post
    buys: {pearl: 2}
    for_roles: {broker: {buys: {pearl: 10}}}
  - merchant: cartographer
    at: Lighthouse Point
    sells: {spice: 5}
    stock: {star_chart: 1}
    for_roles: {captain: {sells: {star_chart: 30}}}
  - sign: oyster-bed-trail
    at: Causeway Head
    skill: {wayfinding: 10}
    tells: [location: oyster_bed-1, location: oyster_bed-2]

goal:
  - {traded: pearl, side: sell, count: 3}
  - {holds: star_chart, owner: captain}
