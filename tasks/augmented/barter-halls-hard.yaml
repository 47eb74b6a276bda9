title: No Coin Under the Mountain (harder)
category: trading
map: deephold
rounds: 52
story: >-
  The peoples of the hold take no coin, and each barters only in its own tongue. A swap is made like
  a recipe, at the stall that offers it, and is never undone. The herders have come for a new anvil
  with nothing but the last of their cheese.

variant:
  of: barter-halls
  seed: 0
  changes:
    - 'Longer chain: glow_cap needs fine_oil, which herder makes of rapeseed that elder gathers.'
    - 'Split skills: dairying goes from herder to a new seat, dairying-hand.'
    - 'Hidden place: only a sign that scribe can read says where cheese-cave is.'
    - 'Decoy: nothing needs antler_key, which tinker can make of antler that elder can gather.'
    - 'Less slack: the slowest scripted win takes 36 of 52 rounds, against 25 of 45.'

seats:
  herder:
    at: Gate Camp
    skills: {pressing: 10}
  pedlar:
    at: Entrance Hall
    skills: {goblin_speech: 15}
  tinker:
    at: Guardroom
    skills: {whittling: 10, gnome_speech: 15}
  scribe:
    at: Library
    skills: {kobold_speech: 15, wayfinding: 10}
  elder:
    at: Great Hall
    skills: {gleaning: 10, dwarf_speech: 15, beachcombing: 10}
  dairying-hand:
    at: Pine Slope
    skills: {dairying: 15}

things:
  - {node: rapeseed_field, at: Market Hall}
  - sign: cheese-cave-trail
    at: Cistern
    skill: {wayfinding: 10}
    tells: [location: cheese-cave]
  - {station: carving_bench, at: Workshops}
  - chest: cheese-cave
    skill: {dairying: 10}
    holds: {cheese: 5}
    at_one_of: [Antechamber, Goat Pasture, Workshops]
    hidden: true
  - {station: goblin_stall, at: Barracks}
  - {station: gnome_stall, at: Guardroom}
  - {station: oil_press, at: Entrance Hall}
  - {station: kobold_stall, at: Market Hall}
  - {station: dwarf_stall, at: Great Hall}
  - {node: antler_heap, at: Great Forge}

goal:
  - {crafted: lamp_oil}
  - {crafted: garnet}
  - {holds: small_anvil, owner: herder}

rules:
  items:
    cheese: {}
    glow_cap: {}
    rapeseed: {}
    lamp_oil: {}
    fine_oil: {}
    garnet: {}
    glass_bead: {}
    clockwork_toy: {}
    antler_key: {}
    small_anvil: {}
    antler: {}
  recipes:
    glow_cap:
      uses: {cheese: 1, fine_oil: 1}
      makes: 2
      skill: {goblin_speech: 10}
      at: goblin_stall
    glass_bead: {uses: {cheese: 2}, makes: 6, skill: {goblin_speech: 10}, at: goblin_stall}
    lamp_oil: {uses: {cheese: 3}, skill: {gnome_speech: 10}, at: gnome_stall}
    clockwork_toy: {uses: {glass_bead: 6}, skill: {gnome_speech: 10}, at: gnome_stall}
    garnet: {uses: {glow_cap: 4}, skill: {kobold_speech: 10}, at: kobold_stall}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
    small_anvil: {uses: {garnet: 1, lamp_oil: 1}, skill: {dwarf_speech: 10}, at: dwarf_stall}
    fine_oil: {uses: {rapeseed: 2}, makes: 2, skill: {pressing: 10}, at: oil_press}
  stations:
    goblin_stall: {}
    gnome_stall: {}
    kobold_stall: {}
    dwarf_stall: {}
    carving_bench: {}
    oil_press: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
