title: The Ember Road (harder)
category: survival
map: frostmere
rounds: 43
story: >-
  Two elders have wintered in the Ice Cave and must come down to Lighthouse Point. It is further
  than they can walk in this cold, and by custom they bring the year's embers to both wayside fires.
  Neither fire has been laid.
cold: 13

variant:
  of: ember-road
  seed: 0
  changes:
    - 'Hidden place: only a sign that firewright can read says where coal_seam is.'
    - 'Decoy: nothing needs pitch, which firewright can make of resin that elder can gather.'
    - 'Less slack: the slowest scripted win takes 30 of 43 rounds, against 21 of 35.'

rules:
  items:
    pitch: {}
    resin: {}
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
  stations:
    pitch_kettle: {}
  resources:
    resin_tree: {gives: resin, skill: {tapping: 10}}
  recipes:
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}

seats:
  elder:
    count: 2
    at: Ice Cave
    bag: {ember: 1}
    hp: 10
    skills: {tapping: 10}
  woodcutter:
    at: Ice Lake
    skills: {woodcutting: 15}
    gear: [axe, fur_cloak]
  collier:
    at: Harbour
    skills: {mining: 15}
    gear: [pickaxe, fur_cloak]
  firewright:
    at: Harbour
    skills: {wayfinding: 10, boiling: 10, building: 15}
    gear: [fur_cloak]

things:
  - {station: campfire, at: [15, 14]}
  - {node: resin_tree, at: Old Cairn}
  - {station: pitch_kettle, at: Flax Fields}
  - {site: high_fire, at: [38, 28]}
  - sign: coal-seam-trail
    at: Flax Fields
    skill: {wayfinding: 10}
    tells: [location: coal_seam-1]
  - {site: low_fire, at: [47, 53]}
  - {node: pine, at: Pine Ridge, count: 2}
  - {node: coal_seam, at_one_of: [Causeway Head, Clay Banks, Crystal Crag], hidden: true}

goal:
  - {built: high_fire}
  - {built: low_fire}
  - {reached: Lighthouse Point, owner: elder, count: 2}
constraints: {alive: true}

plan:
  woodcutter:
    - {harvest: pine, times: 2}
    - {build: high_fire, item: log}
  collier:
    - {harvest: coal_seam, times: 2}
    - {build: low_fire, item: coal}
  firewright:
    - {interact: coal-seam-trail}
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
