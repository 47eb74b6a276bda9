title: The Last Four Planks (harder)
category: construction
map: frostmere
rounds: 42
story: >-
  The Harbour wants a tide mill, and its timber yard is down to four planks. The only trees that may
  be felled stand on Gull Island, and the storm has taken the ramp off the causeway. What has once
  been nailed into a site cannot be taken out again.

variant:
  of: last-planks
  seed: 0
  changes:
    - 'Longer chain: woodcutter needs fine_oil, which woodcutter makes of rapeseed that yard-keeper gathers.'
    - 'Split skills: woodcutting goes from woodcutter to a new seat, woodcutting-hand.'
    - 'Scarcer stock: `amount` of pine falls from 2 to 1.'
    - 'Decoy: nothing needs pitch, which woodcutting-hand can make of resin that woodcutter can gather.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 23 of 40.'

seats:
  yard-keeper:
    at: Trading Post
    skills: {gleaning: 10, sawing: 15}
    bag: {plank: 4}
  millwright:
    at: Harbour
    skills: {building: 15}
  woodcutter:
    at: Fishing Pier
    skills: {tapping: 10, pressing: 10}
  woodcutting-hand:
    at: Clay Banks
    skills: {boiling: 10, woodcutting: 15}
    gear: [axe]

things:
  - {site: ramp, at: Causeway Head}
  - {station: oil_press, at: Harbour}
  - {gate: causeway, at: Causeway, opened_by: [ramp]}
  - {node: pine, at: Gull Island, count: 2}
  - {node: rapeseed_field, at: Stone Quarry}
  - {station: saw_pit, at: Lighthouse Point}
  - {node: resin_tree, at: Lighthouse Point}
  - {station: pitch_kettle, at: Flax Fields}
  - {site: tide_mill, at: Harbour}

goal:
  - {built: ramp}
  - {built: tide_mill}
  - {holds: fine_oil, owner: woodcutter}

rules:
  stations:
    pitch_kettle: {}
    oil_press: {}
    saw_pit: {}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
    plank: {uses: {log: 1}, makes: 2, skill: {sawing: 10}, at: saw_pit}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
  structures:
    ramp: {stages: [{name: deck, uses: {plank: 4}, work: 1, skill: {building: 10}}]}
    tide_mill:
      stages:
        - {name: floor, uses: {plank: 4}, work: 1, skill: {building: 10}}
        - {name: wheel, uses: {plank: 4, log: 2}, work: 2, skill: {building: 10}}
  items:
    resin: {}
    pitch: {}
    fine_oil: {}
    rapeseed: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    pine: {gives: log, amount: 1, skill: {woodcutting: 10}, tool: axe}
    resin_tree: {gives: resin, skill: {tapping: 10}}
