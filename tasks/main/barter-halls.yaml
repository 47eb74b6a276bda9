# Barter without coin: one small stock must be split exactly between two chains of swaps, each in
# its own tongue, which meet again at the last stall. Several offers are dead ends.
title: No Coin Under the Mountain
category: trading
map: deephold
rounds: 45
story: >-
  The peoples of the hold take no coin, and each barters only in its own tongue. A swap is made
  like a recipe, at the stall that offers it, and is never undone. The herders have come for a new
  anvil with nothing but the last of their cheese.

seats:
  herder:
    at: Gate Camp
    skills: {dairying: 15}
  pedlar:
    at: Entrance Hall
    skills: {goblin_speech: 15}
  tinker:
    at: Guardroom
    skills: {gnome_speech: 15}
  scribe:
    at: Library
    skills: {kobold_speech: 15}
  elder:
    at: Great Hall
    skills: {dwarf_speech: 15}

things:
  - {chest: cheese-cave, at: Goat Pasture, skill: {dairying: 10}, holds: {cheese: 5}}
  - {station: goblin_stall, at: Barracks}
  - {station: gnome_stall, at: Guardroom}
  - {station: kobold_stall, at: Market Hall}
  - {station: dwarf_stall, at: Great Hall}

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
  recipes:
    glow_cap: {uses: {cheese: 1}, makes: 2, skill: {goblin_speech: 10}, at: goblin_stall}
    glass_bead: {uses: {cheese: 2}, makes: 6, skill: {goblin_speech: 10}, at: goblin_stall}
    lamp_oil: {uses: {cheese: 3}, skill: {gnome_speech: 10}, at: gnome_stall}
    clockwork_toy: {uses: {glass_bead: 6}, skill: {gnome_speech: 10}, at: gnome_stall}
    garnet: {uses: {glow_cap: 4}, skill: {kobold_speech: 10}, at: kobold_stall}
    small_anvil: {uses: {garnet: 1, lamp_oil: 1}, skill: {dwarf_speech: 10}, at: dwarf_stall}
  stations:
    goblin_stall: {}
    gnome_stall: {}
    kobold_stall: {}
    dwarf_stall: {}
