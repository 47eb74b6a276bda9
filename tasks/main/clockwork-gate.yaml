# More switches than hands: three seats must have six levers down at once, so each pulls a slow one
# and runs to a quick one, on a timetable worked out backwards.
title: The Clockmaker's Gate
category: coordination
map: greenvale
rounds: 25
story: >-
  The old clockmaker left her workshop in the keep to whichever of her pupils could get in. Its
  gate opens when six levers around the valley are all down together. Each springs back in its
  own time, and only three pupils are left.

rules:
  items: {master_clock: {}}

seats:
  millwright:
    at: Village Green
    skills: {gearing: 15}
  plumber:
    at: Village Green
    skills: {hydraulics: 15}
  spring-maker:
    at: Village Green
    skills: {tempering: 15}

things:
  - {lever: mill-wheel, at: Old Mill, skill: {gearing: 10}, on_for: 7}
  - {lever: field-sluice, at: Wheat Fields, skill: {hydraulics: 10}, on_for: 5}
  - {lever: great-spring, at: Iron Hills, skill: {tempering: 10}, on_for: 6}
  - {lever: market-catch, at: Market, on_for: 2}
  - {lever: forge-catch, at: Forge Yard, on_for: 2}
  - {lever: keep-catch, at: [79, 37], on_for: 2}
  - gate: workshop-gate
    at: Keep Gate
    opened_by: [mill-wheel, field-sluice, great-spring, market-catch, forge-catch, keep-catch]
    stays_open: true
  - {chest: clock-case, at: Keep Yard, holds: {master_clock: 1}}

goal:
  - {activated: workshop-gate}
  - {holds: master_clock}

plan:
  millwright:
    - {go: Old Mill}
    - {wait_for_round: 5}
    - {interact: mill-wheel}
    - {go: Market}
    - {wait_for_round: 10}
    - {interact: market-catch}
  plumber:
    - {go: Wheat Fields}
    - {wait_for_round: 6}
    - {interact: field-sluice}
    - {wait_for_round: 7}
    - {interact: forge-catch, until_open: workshop-gate}
  spring-maker:
    - {interact: great-spring}
    - {interact: keep-catch, until_open: workshop-gate}
    - {interact: clock-case}
