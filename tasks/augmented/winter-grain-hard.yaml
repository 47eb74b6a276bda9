title: Grain for the Winter (harder)
category: trading
map: frostmere
rounds: 48
story: >-
  Frostmere grows no grain, and each of its three bakers must lay in hardtack before the sea
  freezes. The town has fish, amber and timber to sell. A grain ship is riding at the point in a
  rising wind, and the monks behind the causeway also sell, at a price.

variant:
  of: winter-grain
  seed: 0
  changes:
    - 'Hidden place: only a sign that almoner can read says where shoal is.'
    - 'Longer chain: jeweller needs fine_oil, which harbourmaster makes of rapeseed that baker gathers.'
    - 'Scarcer stock: `amount` of pine falls from 2 to 1.'
    - 'Longer passwords: each seat or sign with a clue to monks-gate has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 33 of 48 rounds, against 29 of 50.'

seats:
  smoker:
    at: Harbour
    skills: {cooking: 15}
  fisher:
    count: 3
    at: Fishing Pier
    skills: {fishing: 15}
    gear: [fishing_rod]
  comber:
    count: 2
    at: Harbour
    skills: {beachcombing: 15}
  woodcutter:
    count: 2
    at: Pine Ridge
    skills: {woodcutting: 15}
    gear: [axe]
  fishmonger:
    at: Harbour
  jeweller:
    at: Workshops
  timber_agent:
    at: Trading Post
  harbourmaster:
    at: Lighthouse Point
    knows:
      - {password: monks-gate, word: 1}
      - {password: monks-gate, word: 2}
      - {password: monks-gate, word: 3}
    skills: {pressing: 10}
  almoner:
    at: Workshops
    skills: {ritual: 15, wayfinding: 10}
  baker:
    count: 3
    at: Lighthouse Point
    skills: {gleaning: 10, baking: 15}

things:
  - {station: oil_press, at: Harbour}
  - sign: shoal-trail
    at: Crystal Crag
    skill: {wayfinding: 10}
    tells: [location: shoal-1, location: shoal-2, location: shoal-3]
  - node: shoal
    count: 3
    at_one_of: [Fishing Pier, Stone Quarry, Trading Post]
    hidden: true
  - {node: amber_strand, at: Lighthouse Point, count: 3}
  - {node: pine, at: Pine Ridge, count: 2}
  - {station: smokehouse, at: Harbour}
  - merchant: exporter
    at: Harbour
    for_roles:
      fishmonger: {buys: {smoked_fish: 4}}
      jeweller: {buys: {amber: 6}}
      timber_agent: {buys: {log: 3}}
  - merchant: grain-ship
    at: Lighthouse Point
    for_roles: {harbourmaster: {sells: {grain: 10}}}
  - {node: rapeseed_field, at: Causeway Head}
  - {gate: monks-gate, at: Causeway, skill: {ritual: 10}, password: 3}
  - {merchant: cellarer, at: Gull Island, for_roles: {almoner: {sells: {grain: 12}}}}

goal:
  - {traded: smoked_fish, side: sell, count: 6}
  - {traded: log, side: sell, count: 4}
  - {holds: hardtack, owner: baker, each: true}
  - {holds: fine_oil, owner: jeweller}

events:
  - {after_round: 4, says: The grain ship runs for open sea., ruins: [grain-ship]}

rules:
  items:
    rapeseed: {}
    smoked_fish: {}
    fine_oil: {}
    amber: {}
    grain: {}
    hardtack: {}
  recipes:
    hardtack: {uses: {grain: 2}, skill: {baking: 10}}
    smoked_fish: {uses: {raw_fish: 1}, skill: {cooking: 10}, at: smokehouse}
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    amber_strand: {gives: amber, skill: {beachcombing: 10}, harvests: 2, regrows: 0}
    pine: {gives: log, amount: 1, skill: {woodcutting: 10}, tool: axe}
  stations:
    oil_press: {}
    smokehouse: {}
