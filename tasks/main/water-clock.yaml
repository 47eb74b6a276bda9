# Three sub-assemblies, two of which hang on one kiln. When it cracks, they must reroute to the
# palace kiln, whose password is split between two seats in other trades.
title: The Water Clock
category: crafting
map: sunscar
rounds: 40
story: >-
  The city shares its water by the hour, and the clock that kept the hours is broken. A new one
  needs a basin, a glass gauge and a train of gears. The guilds have their own kiln, and the
  palace keeps another behind its door.

rules:
  items:
    sand: {}
    reed: {}
    copper_scrap: {}
    basin: {}
    glass_tube: {}
    float: {}
    gauge: {}
    gear_wheel: {}
    gear_train: {}
    water_clock: {}
  resources:
    dune: {gives: sand, amount: 2, skill: {sifting: 10}}
    reed_bed: {gives: reed, skill: {farming: 10}, tool: sickle}
  recipes:
    basin: {uses: {clay: 8}, skill: {pottery: 15}, at: kiln}
    glass_tube: {uses: {sand: 6}, skill: {glasswork: 15}, at: kiln}
    float: {uses: {reed: 2}, skill: {weaving: 10}}
    gauge: {uses: {glass_tube: 1, float: 1}, skill: {engraving: 10}}
    gear_wheel: {uses: {copper_scrap: 1}, skill: {smithing: 10}, at: anvil}
    gear_train: {uses: {gear_wheel: 4}, skill: {fitting: 10}, at: workbench}
    water_clock: {uses: {basin: 1, gauge: 1, gear_train: 1}, skill: {clockmaking: 20}}

seats:
  clockmaker: {at: Cistern, skills: {clockmaking: 25}}
  fitter: {at: Bazaar, skills: {fitting: 15}}
  coppersmith: {count: 2, at: Caravanserai, skills: {smithing: 15}}
  engraver: {at: Bazaar, skills: {engraving: 15}}
  basketmaker: {at: Cistern, skills: {weaving: 15}}
  glassblower: {at: Bazaar, skills: {glasswork: 20}}
  potter: {at: Artisan Quarter, skills: {pottery: 20}}
  reedcutter:
    at: Oasis
    skills: {farming: 15}
    gear: [sickle]
    knows: [{password: palace-door, word: 1}]
  sand-sifter: {count: 2, at: Nomad Camp, skills: {sifting: 15}}
  clay-digger: {count: 2, at: Artisan Quarter, skills: {digging: 15}, gear: [shovel]}
  buyer: {at: Bazaar, bag: {coin: 12}, knows: [{password: palace-door, word: 2}]}

things:
  - {node: clay_pit, at: Clay Pits, count: 2}
  - {node: dune, at: Glass Dunes, count: 2}
  - {node: reed_bed, at: Reed Beds}
  - {merchant: tinker, at: Crossroads, sells: {copper_scrap: 3}}
  - {station: kiln, at: Artisan Quarter}
  - {station: kiln, at: Palace}
  - {gate: palace-door, at: Palace Door, password: 2}
  - {station: anvil, at: Caravanserai}
  - {station: workbench, at: Bazaar}

events:
  - after_round: 6
    says: The guilds' kiln splits from crown to floor.
    ruins: [kiln-1]
    told: [potter, glassblower]

goal:
  - {crafted: basin}
  - {crafted: gauge}
  - {crafted: gear_train}
  - {holds: water_clock}
