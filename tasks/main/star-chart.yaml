title: The Price of a Star Chart
category: trading
map: frostmere
rounds: 30
story: >-
  The ship cannot sail without a star chart, and the crew has no coin. The jeweller pays well for
  pearls, but only to a guild broker, and the cartographer sells charts only to a captain.

seats:
  diver:
    at: Harbour
    skills: {diving: 15}
  broker:
    at: Trading Post
    brief: Your guild badge gets you five times what the jeweller offers anyone else.
  captain:
    at: Harbour

things:
  - {node: oyster_bed, at: Fishing Pier, count: 2}
  - merchant: jeweller
    at: Trading Post
    buys: {pearl: 2}
    for_roles: {broker: {buys: {pearl: 10}}}
  - merchant: cartographer
    at: Lighthouse Point
    sells: {spice: 5}
    stock: {star_chart: 1}
    for_roles: {captain: {sells: {star_chart: 30}}}

goal:
  - {traded: pearl, side: sell, count: 3}
  - {holds: star_chart, owner: captain}
