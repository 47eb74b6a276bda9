# Work undone: the stock that left three trades with nothing to do spoils before it can go in, so a
# mortar line must be started from nothing while the masons carry on below.
title: Lining the Cistern
category: construction
map: deephold
rounds: 40
story: >-
  The hold's Cistern leaks, and has been drained for a new floor and a new lining. The plasterer
  has had mortar put by since the autumn. The roof drips on everything down here.

seats:
  plasterer: {at: Barracks, skills: {plastering: 15}, bag: {mortar: 4}}
  mason: {count: 2, at: Great Hall, skills: {masonry: 15}}
  quarrier: {at: Great Hall, skills: {mining: 10}, gear: [pickaxe]}
  chalk-digger: {at: Entrance Hall, skills: {digging: 15}, gear: [shovel]}
  lime-burner: {at: Great Forge, skills: {lime_burning: 15}}
  sand-washer: {at: Market Hall, skills: {washing: 15}}

things:
  - {site: cistern_works, at: Cistern}
  - {node: boulder, at: Chasm Edge, count: 2}
  - {node: chalk_face, at: Barracks}
  - {node: sand_bank, at: Library}
  - {station: kiln, at: Market Hall}

goal:
  - {built: cistern_works}

events:
  - {after_round: 5, says: The damp has set the old mortar hard., spoils: [mortar]}

rules:
  items: {mortar: {}, chalk: {}, lime: {}, sand: {}}
  resources:
    chalk_face: {gives: chalk, amount: 2, skill: {digging: 10}, tool: shovel}
    sand_bank: {gives: sand, amount: 2, skill: {washing: 10}}
  recipes:
    lime: {uses: {chalk: 2}, skill: {lime_burning: 10}, at: kiln}
    mortar: {uses: {lime: 1, sand: 2}, makes: 2, skill: {plastering: 10}}
  structures:
    cistern_works:
      stages:
        - {name: floor, uses: {stone: 8}, work: 4, skill: {masonry: 10}}
        - {name: lining, uses: {mortar: 4}, work: 2, skill: {plastering: 10}}
