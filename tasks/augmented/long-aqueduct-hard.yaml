title: Water for the City (harder)
category: construction
map: sunscar
rounds: 28
story: >-
  An aqueduct is to bring the Oasis to the city's Cistern, by way of an intake, an arcade and a
  basin, with a branch for the Melon Fields. Each work must first be staked out by the city's one
  surveyor. The water warden will give the word for the sluice only to the city's envoy.

variant:
  of: long-aqueduct
  seed: 0
  changes:
    - 'Longer chain: arcade needs fine_oil, which pipe-layer makes of rapeseed that palm-cutter gathers.'
    - 'Scarcer stock: `amount` of boulder falls from 2 to 1.'
    - 'Hidden place: only a sign that pipe-layer can read says where boulder is.'
    - 'Decoy: false_stone lies at Artisan Quarter, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 19 of 28 rounds, against 16 of 30.'

seats:
  surveyor:
    at: Bazaar
    skills: {surveying: 20}
    bag: {stake: 4}
  envoy:
    at: Caravanserai
    skills: {diplomacy: 15}
  sluice-keeper:
    at: Cistern
    skills: {hydraulics: 15}
  quarrier:
    count: 3
    at: Melon Fields
    skills: {mining: 5}
    gear: [pickaxe]
  mason:
    count: 3
    at: Bazaar
    skills: {masonry: 15}
  digger:
    count: 2
    at: Artisan Quarter
    skills: {digging: 15}
    gear: [shovel]
  potter:
    count: 2
    at: Artisan Quarter
    skills: {pottery: 15}
  pipe-layer:
    count: 2
    at: Bazaar
    skills: {plumbing: 15, pressing: 10, wayfinding: 10}
  palm-cutter:
    count: 2
    at: Oasis
    skills: {woodcutting: 15, gleaning: 10}
    gear: [axe]
  carpenter:
    count: 2
    at: Oasis
    skills: {carpentry: 15}

things:
  - {site: intake, at: Oasis}
  - {site: arcade, at: [27, 67]}
  - {site: branch, at: Melon Fields}
  - {site: basin, at: Cistern}
  - node: boulder
    count: 3
    at_one_of: [Artisan Quarter, Caravanserai, Salt Flats]
    hidden: true
  - {node: clay_pit, at: Clay Pits, count: 2}
  - {node: palm, at: Date Grove, count: 2}
  - {station: kiln, at: Artisan Quarter}
  - sign: water-warrant
    at: Sun Temple
    skill: {diplomacy: 10}
    tells: [password: sluice]
  - {lever: sluice, at: Oasis, skill: {hydraulics: 10}, password: 1}
  - {node: rapeseed_field, at: Reed Beds}
  - {station: oil_press, at: Melon Fields}
  - sign: boulder-trail
    at: Cistern
    skill: {wayfinding: 10}
    tells: [location: boulder-1, location: boulder-2, location: boulder-3]
  - {pile: false-stone-heap, at: Artisan Quarter, holds: {false_stone: 3}}

goal:
  - {built: basin}
  - {built: arcade}
  - {built: intake}
  - {built: branch}
  - {activated: sluice}

rules:
  items:
    stake: {}
    pipe: {}
    rapeseed: {}
    fine_oil: {}
    false_stone: {}
  resources:
    palm: {gives: log, amount: 2, skill: {woodcutting: 10}, tool: axe}
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    boulder: {gives: stone, amount: 1, skill: {mining: 5}, tool: pickaxe, harvests: 4}
  recipes:
    pipe: {uses: {clay: 2}, skill: {pottery: 10}, at: kiln}
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
  structures:
    basin:
      stages:
        - {name: line, uses: {stake: 1}, work: 1, skill: {surveying: 10}}
        - {name: outfall, uses: {pipe: 4}, work: 4, skill: {plumbing: 10}}
    arcade:
      stages:
        - {name: line, uses: {stake: 1, fine_oil: 1}, work: 1, skill: {surveying: 10}}
        - {name: arches, uses: {stone: 12}, work: 6, skill: {masonry: 10}}
    intake:
      stages:
        - {name: line, uses: {stake: 1}, work: 1, skill: {surveying: 10}}
        - {name: weir, uses: {log: 4}, work: 4, skill: {carpentry: 10}}
    branch:
      stages:
        - {name: line, uses: {stake: 1}, work: 1, skill: {surveying: 10}}
        - {name: flume, uses: {log: 4}, work: 2, skill: {digging: 10}}
  stations:
    oil_press: {}
