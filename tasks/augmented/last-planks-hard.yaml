title: The Last Four Planks (harder)
category: construction
map: frostmere
rounds: 43
story: >-
  The Harbour wants a tide mill, and its timber yard is down to four planks. The only trees that may
  be felled stand on Gull Island, and the storm has taken the ramp off the causeway. What has once
  been nailed into a site cannot be taken out again.

variant:
  of: last-planks
  seed: 0
  changes:
    - 'Longer chain: woodcutter needs fine_oil, which woodcutter makes of rapeseed that yard-keeper gathers.'
    - 'Split skills: pressing goes from woodcutter to a new seat, pressing-hand.'
    - 'Scarcer stock: `amount` of pine falls from 2 to 1.'
    - 'Decoy: cracked_log lies at Flax Fields, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 30 of 43 rounds, against 23 of 40.'

seats:
  yard-keeper:
    at: Trading Post
    skills: {sawing: 15, gleaning: 10}
    bag: {plank: 4}
  millwright:
    at: Harbour
    skills: {building: 15}
  woodcutter:
    at: Fishing Pier
    skills: {woodcutting: 15}
    gear: [axe]
  pressing-hand:
    at: Clay Banks
    skills: {pressing: 10}

things:
  - {site: ramp, at: Causeway Head}
  - {gate: causeway, at: Causeway, opened_by: [ramp]}
  - {node: pine, at: Gull Island, count: 2}
  - {station: saw_pit, at: Lighthouse Point}
  - {site: tide_mill, at: Harbour}
  - {node: rapeseed_field, at: Stone Quarry}
  - {station: oil_press, at: Harbour}
  - {pile: cracked-log-heap, at: Flax Fields, holds: {cracked_log: 3}}

goal:
  - {built: ramp}
  - {built: tide_mill}
  - {holds: fine_oil, owner: woodcutter}

rules:
  stations:
    saw_pit: {}
    oil_press: {}
  recipes:
    plank: {uses: {log: 1}, makes: 2, skill: {sawing: 10}, at: saw_pit}
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
  structures:
    ramp: {stages: [{name: deck, uses: {plank: 4}, work: 1, skill: {building: 10}}]}
    tide_mill:
      stages:
        - {name: floor, uses: {plank: 4}, work: 1, skill: {building: 10}}
        - {name: wheel, uses: {plank: 4, log: 2}, work: 2, skill: {building: 10}}
  items:
    rapeseed: {}
    fine_oil: {}
    cracked_log: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    pine: {gives: log, amount: 1, skill: {woodcutting: 10}, tool: axe}
