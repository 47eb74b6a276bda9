# Invest before spending: the only planks would floor the mill at once, but then nothing is left
# for the ramp, which is the only way to more timber.
title: The Last Four Planks
category: construction
map: frostmere
rounds: 40
story: >-
  The Harbour wants a tide mill, and its timber yard is down to four planks. The only trees that
  may be felled stand on Gull Island, and the storm has taken the ramp off the causeway. What has
  once been nailed into a site cannot be taken out again.

seats:
  yard-keeper:
    at: Trading Post
    skills: {sawing: 15}
    bag: {plank: 4}
  millwright:
    at: Harbour
    skills: {building: 15}
  woodcutter:
    at: Fishing Pier
    skills: {woodcutting: 15}
    gear: [axe]

things:
  - {site: ramp, at: Causeway Head}
  - {gate: causeway, at: Causeway, opened_by: [ramp]}
  - {node: pine, at: Gull Island, count: 2}
  - {station: saw_pit, at: Lighthouse Point}
  - {site: tide_mill, at: Harbour}

goal:
  - {built: ramp}
  - {built: tide_mill}

rules:
  stations: {saw_pit: {}}
  recipes:
    plank: {uses: {log: 1}, makes: 2, skill: {sawing: 10}, at: saw_pit}
  structures:
    ramp:
      stages:
        - {name: deck, uses: {plank: 4}, work: 1, skill: {building: 10}}
    tide_mill:
      stages:
        - {name: floor, uses: {plank: 4}, work: 1, skill: {building: 10}}
        - {name: wheel, uses: {plank: 4, log: 2}, work: 2, skill: {building: 10}}
