title: The Ember Road (harder)
category: survival
map: frostmere
rounds: 43
story: >-
  Two elders have wintered in the Ice Cave and must come down to Lighthouse Point. It is further
  than they can walk in this cold, and by custom they bring the year's embers to both wayside fires.
  Neither fire has been laid. Part of the team's kit has been locked in a strongbox.
cold: 13

variant:
  of: ember-road
  seed: 0
  changes:
    - "Longer chain: woodcutter's axe is locked away at Workshops."
    - 'Tighter budget: the slowest scripted win takes 30 of 43 rounds, against 21 of 35.'

rules:
  items:
    ember: {}
  structures:
    high_fire:
      becomes: campfire
      stages:
        - {name: stack, uses: {log: 4}, work: 1, skill: {building: 10}}
        - {name: flame, uses: {ember: 1}}
    low_fire:
      becomes: campfire
      stages:
        - {name: basket, uses: {coal: 4}, work: 2, skill: {building: 10}}
        - {name: flame, uses: {ember: 1}}

seats:
  elder:
    count: 2
    at: Ice Cave
    bag: {ember: 1}
    hp: 10
  woodcutter:
    at: Ice Lake
    skills: {woodcutting: 15}
    gear: [fur_cloak]
    knows: [password: axe-strongbox]
  collier:
    at: Harbour
    skills: {mining: 15}
    gear: [pickaxe, fur_cloak]
  firewright:
    at: Harbour
    skills: {building: 15, safecracking: 10}
    gear: [fur_cloak]

things:
  - {station: campfire, at: [15, 14]}
  - {site: high_fire, at: [38, 28]}
  - {site: low_fire, at: [47, 53]}
  - {node: pine, at: Pine Ridge, count: 2}
  - {node: coal_seam, at: Crystal Crag}
  - chest: axe-strongbox
    at: Workshops
    skill: {safecracking: 10}
    password: 1
    holds: {axe: 1}

goal:
  - {built: high_fire}
  - {built: low_fire}
  - {reached: Lighthouse Point, owner: elder, count: 2}
constraints: {alive: true}

plan:
  woodcutter:
    - {get: axe, count: 1, at: Workshops}
    - {harvest: pine, times: 2}
    - {build: high_fire, item: log}
  collier:
    - {harvest: coal_seam, times: 2}
    - {build: low_fire, item: coal}
  firewright:
    - {interact: axe-strongbox}
    - {give: axe, to: woodcutter, count: 1, at: Workshops}
    - {build: high_fire}
    - {build: low_fire}
  elder-1:
    - {wait_for_round: 15}
    - {build: high_fire, stage: 2, item: ember}
    - {wait_for_round: 21}
    - {go: Trading Post}
    - {wait_for_round: 27}
    - {go: Lighthouse Point}
  elder-2:
    - {wait_for_round: 15}
    - {go: Frozen Camp}
    - {wait_for_round: 21}
    - {build: low_fire, stage: 2, item: ember}
    - {wait_for_round: 27}
    - {go: Lighthouse Point}
