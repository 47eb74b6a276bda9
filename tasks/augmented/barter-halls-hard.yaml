title: No Coin Under the Mountain (harder)
category: trading
map: deephold
rounds: 50
story: >-
  The peoples of the hold take no coin, and each barters only in its own tongue. A swap is made like
  a recipe, at the stall that offers it, and is never undone. The herders have come for a new anvil
  with nothing but the last of their cheese.

variant:
  of: barter-halls
  seed: 0
  changes:
    - 'Longer chain: glow_cap needs fine_oil, which herder makes of rapeseed that elder gathers.'
    - 'Split skills: dwarf_speech goes from elder to a new seat, dwarf-speech-hand.'
    - 'Hidden place: only a sign that pedlar can read says where cheese-cave is.'
    - 'Decoy: counterfeit_cheese lies at Barracks, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 25 of 45.'

seats:
  herder:
    at: Gate Camp
    skills: {dairying: 15, pressing: 10}
  pedlar:
    at: Entrance Hall
    skills: {goblin_speech: 15, wayfinding: 10}
  tinker:
    at: Guardroom
    skills: {gnome_speech: 15}
  scribe:
    at: Library
    skills: {kobold_speech: 15}
  elder:
    at: Great Hall
    skills: {gleaning: 10}
  dwarf-speech-hand:
    at: Cistern
    skills: {dwarf_speech: 15}

things:
  - chest: cheese-cave
    skill: {dairying: 10}
    holds: {cheese: 5}
    at_one_of: [Barracks, Goat Pasture, Guardroom]
    hidden: true
  - {station: goblin_stall, at: Barracks}
  - {station: gnome_stall, at: Guardroom}
  - {station: kobold_stall, at: Market Hall}
  - {station: dwarf_stall, at: Great Hall}
  - {node: rapeseed_field, at: Market Hall}
  - {station: oil_press, at: Entrance Hall}
  - sign: cheese-cave-trail
    at: Coal Gallery
    skill: {wayfinding: 10}
    tells: [location: cheese-cave]
  - {pile: counterfeit-cheese-heap, at: Barracks, holds: {counterfeit_cheese: 3}}

goal:
  - {crafted: lamp_oil}
  - {crafted: garnet}
  - {holds: small_anvil, owner: herder}

rules:
  items:
    cheese: {}
    glow_cap: {}
    lamp_oil: {}
    garnet: {}
    glass_bead: {}
    clockwork_toy: {}
    small_anvil: {}
    rapeseed: {}
    fine_oil: {}
    counterfeit_cheese: {}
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
    small_anvil: {uses: {garnet: 1, lamp_oil: 1}, skill: {dwarf_speech: 10}, at: dwarf_stall}
    fine_oil: {uses: {rapeseed: 2}, makes: 2, skill: {pressing: 10}, at: oil_press}
  stations:
    goblin_stall: {}
    gnome_stall: {}
    kobold_stall: {}
    dwarf_stall: {}
    oil_press: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
