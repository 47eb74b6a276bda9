# One specialist, four sites: nothing can rise until the only surveyor has set it out, so crews
# must time their loads to one round of visits, while an envoy fetches the word for the sluice.
title: Water for the City
category: construction
map: sunscar
rounds: 30
story: >-
  An aqueduct is to bring the Oasis to the city's Cistern, by way of an intake, an arcade and a
  basin, with a branch for the Melon Fields. Each work must first be staked out by the city's one
  surveyor. The water warden will give the word for the sluice only to the city's envoy.

seats:
  surveyor: {at: Bazaar, skills: {surveying: 20}, bag: {stake: 4}}
  envoy: {at: Caravanserai, skills: {diplomacy: 15}}
  sluice-keeper: {at: Cistern, skills: {hydraulics: 15}}
  quarrier: {count: 3, at: Melon Fields, skills: {mining: 5}, gear: [pickaxe]}
  mason: {count: 3, at: Bazaar, skills: {masonry: 15}}
  digger: {count: 2, at: Artisan Quarter, skills: {digging: 15}, gear: [shovel]}
  potter: {count: 2, at: Artisan Quarter, skills: {pottery: 15}}
  pipe-layer: {count: 2, at: Bazaar, skills: {plumbing: 15}}
  palm-cutter: {count: 2, at: Oasis, skills: {woodcutting: 15}, gear: [axe]}
  carpenter: {count: 2, at: Oasis, skills: {carpentry: 15}}

things:
  - {site: intake, at: Oasis}
  - {site: arcade, at: [27, 67]}
  - {site: branch, at: Melon Fields}
  - {site: basin, at: Cistern}
  - {node: boulder, at: Salt Flats, count: 3}
  - {node: clay_pit, at: Clay Pits, count: 2}
  - {node: palm, at: Date Grove, count: 2}
  - {station: kiln, at: Artisan Quarter}
  - {sign: water-warrant, at: Sun Temple, skill: {diplomacy: 10}, tells: [{password: sluice}]}
  - {lever: sluice, at: Oasis, skill: {hydraulics: 10}, password: 1}

goal:
  - {built: basin}
  - {built: arcade}
  - {built: intake}
  - {built: branch}
  - {activated: sluice}

rules:
  items: {stake: {}, pipe: {}}
  resources:
    palm: {gives: log, amount: 2, skill: {woodcutting: 10}, tool: axe}
  recipes:
    pipe: {uses: {clay: 2}, skill: {pottery: 10}, at: kiln}
  structures:
    basin:
      stages:
        - {name: line, uses: {stake: 1}, work: 1, skill: {surveying: 10}}
        - {name: outfall, uses: {pipe: 4}, work: 4, skill: {plumbing: 10}}
    arcade:
      stages:
        - {name: line, uses: {stake: 1}, work: 1, skill: {surveying: 10}}
        - {name: arches, uses: {stone: 12}, work: 6, skill: {masonry: 10}}
    intake:
      stages:
        - {name: line, uses: {stake: 1}, work: 1, skill: {surveying: 10}}
        - {name: weir, uses: {log: 4}, work: 4, skill: {carpentry: 10}}
    branch:
      stages:
        - {name: line, uses: {stake: 1}, work: 1, skill: {surveying: 10}}
        - {name: flume, uses: {log: 4}, work: 2, skill: {digging: 10}}
