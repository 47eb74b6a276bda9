title: Lining the Cistern (harder)
category: construction
map: deephold
rounds: 53
story: >-
  The hold's Cistern leaks, and has been drained for a new floor and a new lining. The plasterer has
  had mortar put by since the autumn. The roof drips on everything down here.

variant:
  of: cistern-lining
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of boulder falls from 2 to 1.'
    - 'Hidden place: only a sign that plasterer can read says where sand_bank is.'
    - 'Decoy: nothing needs pitch, which sand-washer can make of resin that quarrier can gather.'
    - 'Less slack: the slowest scripted win takes 37 of 53 rounds, against 22 of 40.'

seats:
  plasterer:
    at: Barracks
    skills: {plastering: 15, wayfinding: 10}
    bag: {mortar: 4}
  mason:
    count: 2
    at: Great Hall
    skills: {masonry: 15}
  quarrier:
    at: Great Hall
    skills: {tapping: 10, mining: 10}
    gear: [pickaxe]
  chalk-digger:
    at: Entrance Hall
    skills: {digging: 15}
    gear: [shovel]
  lime-burner:
    at: Great Forge
    skills: {lime_burning: 15}
  sand-washer:
    at: Market Hall
    skills: {washing: 15, boiling: 10}

things:
  - {site: cistern_works, at: Cistern}
  - {node: boulder, at: Chasm Edge, count: 2}
  - {node: chalk_face, at: Barracks}
  - {node: sand_bank, at_one_of: [Cells, Great Hall, Library], hidden: true}
  - {node: resin_tree, at: Antechamber}
  - sign: sand-bank-trail
    at: Guardroom
    skill: {wayfinding: 10}
    tells: [location: sand_bank-1]
  - {station: kiln, at: Market Hall}
  - {station: pitch_kettle, at: Library}

goal:
  - {built: cistern_works}

events:
  - {after_round: 5, says: The damp has set the old mortar hard., spoils: [mortar]}

rules:
  items:
    mortar: {}
    chalk: {}
    lime: {}
    pitch: {}
    resin: {}
    sand: {}
  resources:
    chalk_face: {gives: chalk, amount: 2, skill: {digging: 10}, tool: shovel}
    resin_tree: {gives: resin, skill: {tapping: 10}}
    sand_bank: {gives: sand, amount: 2, skill: {washing: 10}}
    boulder: {gives: stone, amount: 1, skill: {mining: 5}, tool: pickaxe, harvests: 4}
  recipes:
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
    lime: {uses: {chalk: 2}, skill: {lime_burning: 10}, at: kiln}
    mortar: {uses: {lime: 1, sand: 2}, makes: 2, skill: {plastering: 10}}
  structures:
    cistern_works:
      stages:
        - {name: floor, uses: {stone: 8}, work: 4, skill: {masonry: 10}}
        - {name: lining, uses: {mortar: 4}, work: 2, skill: {plastering: 10}}
  stations:
    pitch_kettle: {}
