title: The Clockmaker's Gate (harder)
category: coordination
map: greenvale
rounds: 36
story: >-
  The old clockmaker left her workshop in the keep to whichever of her pupils could get in. Its gate
  opens when six levers around the valley are all down together. Each springs back in its own time,
  and only three pupils are left.

variant:
  of: clockwork-gate
  seed: 0
  changes:
    - 'Longer chain: spring-maker needs fine_oil, which plumber makes of rapeseed that millwright gathers.'
    - 'Decoy: nothing needs pitch, which spring-maker can make of resin that millwright can gather.'
    - 'Less slack: the slowest scripted win takes 25 of 36 rounds, against 13 of 25.'

rules:
  items:
    fine_oil: {}
    rapeseed: {}
    master_clock: {}
    resin: {}
    pitch: {}
  stations:
    oil_press: {}
    pitch_kettle: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    resin_tree: {gives: resin, skill: {tapping: 10}}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}

seats:
  millwright:
    at: Village Green
    skills: {gleaning: 10, tapping: 10, gearing: 15}
  plumber:
    at: Village Green
    skills: {hydraulics: 15, pressing: 10}
  spring-maker:
    at: Village Green
    skills: {tempering: 15, boiling: 10}

things:
  - {station: pitch_kettle, at: Wheat Fields}
  - {lever: mill-wheel, at: Old Mill, skill: {gearing: 10}, on_for: 7}
  - {lever: field-sluice, at: Wheat Fields, skill: {hydraulics: 10}, on_for: 5}
  - {lever: great-spring, at: Iron Hills, skill: {tempering: 10}, on_for: 6}
  - {node: rapeseed_field, at: Fishing Pond}
  - {lever: market-catch, at: Market, on_for: 2}
  - {station: oil_press, at: Wheat Fields}
  - {lever: forge-catch, at: Forge Yard, on_for: 2}
  - {lever: keep-catch, at: [79, 37], on_for: 2}
  - gate: workshop-gate
    at: Keep Gate
    opened_by: [mill-wheel, field-sluice, great-spring, market-catch, forge-catch, keep-catch]
    stays_open: true
  - {node: resin_tree, at: Forge Yard}
  - {chest: clock-case, at: Keep Yard, holds: {master_clock: 1}}

goal:
  - {activated: workshop-gate}
  - {holds: master_clock}
  - {holds: fine_oil, owner: spring-maker}

plan:
  millwright:
    - {go: Old Mill}
    - {wait_for_round: 5}
    - {interact: mill-wheel}
    - {go: Market}
    - {wait_for_round: 10}
    - {interact: market-catch}
    - {harvest: rapeseed_field, times: 2}
    - {give: rapeseed, to: plumber, count: 2, at: Wheat Fields}
  plumber:
    - {go: Wheat Fields}
    - {wait_for_round: 6}
    - {interact: field-sluice}
    - {wait_for_round: 7}
    - {interact: forge-catch, until_open: workshop-gate}
    - {get: rapeseed, count: 2, at: Wheat Fields}
    - {craft: fine_oil}
    - {give: fine_oil, to: spring-maker, count: 1, at: Wheat Fields}
  spring-maker:
    - {interact: great-spring}
    - {interact: keep-catch, until_open: workshop-gate}
    - {interact: clock-case}
    - {get: fine_oil, count: 1, at: Wheat Fields}
