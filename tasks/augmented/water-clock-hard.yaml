title: The Water Clock (harder)
category: crafting
map: sunscar
rounds: 46
story: >-
  The city shares its water by the hour, and the clock that kept the hours is broken. A new one
  needs a basin, a glass gauge and a train of gears. The guilds have their own kiln, and the palace
  keeps another behind its door.

variant:
  of: water-clock
  seed: 0
  changes:
    - 'Longer chain: water_clock needs wicker_band, which coppersmith makes of withy that engraver gathers.'
    - 'Hidden place: only a sign that fitter can read says where willow_stand is.'
    - "Longer chain: buyer's coin is locked away at Oasis."
    - 'Longer passwords: each seat or sign with a clue to coin-strongbox, palace-door has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 32 of 46 rounds, against 24 of 40.'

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
    wicker_band: {}
    gear_train: {}
    water_clock: {}
    withy: {}
  resources:
    dune: {gives: sand, amount: 2, skill: {sifting: 10}}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
    reed_bed: {gives: reed, skill: {farming: 10}, tool: sickle}
  recipes:
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}
    basin: {uses: {clay: 8}, skill: {pottery: 15}, at: kiln}
    glass_tube: {uses: {sand: 6}, skill: {glasswork: 15}, at: kiln}
    float: {uses: {reed: 2}, skill: {weaving: 10}}
    gauge: {uses: {glass_tube: 1, float: 1}, skill: {engraving: 10}}
    gear_wheel: {uses: {copper_scrap: 1}, skill: {smithing: 10}, at: anvil}
    gear_train: {uses: {gear_wheel: 4}, skill: {fitting: 10}, at: workbench}
    water_clock:
      uses: {wicker_band: 1, basin: 1, gauge: 1, gear_train: 1}
      skill: {clockmaking: 20}
  stations:
    soaking_trough: {}

seats:
  clockmaker:
    at: Cistern
    skills: {clockmaking: 25}
  fitter:
    at: Bazaar
    skills: {wayfinding: 10, fitting: 15}
  coppersmith:
    count: 2
    at: Caravanserai
    skills: {smithing: 15, basketry: 10}
    knows:
      - {password: coin-strongbox, word: 1}
      - {password: coin-strongbox, word: 2}
      - {password: coin-strongbox, word: 3}
  engraver:
    at: Bazaar
    skills: {engraving: 15, coppicing: 10}
  basketmaker:
    at: Cistern
    skills: {safecracking: 10, weaving: 15}
  glassblower:
    at: Bazaar
    skills: {glasswork: 20}
  potter:
    at: Artisan Quarter
    skills: {pottery: 20}
  reedcutter:
    at: Oasis
    skills: {farming: 15}
    gear: [sickle]
    knows:
      - {password: palace-door, word: 1}
      - {password: palace-door, word: 2}
      - {password: palace-door, word: 3}
  sand-sifter:
    count: 2
    at: Nomad Camp
    skills: {sifting: 15}
  clay-digger:
    count: 2
    at: Artisan Quarter
    skills: {digging: 15}
    gear: [shovel]
  buyer:
    at: Bazaar
    knows:
      - {password: palace-door, word: 4}
      - {password: palace-door, word: 5}
      - {password: palace-door, word: 6}

things:
  - {node: clay_pit, at: Clay Pits, count: 2}
  - {node: dune, at: Glass Dunes, count: 2}
  - chest: coin-strongbox
    at: Oasis
    skill: {safecracking: 10}
    password: 3
    holds: {coin: 12}
  - {station: soaking_trough, at: Sun Temple}
  - {node: reed_bed, at: Reed Beds}
  - {merchant: tinker, at: Crossroads, sells: {copper_scrap: 3}}
  - {station: kiln, at: Artisan Quarter}
  - {station: kiln, at: Palace}
  - {node: willow_stand, at_one_of: [Cistern, Nomad Camp, Oasis], hidden: true}
  - sign: willow-stand-trail
    at: Crossroads
    skill: {wayfinding: 10}
    tells: [location: willow_stand-1]
  - {gate: palace-door, at: Palace Door, password: 6}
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
