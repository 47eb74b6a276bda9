title: Water for the City (harder)
category: construction
map: sunscar
rounds: 38
story: >-
  An aqueduct is to bring the Oasis to the city's Cistern, by way of an intake, an arcade and a
  basin, with a branch for the Melon Fields. Each work must first be staked out by the city's one
  surveyor. The water warden will give the phrase for the sluice only to the city's envoy.

variant:
  of: long-aqueduct
  seed: 0
  changes:
    - 'Longer chain: arcade needs fine_oil, which pipe-layer makes of rapeseed that palm-cutter gathers.'
    - 'Hidden place: only a sign that potter can read says where palm is.'
    - 'Decoy: nothing needs antler_key, which sluice-keeper can make of antler that pipe-layer can gather.'
    - 'Longer passwords: each seat or sign with a clue to sluice has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 26 of 38 rounds, against 16 of 30.'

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
    skills: {hydraulics: 15, whittling: 10}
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
    skills: {pottery: 15, wayfinding: 10}
  pipe-layer:
    count: 2
    at: Bazaar
    skills: {pressing: 10, plumbing: 15, beachcombing: 10}
  palm-cutter:
    count: 2
    at: Oasis
    skills: {gleaning: 10, woodcutting: 15}
    gear: [axe]
  carpenter:
    count: 2
    at: Oasis
    skills: {carpentry: 15}

things:
  - {site: intake, at: Oasis}
  - {station: carving_bench, at: Artisan Quarter}
  - {site: arcade, at: [27, 67]}
  - {station: oil_press, at: Melon Fields}
  - {node: rapeseed_field, at: Reed Beds}
  - sign: palm-trail
    at: Cistern
    skill: {wayfinding: 10}
    tells: [location: palm-1, location: palm-2]
  - {site: branch, at: Melon Fields}
  - {node: antler_heap, at: Oasis}
  - {site: basin, at: Cistern}
  - {node: boulder, at: Salt Flats, count: 3}
  - {node: clay_pit, at: Clay Pits, count: 2}
  - {node: palm, count: 2, at_one_of: [Crossroads, Date Grove, Oasis], hidden: true}
  - {station: kiln, at: Artisan Quarter}
  - sign: water-warrant
    at: Sun Temple
    skill: {diplomacy: 10}
    tells:
      - {password: sluice, word: 1}
      - {password: sluice, word: 2}
      - {password: sluice, word: 3}
  - {lever: sluice, at: Oasis, skill: {hydraulics: 10}, password: 3}

goal:
  - {built: basin}
  - {built: arcade}
  - {built: intake}
  - {built: branch}
  - {activated: sluice}

rules:
  items:
    antler: {}
    stake: {}
    pipe: {}
    rapeseed: {}
    fine_oil: {}
    antler_key: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    palm: {gives: log, amount: 2, skill: {woodcutting: 10}, tool: axe}
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    pipe: {uses: {clay: 2}, skill: {pottery: 10}, at: kiln}
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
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
    carving_bench: {}
